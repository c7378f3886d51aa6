// The browser's half of run.ts: asks for a case, runs it, and reports with the next request.

import { openCaseRunner } from "../cases/recorded.js";

const next = async (failure: string): Promise<string> =>
  (await fetch("/next", { method: "POST", body: failure })).text();

const runner = openCaseRunner();
for (let name = await next(""); name; ) {
  const failure = await runner.then(({ run }) => run(name)).catch((error) => `${error}`);
  name = await next(failure ?? "");
}
