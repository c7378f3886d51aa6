// Runs the benchmarks that the arguments name, or all of them, each in a process of its own.

import { spawnSync } from "node:child_process";

const ALL = [
  "kernels",
  "runtime-launch",
  "runtime-memory",
  "runtime-transfers",
  "runtime-watchdog",
  "double",
  "algorithms",
  "compile",
  "page",
];

const wanted = process.argv.slice(2);
const failed = (wanted.length ? wanted : ALL).filter((name) => {
  console.log(`\n## ${name}\n`);
  return spawnSync(process.execPath, ["scripts/run.mjs", `bench/${name}.ts`], { stdio: "inherit" }).status !== 0;
});
if (failed.length) {
  console.log(`\nFailed or missed a target: ${failed.join(", ")}`);
  process.exitCode = 1;
}
