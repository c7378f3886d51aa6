// Lets the event loop run while the main thread sleeps or waits for another thread.
//
// Emscripten spins in those calls, and the GPU's answers arrive only through the event loop. A main thread that slept
// until a callback came, or joined a thread that reads a buffer, would wait for ever. The linker's --wrap sends the
// calls to the binding, which passes them on to the C library where yielding is impossible or of no use.

import { startName, YIELDING_CALLS } from "./protocol.js";
import type { State } from "./start.js";
import { define } from "./symbols.js";
import type { resultOrPending } from "./waiting.js";

declare const PTHREADS: boolean;

declare const ENVIRONMENT_IS_PTHREAD: boolean;
declare const wasmMemory: WebAssembly.Memory;
declare function _pthread_tryjoin_np(thread: number, result: number): number;
declare function _pthread_mutex_lock(mutex: number): number;
declare function _pthread_mutex_unlock(mutex: number): number;

declare const cleat: State;
declare const cleatResultOrPending: typeof resultOrPending;
declare const cleatObstacleToWaiting: () => string | undefined;
declare const cleatPause: typeof pause;
declare const cleatMilliseconds: typeof milliseconds;

const pause = (duration: number): Promise<number> => new Promise((resolve) => setTimeout(resolve, duration, 0));

/** Reads a `struct timespec`. */
const milliseconds = (pointer: number): number => {
  const view = new DataView(wasmMemory.buffer, pointer >>> 0);
  return Number(view.getBigInt64(0, true)) * 1e3 + view.getInt32(8, true) / 1e6;
};

const join = (thread: number, result: number): number => {
  const EBUSY = 10;
  const attempt = (): number | Promise<number> => {
    const status = _pthread_tryjoin_np(thread, result);
    return status === EBUSY ? cleatPause(1).then(attempt) : status;
  };
  return cleatResultOrPending(attempt());
};

/** POSIX lets a wait for a condition end early, so this one ends after each pause and the caller looks again. */
const waitForCondition = (_condition: number, mutex: number, deadline: number | undefined): number => {
  const ETIMEDOUT = 73;
  _pthread_mutex_unlock(mutex);
  const woken = cleatPause(1).then(() => {
    _pthread_mutex_lock(mutex);
    return deadline && Date.now() >= cleatMilliseconds(deadline) ? ETIMEDOUT : 0;
  });
  return cleatResultOrPending(woken);
};

const shouldYieldWithThreads = (): boolean =>
  !ENVIRONMENT_IS_PTHREAD && cleat.caller === "program" && !cleatObstacleToWaiting();
const shouldYieldAlone = (): boolean => cleat.layer.isBusy() && !cleatObstacleToWaiting();

export function defineYielding(): void {
  const mutexCalls = ["pthread_mutex_lock", "pthread_mutex_unlock"];
  const noSuchThread = (): number => 71;
  const standIns: Record<keyof typeof YIELDING_CALLS, [call: unknown, ...needs: string[]]> = {
    nanosleep: [(duration: number) => cleatResultOrPending(cleatPause(cleatMilliseconds(duration)))],
    sched_yield: [() => cleatResultOrPending(cleatPause(0))],
    pthread_join: PTHREADS ? [join, "pthread_tryjoin_np"] : [noSuchThread],
    pthread_cond_wait: [waitForCondition, ...mutexCalls],
    pthread_cond_timedwait: [waitForCondition, ...mutexCalls],
  };
  for (const [name, [call, ...needs]] of Object.entries(standIns)) {
    const sig = `i${YIELDING_CALLS[name as keyof typeof YIELDING_CALLS]}`;
    const deps = ["$cleatResultOrPending", "$cleatPause", "$cleatMilliseconds", ...needs];
    define(startName(`__wrap_${name}`), call, { sig, deps });
  }
  define("$cleatPause", pause);
  define("$cleatMilliseconds", milliseconds);
  define("cleat_should_yield", PTHREADS ? shouldYieldWithThreads : shouldYieldAlone, {
    sig: "i",
    deps: ["$cleat", "$cleatObstacleToWaiting"],
  });
}
