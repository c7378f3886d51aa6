// The layer's two tables, against Khronos's headers.

import { expect, test } from "vitest";
import * as constants from "../../src/c-api/constants.js";
import { ENTRY_POINTS, type EntryPoint } from "../../src/c-api/entry-points.js";
import { output, write } from "./toolchain.js";

const INCLUDES =
  "#define CL_TARGET_OPENCL_VERSION 300\n#define CL_USE_DEPRECATED_OPENCL_1_0_APIS\n#include <CL/opencl.h>\n";
const compile = (args: string): string =>
  output(`emcc -w ${args} $(node node_modules/cleat/dist/command.js emcc-flags --cflags)`);

test("every constant has the headers' value", () => {
  const { ERRORS, CL, QUERIES, CHANNEL_ORDERS, CHANNEL_TYPES, ADDRESSING_MODES, FILTER_MODES } = constants;
  const tables = Object.entries({
    "": ERRORS,
    CL_: { ...CL, ...QUERIES, ...CHANNEL_ORDERS, ...CHANNEL_TYPES },
    CL_ADDRESS_: ADDRESSING_MODES,
    CL_FILTER_: FILTER_MODES,
  });
  const checks = tables.flatMap(([prefix, table]) =>
    Object.entries(table).map(([name, value]) => {
      const check = `_Static_assert(${prefix}${name} == ${value}, "");`;
      // Debian's headers are older than this extension.
      return name.includes("FP_ATOMIC") ? `#ifdef ${prefix}${name}\n${check}\n#endif` : check;
    }),
  );
  write("constants.c", INCLUDES + checks.join("\n"));
  compile("-fsyntax-only constants.c");
});

test("every entry point has the headers' parameters, and none of theirs is missing", () => {
  const checks = Object.entries(ENTRY_POINTS).map(([name, { parameters, returns }]: [string, EntryPoint]) => {
    const sizes = [...parameters].map((letter) => (letter === "j" ? 8 : 4));
    return `static_assert(is_same_v<decltype(sizes(${name})), Sizes<${[+(returns === "status"), ...sizes]}>>, "${name}");`;
  });
  const prelude = `#include <type_traits>
    using std::is_same_v;
    template <int...> struct Sizes {};
    template <class R, class... P> Sizes<is_same_v<R, cl_int>, sizeof(P)...> sizes(R (&)(P...));\n`;
  write("entry-points.cpp", INCLUDES + prelude + checks.join("\n"));
  compile("-std=c++17 -fsyntax-only entry-points.cpp");

  write("core.c", INCLUDES.replace("opencl.h", "cl.h"));
  const declared = compile("-E core.c").match(/\bcl[A-Z]\w+(?=\()/g) as string[];
  expect(declared.length).toBeGreaterThan(100);
  expect(declared.filter((name) => !(name in ENTRY_POINTS))).toEqual([]);
});
