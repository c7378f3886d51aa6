// The IR before and after the passes that use ranges and reshape loops.

import { describe, expect, test } from "vitest";
import { shaderFor } from "../backend/support.js";
import { around, kernelOf, repeated } from "./outline.js";

const ARITHMETIC = { shown: /^(div|rem|shr|and|mul|call|store)/ };

describe("ranges", () => {
  test.each([
    ["settles a test", "if (get_local_id(0) < 64) out[i] = 1;", "if { store out }", "store out"],
    ["drops a mask", "out[i] = get_local_id(0) & 127;", "and:u32, store out", "store out"],
    [
      "shifts what is not negative",
      "if (n >= 0) out[i] = n / 4;",
      "if { div:i32, store out }",
      "if { shr:u32, store out }",
    ],
    ["narrows a long division", "out[i] = (ulong)(uint)i / (uint)n;", "div:u64, store out", "div:u32, store out"],
    ["subtracts for a remainder", "out[i] = (get_local_id(0) + 7) % 50;", "rem:u32, store out", "store out"],
    ["leaves what may be negative", "out[i] = n / 4;", "div:i32, store out", "div:i32, store out"],
  ])("%s", (_, body, before, after) => expect(around("ranges", kernelOf(body), ARITHMETIC)).toEqual({ before, after }));

  test("narrows a long counter", () => {
    const source = kernelOf("for (long j = get_local_id(0); j + 4 < 5000; j += 64) out[j] = n;");
    expect(around("ranges", source, { shown: /^get/ })).toEqual({
      before: "loop { get:i64 }",
      after: "loop { get:u32 }",
    });
  });

  test("word-ranges drops a sign extension that changes nothing", () => {
    const source = kernelOf("out[i] = (short)(get_local_id(0) * 3);");
    expect(around("word-ranges", source, { hot: true, shown: /^sh/ })).toEqual({
      before: "shl:i32, shr:i32",
      after: "",
    });
  });
});

test("constant-division multiplies", () =>
  expect(
    around("constant-division", kernelOf("out[i] = upsample((uint)i, (uint)n) / 10;"), { shown: /^(div|mul)/ }),
  ).toEqual({
    before: "div:u64",
    after: repeated(4, "mul:u64"),
  }));

test("inline-constants inlines a function that is given a constant", () => {
  const helper = "float mix(int x, int m) { return (x * x + x * 7 + 3) % m + (x >> 3) / m; }";
  const source = kernelOf("out[i] = mix(i, 13) + mix(i, n);", helper);
  expect(around("inline-constants", source, { hot: true, shown: /^call/ })).toEqual({
    before: "call mix, call mix",
    after: "call mix",
  });
});

describe("unroll-by-ranges", () => {
  const copying = (end, more = "") =>
    kernelOf(`for (int j = get_local_id(0); j < ${end}; j += 64) { out[j] = n; ${more} }`);
  const shown = /^(store|break|barrier)/;

  test("drops the loop where every work-item makes two trips", () =>
    expect(around("unroll-by-ranges", copying(128), { shown })).toEqual({
      before: "loop { if { break }, store out }",
      after: "store out, store out",
    }));

  test("keeps the test of a trip that only some make", () =>
    expect(around("unroll-by-ranges", copying(100), { shown }).after).toBe("store out, if { store out }"));

  test("leaves a barrier that only some trips reach", () =>
    expect(around("unroll-by-ranges", copying(100, "barrier(1);"), { shown }).after).toContain("loop"));
});

describe("count-by-one", () => {
  const looping = (header) => kernelOf(`for (${header}) { out[j] = i; barrier(2); }`);

  test("gives a loop a counter that steps by one", () => {
    const source = looping("int j = 0; j < (n & 1023); j += 16");
    expect(around("count-by-one", source, { shown: /^(add|mul)/ })).toEqual({
      before: "loop { add:i32 }",
      after: "add:u32, loop { mul:i32, add:u32 }",
    });
    expect(shaderFor(source).code).toMatch(/for \(var (\w+) = 0u; \1 < \w+; \1\+\+\)/);
  });

  test("leaves a counter that may wrap round", () => {
    const { before, after } = around("count-by-one", looping("uint j = 0; j < n; j += 16"), { shown: /^(add|mul)/ });
    expect(after).toBe(before);
  });
});

describe("partial-unroll", () => {
  test("runs eight trips at a time, and then the rest", () =>
    expect(around("partial-unroll", kernelOf("for (int j = 0; j < n; j++) out[j] = i;"))).toEqual({
      before: "loop { store out }",
      after: `loop { ${repeated(8, "store out")} }, loop { store out }`,
    }));

  test.each([
    ["unroll 1", "loop { store out }"],
    ["unroll 3", `loop { ${repeated(3, "store out")} }`],
    ["unroll", repeated(60, "store out")],
  ])("honours #pragma %s", (pragma, expected) => {
    const source = kernelOf(`\n#pragma ${pragma}\nfor (int j = 0; j < 60; j++) out[j * n] = i;`);
    expect(around("partial-unroll", source, { hot: true }).after).toBe(expected);
  });
});

describe("optimise", () => {
  test("puts a word's bytes back together", () => {
    const source = kernelOf(
      "uint w = n; out[i] = (w & 255) | (w >> 8 & 255) << 8 | (w >> 16 & 255) << 16 | w >> 24 << 24;",
    );
    expect(around("optimise", source, { shown: /^(and|or|sh)/ }).after).toBe("");
  });

  test("shares loads, makes selects, unrolls, and keeps a private array in registers", () => {
    const source = kernelOf("int a[2]; for (int j = 0; j < 2; j++) a[j] = in[i]; if (n) a[1]++; out[i] = a[0] * a[1];");
    expect(around("optimise", source, { shown: /^(load|store|select)/ })).toEqual({
      before: "loop { load in, store a }, if { load a, store a }, load a, load a, store out",
      after: "load in, select:i32, store out",
    });
  });
});
