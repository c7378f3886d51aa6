// How a call waits on the main thread: by Asyncify, which unwinds the stack and later rewinds it, or by JSPI.

import type { State } from "./start.js";
import { define, runtimeHelpers } from "./symbols.js";

/** Gives the result of `call`. The program is suspended only if that is a promise. */
export type Wait = (call: () => number | Promise<number>) => number | Promise<number>;

declare const ASYNCIFY: 0 | 1 | 2;
declare const HAS_MAIN: boolean;

declare const ABORT: boolean;
declare const Asyncify: {
  readonly State: { readonly Rewinding: number };
  readonly state: number;
  /** Set while the program is suspended. */
  readonly currData: number | null;
  asyncPromiseHandlers: { resolve(result: number): void; reject(thrown: unknown): void } | null;
  handleSleep(start: (wakeUp: (result: number) => void) => void): number;
  handleAsync(start: () => Promise<number>): Promise<number>;
};
declare function callUserCallback(action: () => void): void;
declare function exitJS(status: number, implicit: boolean): void;

declare const cleat: State;
declare const cleatObstacleOnMainThread: () => string | undefined;

const waitByAsyncify: Wait = (call) => {
  // Rewinding calls the entry point a second time, to fetch its result.
  if (Asyncify.state === Asyncify.State.Rewinding) return Asyncify.handleSleep(() => {});
  const result = call();
  if (typeof result === "number") return result;
  return Asyncify.handleSleep((wakeUp) => result.then((value) => callUserCallback(() => wakeUp(value))));
};

const waitByJspi: Wait = (call) => {
  const result = call();
  if (typeof result === "number") return result;
  // A program that a callback has ended must not go on.
  return Asyncify.handleAsync(() => result.then((value) => (ABORT ? new Promise<number>(() => {}) : value)));
};

const waitNever: Wait = (call) => call();

/** Emscripten takes the first suspension of `main` for its end, and loses the status that it really returns. */
const keepExitStatus = (): void => {
  if (!Asyncify.currData || Asyncify.asyncPromiseHandlers) return;
  Asyncify.asyncPromiseHandlers = {
    resolve: (status) => exitJS(status, true),
    reject(thrown) {
      throw thrown;
    },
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
  define("$cleatWait", [waitNever, waitByAsyncify, waitByJspi][ASYNCIFY], {
    deps: [...asyncify, ...(keepsStatus ? ["$cleatKeepExitStatus", ...runtimeHelpers("addOnPostRun")] : [])],
    postset: keepsStatus ? "addOnPostRun(cleatKeepExitStatus)" : "",
  });
  define("$cleatKeepExitStatus", keepExitStatus, { deps: ["$exitJS"] });
  define("$cleatObstacleOnMainThread", OBSTACLES_ON_MAIN_THREAD[ASYNCIFY], { deps: asyncify });
  define("$cleatObstacleToWaiting", obstacleToWaiting, { deps: ["$cleatObstacleOnMainThread"] });
}
