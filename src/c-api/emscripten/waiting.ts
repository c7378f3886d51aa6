// How a call waits on the main thread: by Asyncify, which unwinds the stack and later rewinds it, or by JSPI.

import { PENDING } from "./protocol.js";
import type { State } from "./start.js";
import { define, runtimeHelpers } from "./symbols.js";

declare const ASYNCIFY: 0 | 1 | 2;
declare const HAS_MAIN: boolean;

declare const ABORT: boolean;
declare const Asyncify: {
  /** Set while the program is suspended. */
  readonly currData: number | null;
  asyncPromiseHandlers: { resolve(result: number): void; reject(thrown: unknown): void } | null;
  handleSleep(start: (wakeUp: (result: number) => void) => void): number;
  handleAsync(start: () => Promise<number>): Promise<number>;
};
declare function callUserCallback(action: () => void): void;
declare function handleException(thrown: unknown): void;
declare function exitJS(status: number, implicit: boolean): void;

declare const cleat: State;
declare const cleatPending: number;
declare const cleatObstacleOnMainThread: () => string | undefined;

/** Gives a result as it is, and keeps a promise of one for the `cleat_wait` that follows. */
export const resultOrPending = (result: number | Promise<number>): number => {
  if (typeof result === "number") return result;
  cleat.pending = result;
  return cleatPending;
};

const waitByAsyncify = (): number =>
  Asyncify.handleSleep((wakeUp) => cleat.pending.then((value) => callUserCallback(() => wakeUp(value))));

// A program that a callback has ended must not go on.
const waitByJspi = (): Promise<number> =>
  Asyncify.handleAsync(() => cleat.pending.then((value) => (ABORT ? new Promise<number>(() => {}) : value)));

/** With neither, the main thread's calls are refused before they start, and nothing is ever pending. */
const waitNever = (): number => cleatPending;

/** Emscripten takes the first suspension of `main` for its end, and loses the status that it really returns. */
const keepExitStatus = (): void => {
  if (!Asyncify.currData || Asyncify.asyncPromiseHandlers) return;
  Asyncify.asyncPromiseHandlers = {
    resolve: (status) => callUserCallback(() => exitJS(status, true)),
    reject: handleException,
  };
};

const obstacleToWaiting = (): string | undefined => {
  if (cleat.caller === "thread") return undefined;
  if (cleat.caller === "program") return cleatObstacleOnMainThread();
  if (cleat.caller === "callback") return "a callback cannot. Use the non-blocking form, or make the call outside.";
  return `a static ${cleat.caller} cannot. Make the call inside main.`;
};

const OBSTACLES_ON_MAIN_THREAD = [
  () => "the main thread cannot. Link with -sASYNCIFY or -sJSPI, or call from another thread.",
  () => (Asyncify.currData ? "another is waiting already, and Asyncify allows only one. Await that first." : undefined),
  () => undefined,
];

export function defineWaiting(): void {
  const asyncify = ASYNCIFY ? ["$Asyncify", "$callUserCallback"] : [];
  const keepsStatus = ASYNCIFY === 1 && HAS_MAIN;
  define("$cleatPending", PENDING);
  define("$cleatResultOrPending", resultOrPending, { deps: ["$cleat", "$cleatPending"] });
  define("cleat_wait", [waitNever, waitByAsyncify, waitByJspi][ASYNCIFY], {
    sig: "i",
    async: true,
    deps: [
      "$cleatResultOrPending",
      ...asyncify,
      ...(keepsStatus ? ["$cleatKeepExitStatus", ...runtimeHelpers("addOnPostRun")] : []),
    ],
    postset: keepsStatus ? "addOnPostRun(cleatKeepExitStatus)" : "",
  });
  define("$cleatKeepExitStatus", keepExitStatus, { deps: ["$exitJS", "$handleException"] });
  define("$cleatObstacleOnMainThread", OBSTACLES_ON_MAIN_THREAD[ASYNCIFY], { deps: asyncify });
  define("$cleatObstacleToWaiting", obstacleToWaiting, { deps: ["$cleatObstacleOnMainThread"] });
}
