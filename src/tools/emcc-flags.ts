// `cleat emcc-flags`: what emcc needs to compile and link a C or C++ OpenCL program.

import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { parseArgs } from "node:util";
import { YIELDING_CALLS } from "../c-api/emscripten/protocol.js";

const OPTIONS = {
  jspi: { type: "boolean" },
  threads: { type: "boolean" },
  cflags: { type: "boolean" },
  libs: { type: "boolean" },
  lines: { type: "boolean" },
} as const;

/** A native program expects a stack of megabytes and a heap that grows. */
const LINK_SETTINGS = ["-sSTACK_SIZE=4MB", "-sALLOW_MEMORY_GROWTH", "-sALLOW_TABLE_GROWTH", "-sFORCE_FILESYSTEM"];

function headerFolder(): string | undefined {
  const { CONDA_PREFIX, CMAKE_PREFIX_PATH = "" } = process.env;
  const homebrew = ["/opt/homebrew/opt/opencl-headers", "/usr/local/opt/opencl-headers"];
  return [CONDA_PREFIX, ...CMAKE_PREFIX_PATH.split(delimiter), "/usr/local", "/usr", ...homebrew]
    .flatMap((prefix) => (prefix ? [join(prefix, "include")] : []))
    .find((folder) => existsSync(join(folder, "CL", "cl.h")));
}

function waitingFlags({ jspi, threads }: { jspi?: boolean; threads?: boolean }): string[] {
  if (jspi && threads) throw new Error("--jspi and --threads are two ways to wait. Choose one");
  if (threads) return ["-sPROXY_TO_PTHREAD", "-sEXIT_RUNTIME", "-sINITIAL_MEMORY=64MB", "-Wno-pthreads-mem-growth"];
  const suspending = jspi ? ["-sJSPI"] : ["-sASYNCIFY", "-sASYNCIFY_STACK_SIZE=1048576"];
  return [
    ...suspending,
    `-Wl,${Object.keys(YIELDING_CALLS)
      .map((name) => `--wrap=${name}`)
      .join(",")}`,
  ];
}

export function emccFlags(args: string[]): string {
  const { values } = parseArgs({ args, options: OPTIONS });
  // A shell splits this text at spaces, which the path from here may not have.
  const shown = (path: string): string => {
    const short = /\s/.test(path) && !values.lines ? relative(".", path) : path;
    if (values.lines || !/\s/.test(short)) return short;
    throw new Error(`a shell would split '${path}' at its spaces. Run this from the project's folder, or use --lines`);
  };
  const folder = join(dirname(realpathSync(process.argv[1])), "c-api");
  const headers = headerFolder();
  // Searching that folder last keeps the system's C library from hiding Emscripten's.
  const compile = headers ? [`-idirafter${shown(headers)}`] : [];
  const link = [
    `--js-library=${shown(join(folder, "library.js"))}`,
    `--extern-pre-js=${shown(join(folder, "layer.js"))}`,
    `-L${shown(folder)}`,
    "-lOpenCL",
    ...waitingFlags(values),
    ...LINK_SETTINGS,
  ];
  const both = values.cflags === values.libs;
  const flags = [
    ...(values.threads ? ["-pthread"] : []),
    ...(values.cflags || both ? compile : []),
    ...(values.libs || both ? link : []),
  ];
  return flags.join(values.lines ? "\n" : " ");
}
