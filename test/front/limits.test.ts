// Long source builds without deep recursion, and source past a stated limit is refused.

import { expect, test } from "vitest";
import { LIMITS } from "../../src/compiler/limits.js";
import { kernel, logOf } from "./support.js";

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");

const NESTED = {
  parentheses: (n) => kernel(`*out = ${"out[1] + (".repeat(n)}1${")".repeat(n)};`),
  "prefix operators": (n) => kernel(`*out = ${"!~".repeat(n / 2)}out[1];`),
  assignments: (n) => kernel(`${"*out += ".repeat(n)}1;`),
  calls: (n) => kernel(`*out = ${"clz(".repeat(n)}*out${")".repeat(n)};`),
  members: (n) => `struct S { global struct S* p; };${kernel(`global struct S* s = 0; s = s${"->p".repeat(n)};`)}`,
  "vector conditionals": (n) => kernel(`int2 v = *out; v = ${"v ? 1 : ".repeat(n)}v;`),
  blocks: (n) => kernel(`${"{".repeat(n)}*out = 1;${"}".repeat(n)}`),
  loops: (n) => kernel(`${"for (; *out; ) ".repeat(n)}continue;`),
  switches: (n) => kernel(`${"switch (*out) { case 0: ++*out; case 1: ".repeat(n)}break;${"}".repeat(n)}`),
  declarators: (n) => kernel(`int ${"(".repeat(n)}x${")".repeat(n)};`),
  "array dimensions": (n) => kernel(`int x${"[1]".repeat(n)} = { 1 };`),
  initialisers: (n) => kernel(`int x = ${"{".repeat(n)}1${"}".repeat(n)};`),
  typedefs: (n) =>
    `typedef int T0;${many(n, (i) => `typedef struct { T${i} m; } T${i + 1};`)}${kernel(`T${n} a = {}, b = a;`)}`,
  functions: (n) => `void f0() {}${many(n, (i) => `void f${i + 1}() { f${i}(); }`)}${kernel(`f${n}();`)}`,
};

test.each(Object.entries(NESTED))("%s nest up to the limit and no further", (_, make) => {
  expect(logOf(make(LIMITS.nesting - 8))).toBe("");
  expect(logOf(make(LIMITS.nesting * 4))).toContain(`deeper than the limit of ${LIMITS.nesting}`);
});

const COUNT = 5000;

test.each(
  Object.entries({
    sums: `*out = 1${" + out[1]".repeat(COUNT)};`,
    conjunctions: `*out = out[2]${" && out[1]".repeat(COUNT)};`,
    commas: `++*out${", ++*out".repeat(COUNT)};`,
    "pointer sums": `*(out${" + 1".repeat(COUNT)}) = 0;`,
    conditionals: `*out = ${"out[1] ? 2 : ".repeat(COUNT)}0;`,
    "pointer conditionals": `*(${"out[1] ? out + 2 : ".repeat(COUNT)}out) = 0;`,
    "commas between structs": `struct { int a; } s = { 1 }; s = (s${", s".repeat(COUNT)});`,
    "else-ifs": `${"if (out[1]) ++*out; else ".repeat(COUNT)};`,
    "cases that fall through": `switch (*out) { ${many(COUNT, (i) => `case ${i}: ++*out;`)} }`,
    "forward jumps": `${many(COUNT, (i) => `if (*out) goto l${i};`)}${many(COUNT, (i) => `l${i}: ++*out;`)}`,
    "backward jumps": `${many(COUNT, (i) => `l${i}: ++*out;`)}${many(COUNT, (i) => `if (*out) goto l${i};`)}`,
  }),
)("a chain of %s has no limit of its own", (_, body) => {
  expect(logOf(kernel(body))).toBe("");
});

test("a struct that doubles at each level is copied by a loop", () => {
  const types = many(22, (i) => `typedef struct { T${i} a, b; } T${i + 1};`);
  expect(logOf(`typedef int T0;${types}${kernel("global T22* p = (global T22*)out; p[0] = p[1];")}`)).toBe("");
});

test("a program whose copies expand to too many operations is refused", () => {
  const source = `typedef struct { int a[60]; } T;${kernel(`T a, b; ${"a = b;".repeat(5000)}`)}`;
  expect(logOf(source)).toContain(`limit of ${LIMITS.instructions}`);
});

test("an initialiser that leaves out too many braces is refused", () => {
  const source = `constant int t[]${"[1]".repeat(200)} = { ${"1,".repeat(3000)} };`;
  expect(logOf(source)).toContain(`limit of ${LIMITS.impliedValues}`);
});

test.each([
  ["typedef int T[1 << 30];", `the limit is ${LIMITS.typeBytes} bytes`],
  ["struct S { char a[1 << 30], b; };", `limit of ${LIMITS.typeBytes} bytes`],
  ["constant int t[] = { [1 << 27] = 1 };", `limit of ${LIMITS.variableBytes}`],
  ["constant char t[] = { [0 ... 1 << 23] = 1 };", `limit of ${LIMITS.impliedValues}`],
  [kernel("switch (*out) { case 0 ... 1 << 30: ; }"), `limit of ${LIMITS.impliedValues}`],
  [many(5, (i) => `constant char t${i}[1 << 24] = { 1 };`), `limit of ${LIMITS.staticBytes} bytes`],
])("refuses the size of %s", (source, message) => {
  expect(logOf(source)).toContain(message);
});
