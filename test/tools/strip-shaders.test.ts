// The build step that shrinks device code.

import { expect, test } from "vitest";
import { librarySources, macrosOf, minifyLibrary, stripSource } from "../../scripts/build/strip-shaders.js";
import { indexDefinitions } from "../../src/compiler/builtins/definitions.js";
import { Library } from "../../src/compiler/front/library.js";
import { numeric } from "../../src/compiler/front/types.js";

test("comments and blank lines go, and only definitions stay at column 0", () => {
  const source =
    "// About.\n\n#define A 1 // one\n/* Two\nlines. */\nint f(int x)\n    {\n\treturn x/**/+ +1;  \n\n}\n";
  expect(stripSource(source)).toBe("#define A 1\nint f(int x)\n {\n return x + +1;\n}\n");
});

test("what looks like a comment inside a literal stays", () => {
  const source = `constant char s[] = "a // b /* c */ \\"", q = '"'; // "gone"\n`;
  expect(stripSource(source)).toBe(`constant char s[] = "a // b /* c */ \\"", q = '"';\n`);
});

test("locals and macros get short names, and operators do not run together", () => {
  const source =
    "#define __ONE (1)\nint __f(int2 low, int high)\n{\n#pragma unroll 1\n  return low.x - -high + 0xfe + __ONE;\n}\n";
  expect(minifyLibrary(source, ["__ONE"])).toBe(
    "#define _0 (1)\nint __f(int2 x,int y){\n#pragma unroll 1\nreturn x.x- -y+0xfe +_0;}\n",
  );
});

/** A graph of IR as a flat list, without names and positions. */
function shapeOf(root) {
  const ids = new Map([[root, 0]]);
  const rows = [];
  for (const node of ids.keys()) {
    const fields = Object.entries(node).filter(([key]) => key !== "name" && key !== "at");
    for (const [, value] of fields) if (typeof value === "object" && !ids.has(value)) ids.set(value, ids.size);
    rows.push(fields.map(([key, value]) => `${key}=${ids.has(value) ? `#${ids.get(value)}` : value}`).join());
  }
  return rows.join("\n");
}

function compiledShapes(sources) {
  const index = indexDefinitions(sources);
  const isTemplate = (text) => /^[^{]*\b(gen|lane)type\b/.test(text);
  const library = new Library((name) => (index.get(name) ?? []).filter((text) => !isTemplate(text)));
  const typedefsFor = (name) =>
    new Map([
      ["gentype", numeric("float", 4)],
      ["lanetype", numeric(name.startsWith("__builtin_") ? "uint" : "float", 1)],
    ]);
  return [...index].flatMap(([name, texts]) =>
    [
      ...library.overloads(name).map((overload) => overload.func()),
      ...texts.filter(isTemplate).map((text) => library.compile(text, typedefsFor(name))),
    ].map((func) => [name, shapeOf(func)]),
  );
}

test("every function of the minified library compiles to the same IR", () => {
  const sources = librarySources();
  const shapes = compiledShapes(sources);
  expect(shapes.length).toBeGreaterThan(200);
  expect(compiledShapes(sources.map((source) => minifyLibrary(source, macrosOf(sources))))).toEqual(shapes);
});
