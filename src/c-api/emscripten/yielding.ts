// Lets the event loop run while the main thread sleeps or waits for another thread.
//
// Emscripten spins in those calls, and the GPU's answers arrive only through the event loop. A main thread that slept
// until a callback came, or joined a thread that reads a buffer, would wait for ever. The linker's --wrap sends the
// calls here. Where yielding is impossible or of no use, each passes on to the C library under another name.

import type { State } from "./start.js";
import { define } from "./symbols.js";
import type { Wait } from "./waiting.js";

declare const PTHREADS: boolean;

declare const ENVIRONMENT_IS_PTHREAD: boolean;
declare const wasmMemory: WebAssembly.Memory;
declare function _clock_nanosleep(clock: number, flags: number, duration: number, remaining: number): number;
declare function _pthread_tryjoin_np(thread: number, result: number): number;
declare function _pthread_timedjoin_np(thread: number, result: number, deadline: number): number;
declare function ___pthread_cond_timedwait(condition: number, mutex: number, deadline: number): number;
declare function _pthread_mutex_lock(mutex: number): number;
declare function _pthread_mutex_unlock(mutex: number): number;

declare const cleat: State;
declare const cleatWait: Wait;
declare const cleatObstacleToWaiting: () => string | undefined;
declare const cleatShouldYield: () => boolean;
declare const cleatPause: typeof pause;
declare const cleatMilliseconds: typeof milliseconds;
declare const cleatWaitForCondition: typeof waitForCondition;

const pause = (duration: number): Promise<number> => new Promise((resolve) => setTimeout(resolve, duration, 0));

/** Reads a `struct timespec`. */
const milliseconds = (pointer: number): number => {
  const view = new DataView(wasmMemory.buffer, pointer >>> 0);
  return Number(view.getBigInt64(0, true)) * 1e3 + view.getInt32(8, true) / 1e6;
};

const nanosleep = (duration: number, remaining: number) =>
  cleatWait(() => {
    if (cleatShouldYield()) return cleatPause(cleatMilliseconds(duration));
    return _clock_nanosleep(0, 0, duration, remaining) === 0 ? 0 : -1;
  });

const yieldThread = () => cleatWait(() => (cleatShouldYield() ? cleatPause(0) : 0));

const join = (thread: number, result: number) =>
  cleatWait(() => {
    const EBUSY = 10;
    const attempt = (): number | Promise<number> => {
      const status = _pthread_tryjoin_np(thread, result);
      return status === EBUSY ? cleatPause(1).then(attempt) : status;
    };
    return cleatShouldYield() ? attempt() : _pthread_timedjoin_np(thread, result, 0);
  });

/** POSIX lets a wait for a condition end early, so this one ends after each pause and the caller looks again. */
const waitForCondition = (condition: number, mutex: number, deadline: number) =>
  cleatWait(() => {
    const ETIMEDOUT = 73;
    if (!cleatShouldYield()) return ___pthread_cond_timedwait(condition, mutex, deadline);
    _pthread_mutex_unlock(mutex);
    return cleatPause(1).then(() => {
      _pthread_mutex_lock(mutex);
      return deadline && Date.now() >= cleatMilliseconds(deadline) ? ETIMEDOUT : 0;
    });
  });

/** What Emscripten's own `pthread_join` gives in a program without threads. */
const joinWithoutThreads = (): number => 28;

const shouldYieldWithThreads = (): boolean =>
  !ENVIRONMENT_IS_PTHREAD && cleat.caller === "program" && !cleatObstacleToWaiting();
const shouldYieldAlone = (): boolean => cleat.layer.isBusy() && !cleatObstacleToWaiting();

export function defineYielding(): void {
  const wrap = (name: string, sig: string, call: unknown, ...needs: string[]): void =>
    define(`__wrap_${name}`, call, { sig, async: true, deps: ["$cleatWait", "$cleatShouldYield", ...needs] });
  define("$cleatPause", pause);
  define("$cleatMilliseconds", milliseconds);
  define("$cleatShouldYield", PTHREADS ? shouldYieldWithThreads : shouldYieldAlone, {
    deps: ["$cleat", "$cleatObstacleToWaiting", "$cleatPause", "$cleatMilliseconds"],
  });
  define("$cleatWaitForCondition", waitForCondition, {
    deps: ["__pthread_cond_timedwait", "pthread_mutex_lock", "pthread_mutex_unlock"],
  });
  wrap("nanosleep", "iii", nanosleep, "clock_nanosleep");
  wrap("sched_yield", "i", yieldThread);
  if (PTHREADS) wrap("pthread_join", "iii", join, "pthread_tryjoin_np", "pthread_timedjoin_np");
  else wrap("pthread_join", "iii", joinWithoutThreads);
  const untimed = (condition: number, mutex: number) => cleatWaitForCondition(condition, mutex, 0);
  wrap("pthread_cond_wait", "iii", untimed, "$cleatWaitForCondition");
  wrap("pthread_cond_timedwait", "iiii", waitForCondition, "$cleatWaitForCondition");
}
