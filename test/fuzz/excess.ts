// Sources that pass each stated limit, or that would take exponential or quadratic time in a careless compiler.

import type { CompileSettings } from "../../src/compiler/index.js";
import { times } from "./random.js";

export interface Excess extends CompileSettings {
  readonly source: string;
}

const kernel = (body: string, before = ""): Excess => ({
  source: `${before}\nkernel void k(global int* a) { int x = a[0]; ${body} a[0] = x; }`,
});
const lines = (count: number, line: (i: number) => string): string => times(count, line).join("\n");
const nest = (count: number, open: string, middle: string, close = ""): string =>
  open.repeat(count) + middle + close.repeat(count);
const DEEP = 100_000;

/** Each must be refused. */
export const PAST_A_LIMIT: Record<string, () => Excess> = {
  "source length": () => kernel(" ".repeat(50_000_000)),
  tokens: () => kernel("x++;".repeat(1_000_000)),
  "tokens in one directive": () => kernel("", `#define A ${"1+".repeat(3_000_000)}`),
  "doubling macros": () => kernel("x = A60 1;", `#define A0 1+\n${lines(60, (i) => `#define A${i + 1} A${i} A${i}`)}`),
  "doubling empty macros": () => kernel("A60", `#define A0\n${lines(60, (i) => `#define A${i + 1} A${i} A${i}`)}`),
  "doubling arguments": () => kernel(nest(60, "D(", "x++;", ")"), "#define D(x) x x"),
  "doubling pastes": () => kernel(nest(60, "D(", "x", ")"), "#define P(x) x##x\n#define D(x) P(x)"),
  "doubling strings": () => kernel(nest(60, "D(", '"x"', ")"), "#define S(x) #x\n#define D(x) S(x)"),
  "copies of a long token": () =>
    kernel(`printf(${nest(18, "D(", `"${"x".repeat(1_000_000)}"`, ")")});`, "#define D(x) x x"),
  "nested macro calls": () => kernel(nest(DEEP, "F(", "x;", ")"), "#define F(x) x"),
  "include depth": () => ({ ...kernel("", '#include "h"'), headers: { h: '#include "h"' } }),
  "doubling includes": () => ({
    ...kernel("", '#include "0"'),
    headers: Object.fromEntries(times(60, (i) => [i, i < 59 ? `#include "${i + 1}"\n`.repeat(2) : ""])),
  }),
  "nested #if expression": () => kernel("", `#if ${nest(DEEP, "(", "1", ")")}\n#endif`),
  parentheses: () => kernel(`x = ${nest(DEEP, "(", "x", ")")};`),
  "unary operators": () => kernel(`x = ${nest(DEEP, "~", "x")};`),
  casts: () => kernel(`x = ${nest(DEEP, "(int)", "x")};`),
  subscripts: () => kernel(`x = ${nest(DEEP, "a[", "x", "]")};`),
  calls: () => kernel(`x = ${nest(DEEP, "clz(", "x", ")")};`),
  assignments: () => kernel(`${nest(DEEP, "x = ", "1")};`),
  conditionals: () => kernel(`x = ${nest(DEEP, "x ? ", "1", " : 2")};`),
  blocks: () => kernel(nest(DEEP, "{", "x++;", "}")),
  ifs: () => kernel(nest(DEEP, "if (x) ", "x++;")),
  loops: () => kernel(nest(DEEP, "while (x) ", "x++;")),
  declarators: () => kernel(`int ${nest(DEEP, "(", "y", ")")};`),
  "pointer types": () => kernel(`int ${nest(DEEP, "*", "y")}; x = y;`),
  "array dimensions": () => kernel(`int y${"[1]".repeat(DEEP)} = { 1 };`),
  initialisers: () => kernel(`int y = ${nest(DEEP, "{", "1", "}")};`),
  structs: () => kernel(`${nest(DEEP, "struct { ", "int y;", "} y;")}`),
  "structs by typedef": () =>
    kernel("T20000 t = { 1 };", `typedef int T0;\n${lines(20_000, (i) => `typedef struct { T${i} t; } T${i + 1};`)}`),
  "doubling structs": () =>
    kernel("T60 t = { 1 };", `typedef int T0;\n${lines(60, (i) => `typedef struct { T${i} a, b; } T${i + 1};`)}`),
  "private array": () => kernel("int y[1 << 30]; y[x] = 1; x = y[a[1]];"),
  "large private array": () => kernel("int y[1 << 22] = { 1 }; y[x] = 1; x = y[a[1]];"),
  "local array": () => kernel("local int y[1 << 21]; y[x] = 1; x = y[a[1]];"),
  "constant array": () => kernel("x = y[x];", "constant int y[] = { [1 << 29] = 1 };"),
  "doubling calls with pointers": () =>
    kernel(
      "f60(a);",
      `void f0(global int* p) { p[p[1]]++; }\n${lines(60, (i) => `void f${i + 1}(global int* p) { f${i}(p); f${i}(p + 1); }`)}`,
    ),
  "doubling calls with values": () =>
    kernel(
      "x = f60(x);",
      `int f0(int x) { return x * x + 1; }\n${lines(60, (i) => `int f${i + 1}(int x) { return f${i}(f${i}(x)); }`)}`,
    ),
  "call depth": () =>
    kernel(
      "f20000(a);",
      `void f0(global int* p) { p[1]++; }\n${lines(20_000, (i) => `void f${i + 1}(global int* p) { f${i}(p); }`)}`,
    ),
  "long sum": () => kernel(`x = ${"a[x] + ".repeat(DEEP)}1;`),
  "long &&": () => kernel(`x = ${"a[x] && ".repeat(DEEP)}1;`),
  "long ?: chain": () => kernel(`x = ${lines(DEEP, (i) => `x == ${i} ? 1 :`)} 0;`),
  "long else if": () => kernel(`${lines(50_000, (i) => `if (x == ${i}) a[1] = ${i}; else`)};`),
  "many cases": () => kernel(`switch (x) { ${lines(DEEP, (i) => `case ${i}: x += ${i};`)} }`),
  "many statements": () => kernel("a[x++] ^= x;".repeat(DEEP)),
  errors: () => kernel("y;".repeat(400_000)),
};

/** Each may be refused, or built without running out of time or memory. */
export const STRAINING: Record<string, () => Excess> = {
  "line splices": () => kernel("\\\n".repeat(2_000_000)),
  "nested #if": () => kernel("", nest(DEEP, "#if 1\n", "", "#endif\n")),
  "chain of macros": () => kernel(`x = A${DEEP};`, `#define A0 1\n${lines(DEEP, (i) => `#define A${i + 1} A${i}`)}`),
  "long name": () => kernel(`int ${"y".repeat(1_000_000)} = x;`),
  "long number": () => kernel(`x = ${"9".repeat(5_000_000)}.0f + ${"9".repeat(1_000_000)};`),
  "long comma": () => kernel(`${"x++, ".repeat(DEEP)}1;`),
  "long swizzle chain": () => kernel(`int2 v = x; x = v${".yx".repeat(DEEP)}.x;`),
  "many labels": () => kernel(lines(2000, (i) => `l${i}: if (x++ & 1) goto l${(i * 7919) % 2000};`)),
  "many labels on one statement": () => kernel(`${lines(DEEP, (i) => `l${i}:`)};`),
  "many early returns": () => kernel(lines(5000, (i) => `if (a[${i}]) return;`)),
  "large table": () => kernel("x = y[x];", `constant int y[] = { ${"1,".repeat(400_000)} };`),
  "large struct copy": () =>
    kernel("global S* s = (global S*)a; s[0] = s[1];", "typedef struct { int y[1 << 24]; } S;"),
  "doubling struct copy": () =>
    kernel(
      "global T24* s = (global T24*)a; s[0] = s[1];",
      `typedef int T0;\n${lines(24, (i) => `typedef struct { T${i} a, b; } T${i + 1};`)}`,
    ),
  "long unrolled loop": () => kernel("\n#pragma unroll\nfor (int i = 0; i < 2000000000; i++) x += a[i];"),
  "nested unrolled loops": () => kernel(`${'_Pragma("unroll") for (int i = 0; i < 4; i++) '.repeat(30)} x += a[x];`),
  "nested loops with barriers": () => kernel(nest(100, "while (a[x++]) { barrier(CLK_LOCAL_MEM_FENCE); ", "", "}")),
};
