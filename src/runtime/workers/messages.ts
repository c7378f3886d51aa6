// What a worker and its page say to each other. A worker first says that it is ready, then answers requests in order.

import { BuildError, CLError, type CLErrorCode, type Diagnostic } from "../../compiler/errors.js";

/** Functions from plain data to plain data. */
export type Jobs = Record<string, (input: never) => unknown>;

export interface Request {
  readonly job: string;
  readonly input: unknown;
}

/** A `CLError`, whose class a message would lose. */
export interface Refusal {
  readonly code: CLErrorCode;
  readonly message: string;
  readonly diagnostics?: readonly Diagnostic[];
}

/** With neither member, it means that the job failed in a way that it never should. */
export interface Reply {
  readonly output?: unknown;
  readonly refusal?: Refusal;
}

export function refusalOf(error: CLError): Refusal {
  const { code, message } = error;
  return { code, message, diagnostics: error instanceof BuildError ? error.diagnostics : undefined };
}

export const errorOf = ({ code, message, diagnostics }: Refusal): CLError =>
  diagnostics ? new BuildError(message, diagnostics) : new CLError(code, message);

/** Node's threads, where there are any. Bundlers for the web do not take this for an import. */
export const nodeThreads = (): typeof import("node:worker_threads") | undefined =>
  globalThis.process?.getBuiltinModule?.("node:worker_threads");
