// The build step that shrinks device code.

import { expect, test } from "vitest";
import { stripSource } from "../../scripts/build/strip-shaders.js";

test("comments and blank lines go, and only definitions stay at column 0", () => {
  const source =
    "// About.\n\n#define A 1 // one\n/* Two\nlines. */\nint f(int x)\n    {\n\treturn x/**/+ +1;  \n\n}\n";
  expect(stripSource(source)).toBe("#define A 1\nint f(int x)\n {\n return x + +1;\n}\n");
});

test("what looks like a comment inside a literal stays", () => {
  const source = `constant char s[] = "a // b /* c */ \\"", q = '"'; // "gone"\n`;
  expect(stripSource(source)).toBe(`constant char s[] = "a // b /* c */ \\"", q = '"';\n`);
});
