// Calls from other threads. The device belongs to the main thread, so a thread hands it the call and sleeps.

import type { Call } from "../dispatch.js";
import type { State } from "./start.js";
import { define, runtimeHelpers } from "./symbols.js";

declare const wasmMemory: WebAssembly.Memory;
declare function stackSave(): number;
declare function stackAlloc(byteLength: number): number;
declare function stackRestore(pointer: number): void;

declare const cleat: State & { callList?: Call[] };
declare const cleatCallForThread: typeof callForThread;

// A call travels as words on its thread's stack: whether it is done, its result, and then its arguments.

const callFromThread = (index: number, args: readonly number[]): number => {
  const stack = stackSave();
  const pointer = stackAlloc(4 * (2 + args.length)) >>> 0;
  const words = new Int32Array(wasmMemory.buffer, pointer, 2 + args.length);
  words.set([0, 0, ...args]);
  cleatCallForThread(index, pointer, args.length);
  Atomics.wait(words, 0, 0);
  const result = Atomics.load(words, 1);
  stackRestore(stack);
  return result;
};

const callForThread = (index: number, pointer: number, count: number): void => {
  const words = new Int32Array(wasmMemory.buffer, pointer, 2 + count);
  const finish = (result: number): void => {
    words[1] = result;
    Atomics.store(words, 0, 1);
    Atomics.notify(words, 0);
  };
  // Emscripten 3 cannot parse `??=`.
  cleat.callList = cleat.callList ?? Object.values(cleat.layer.calls);
  const { caller } = cleat;
  cleat.caller = "thread";
  try {
    const result = cleat.callList[index](...new Uint32Array(words.buffer, pointer + 8, count));
    if (typeof result === "number") finish(result);
    else result.then(finish);
  } finally {
    cleat.caller = caller;
  }
};

export function defineThreads(): void {
  define("$cleatCallForThread", callForThread, { proxy: "async", deps: ["$cleat"] });
  define("$cleatCallFromThread", callFromThread, {
    deps: ["$cleatCallForThread", ...runtimeHelpers("stackSave", "stackAlloc", "stackRestore")],
  });
}
