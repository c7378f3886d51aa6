// A worker's side of the exchange.

import { CLError } from "../../compiler/errors.js";
import { type Jobs, nodeThreads, type Reply, type Request, refusalOf } from "./messages.js";

export function serve(jobs: Jobs): void {
  const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
  const send = (reply: Reply): void => port.postMessage(reply);
  port.addEventListener("message", ({ data }: MessageEvent<Request>) => {
    try {
      send({ output: jobs[data.job](data.input as never) });
    } catch (error) {
      send(error instanceof CLError ? { refusal: refusalOf(error) } : {});
    }
  });
  port.postMessage("ready");
}
