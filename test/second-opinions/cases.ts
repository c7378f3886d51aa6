// Runs the recorded cases that match a pattern on this process's WebGPU, and exits with 1 if any fails.

import { caseNames, openCaseRunner } from "../cases/recorded.js";

export async function runCases(pattern: string, gpu?: GPU): Promise<never> {
  const { context, run } = await openCaseRunner({ gpu });
  const names = caseNames.filter((name) => name.match(pattern));
  let failed = 0;
  for (const name of names) {
    await run(name).catch((error) => {
      failed++;
      console.log(`FAIL ${name} :: ${String(error).slice(0, 600)}`);
    });
  }
  console.log(`${context.info.name}: ${names.length - failed} passed, ${failed} failed`);
  process.exit(names.length > 0 && failed === 0 ? 0 : 1);
}
