// The validator, the printer, and the IR that the simplifying passes leave.

import { describe, expect, test } from "vitest";
import { Builder, constant, parameter, TRUE, u32 } from "../../src/compiler/ir/builder.js";
import { printFunc } from "../../src/compiler/ir/print.js";
import { F32, U32, VOID } from "../../src/compiler/ir/types.js";
import { validateFunc } from "../../src/compiler/ir/validate.js";
import { optimise } from "../../src/compiler/passes/optimise/index.js";
import { CORE_TARGET } from "../../src/compiler/target.js";
import { linkedKernel } from "./support.js";

describe("the validator refuses", () => {
  const x = parameter(0, U32, "x");
  function validating(fill) {
    const b = new Builder();
    return () => validateFunc({ name: "f", params: [x], result: VOID, body: b.collect(() => fill(b)) });
  }

  test("a value outside its list", () => {
    const check = validating((b) => {
      let inner = x;
      b.if(TRUE, () => {
        inner = b.binary("add", x, 1);
      });
      b.local("y", inner);
    });
    expect(check).toThrow("uses a add that is out of scope");
  });

  test("operands of two types", () => {
    expect(validating((b) => b.binary("add", x, constant(F32, 1.5)))).toThrow(
      "add(u32, f32) -> u32 has the wrong types",
    );
  });

  test("an ordering of bools", () => {
    expect(validating((b) => b.compare("le", b.compare("eq", x, 1), TRUE))).toThrow("has the wrong types");
  });

  test("a break outside its target", () => {
    expect(validating((b) => b.break({ name: "nowhere" }))).toThrow("is outside its target");
  });

  test("a value returned from a void function", () => {
    expect(validating((b) => b.return(u32(1)))).toThrow("has the wrong types");
  });
});

describe("optimising", () => {
  const optimised = (source) => printFunc(optimise(linkedKernel(source), CORE_TARGET));

  test("unrolls a loop over a private array, which then vanishes", () => {
    expect(
      optimised(`kernel void k(global int* out, int n) {
        int powers[3];
        for (int i = 0; i < 3; i++) powers[i] = n << i;
        *out = powers[0] + powers[2];
      }`),
    ).toMatchInlineSnapshot(`
      "fn k(%out: global*, %n: i32) -> void {
        %0: i32 = shl %n, 2:i32
        %1: i32 = add %n, %0
        store align=4 %out, %1
      }"
    `);
  });

  test("turns an inlined early return into a select", () => {
    expect(
      optimised(`int first(int* p, int limit) { if (*p > limit) return limit; return *p + 1; }
      kernel void k(global int* out, int n) { *out = first(&n, 9); }`),
    ).toMatchInlineSnapshot(`
      "fn k(%out: global*, %n: i32) -> void {
        %0: bool = gt %n, 9:i32
        %1: i32 = add %n, 1:i32
        %2: i32 = select %0, 9:i32, %1
        store align=4 %out, %2
      }"
    `);
  });

  test("splits a loop's && into two exits", () => {
    expect(
      optimised("kernel void k(global int* x, int n) { while (n > 0 && x[n]) n--; *x = n; }"),
    ).toMatchInlineSnapshot(`
      "fn k(%x: global*, %n: i32) -> void {
        set n.1 %n
        loop loop {
          %0: i32 = get n.1
          %1: bool = le %0, 0:i32
          if %1 {
            break loop
          }
          %2: global* = offset stride=4 %x, %0
          %3: i32 = load align=4 %2
          %4: bool = eq %3, 0:i32
          if %4 {
            break loop
          }
          %5: i32 = sub %0, 1:i32
          set n.1 %5
        }
        %6: i32 = get n.1
        store align=4 %x, %6
      }"
    `);
  });
});
