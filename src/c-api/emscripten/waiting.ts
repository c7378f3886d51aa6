// How a call waits on the main thread: by Asyncify, which unwinds the stack and later rewinds it, or by JSPI.

import { PENDING } from "./protocol.js";
import type { State } from "./start.js";
import { define } from "./symbols.js";

declare const ASYNCIFY: 0 | 1 | 2;
declare const HAS_MAIN: boolean;

declare const ABORT: boolean;
declare const ENVIRONMENT_IS_NODE: boolean;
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
  if (ENVIRONMENT_IS_NODE) {
    // Node would otherwise end in silence, and with success, if nothing is left that could end the wait.
    process.once("beforeExit", cleat.layer.abandonWaits);
    result.then(() => process.off("beforeExit", cleat.layer.abandonWaits));
  }
  return cleatPending;
};

const waitByAsyncify = (): number =>
  Asyncify.handleSleep((wakeUp) => cleat.pending.then((value) => callUserCallback(() => wakeUp(value))));

// A program that a callback has ended must not go on.
const waitByJspi = (): Promise<number> =>
  Asyncify.handleAsync(() => cleat.pending.then((value) => (ABORT ? new Promise<number>(() => {}) : value)));

/** With neither, the main thread's calls are refused before they start, and nothing is ever pending. */
const waitNever = (): number => cleatPending;

/**
 * Emscripten takes a suspension for the end of the static constructors, or of `main`. This stands in for its
 * `callMain`. It starts `main` only after the constructors, and keeps the status that `main` really returns.
 */
const afterConstructors =
  (callMain: (args: unknown) => number) =>
  (args: unknown): number => {
    const whenResumed = (resolve: (result: number) => void): void => {
      Asyncify.asyncPromiseHandlers = { resolve, reject: handleException };
    };
    const run = (): number => {
      const result = callMain(args);
      if (Asyncify.currData) whenResumed((status) => callUserCallback(() => exitJS(status, true)));
      return result;
    };
    if (!Asyncify.currData) return run();
    whenResumed(run);
    return 0;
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
  const wrapsMain = ASYNCIFY === 1 && HAS_MAIN;
  define("$cleatPending", PENDING);
  define("$cleatResultOrPending", resultOrPending, { deps: ["$cleat", "$cleatPending"] });
  define("cleat_wait", [waitNever, waitByAsyncify, waitByJspi][ASYNCIFY], {
    sig: "i",
    async: true,
    deps: ["$cleatResultOrPending", ...asyncify, ...(wrapsMain ? ["$cleatAfterConstructors"] : [])],
  });
  define("$cleatAfterConstructors", afterConstructors, {
    deps: ["$exitJS", "$handleException"],
    postset: 'callMain = cleatAfterConstructors(callMain); cleat.caller = "program"',
  });
  define("$cleatObstacleOnMainThread", OBSTACLES_ON_MAIN_THREAD[ASYNCIFY], { deps: asyncify });
  define("$cleatObstacleToWaiting", obstacleToWaiting, { deps: ["$cleatObstacleOnMainThread"] });
}
