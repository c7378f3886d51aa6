// Starts the layer, and holds `main` back until the device is open. Calls that only ask or make things never wait.

import type { Context } from "../../index.js";
import type { Host } from "../host.js";
import type { createLayer, Layer, PageAccess } from "../index.js";
import { define, isInLibrary, runtimeHelpers } from "./symbols.js";

export interface State {
  layer: Layer;
  /** The result of the call that is about to wait. */
  pending: Promise<number>;
  /** What is calling the present entry point. */
  caller: "constructor" | "program" | "callback" | "thread" | "destructor";
}

declare const PTHREADS: boolean;
declare const EXIT_RUNTIME: boolean;
declare const ENVIRONMENT_MAY_BE_NODE: boolean;

declare const Module: { cleatContext?: Context | Promise<Context>; cleat?: PageAccess };
declare const ENVIRONMENT_IS_NODE: boolean;
declare let ABORT: boolean;
declare const wasmMemory: WebAssembly.Memory;
declare const wasmTable: WebAssembly.Table;
declare const FS: {
  readFile(path: string): Uint8Array;
  getStream(descriptor: number): object;
  write(stream: object, bytes: Uint8Array, start: number, length: number): void;
};
declare function err(message: string): void;
declare function handleException(thrown: unknown): void;
declare function addOnPreRun(action: () => void): void;
declare function addRunDependency(name: string): void;
declare function removeRunDependency(name: string): void;
declare function _emscripten_builtin_memalign(alignment: number, byteLength: number): number;
declare function _emscripten_builtin_free(pointer: number): void;

declare const cleat: State;
declare const cleatHost: () => Host;
declare const cleatObstacleToWaiting: Host["obstacleToWaiting"];
declare const cleatOpenDawn: (() => Promise<GPU>) | null;
/** The bundle that `--extern-pre-js` puts before the script. */
declare function cleatLoadLayer(): { createLayer: typeof createLayer };

const host = (): Host => ({
  get memory() {
    return wasmMemory;
  },
  allocate: (alignment, byteLength) => _emscripten_builtin_memalign(alignment, byteLength) >>> 0,
  free: (pointer) => _emscripten_builtin_free(pointer),
  call(pointer, args) {
    const { caller } = cleat;
    cleat.caller = "callback";
    try {
      if (!ABORT) wasmTable.get(pointer >>> 0)(...args);
    } finally {
      cleat.caller = caller;
    }
  },
  stop(thrown) {
    ABORT = true;
    handleException(thrown);
  },
  obstacleToWaiting: cleatObstacleToWaiting,
  readFile(path) {
    try {
      return FS.readFile(path);
    } catch {
      return undefined;
    }
  },
  writeOutput: (bytes) => FS.write(FS.getStream(1), bytes, 0, bytes.length),
  logError: (message) => err(message),
});

const openDawn = async (): Promise<GPU> => {
  const { create, globals } = await import("webgpu").catch((cause) => {
    throw new Error(`Node needs the webgpu package. Run 'npm install webgpu' beside the program. (${cause})`);
  });
  Object.assign(globalThis, globals);
  // Unlike a web page, a program in Node is trusted with exact times.
  return create(["disable-dawn-features=timestamp_quantization"]);
};

const start = (): void => {
  const layer = cleatLoadLayer().createLayer(cleatHost());
  cleat.layer = layer;
  Module.cleat = layer.page;
  const dawn = ENVIRONMENT_IS_NODE ? cleatOpenDawn : null;
  addOnPreRun(() => {
    addRunDependency("cleat");
    layer.open(Module.cleatContext, dawn ?? undefined).then(() => removeRunDependency("cleat"));
  });
};

export function defineStart(): void {
  const afterConstructors = isInLibrary("$addOnPostCtor") ? "addOnPostCtor" : "addOnInit";
  const postset = [
    `${PTHREADS ? "if (!ENVIRONMENT_IS_PTHREAD) " : ""}cleatStart()`,
    `${afterConstructors}(() => { cleat.caller = "program"; })`,
    // Nothing else runs before the program's own exit handlers do.
    EXIT_RUNTIME ? `exitRuntime = ((exit) => () => { cleat.caller = "destructor"; exit(); })(exitRuntime)` : "",
  ].join(";\n");
  define("$cleat", { caller: "constructor" }, { deps: ["$cleatStart", ...runtimeHelpers(afterConstructors)], postset });
  define("$cleatStart", start, {
    deps: ["$cleatHost", "$cleatOpenDawn", ...runtimeHelpers("addOnPreRun", "addRunDependency", "removeRunDependency")],
  });
  define("$cleatOpenDawn", ENVIRONMENT_MAY_BE_NODE ? openDawn : "=null");
  define("$cleatHost", host, {
    deps: [
      "$FS",
      "$cleatObstacleToWaiting",
      "$wasmTable",
      "$handleException",
      "emscripten_builtin_memalign",
      "emscripten_builtin_free",
      ...runtimeHelpers("wasmMemory"),
    ],
  });
}
