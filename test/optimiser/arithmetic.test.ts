// The cheap forms of products and divisions, run by the constant folder and compared with exact arithmetic.

import { expect, test } from "vitest";
import { Builder, constant, parameter, u32 } from "../../src/compiler/ir/builder.js";
import { Rewriter } from "../../src/compiler/ir/rewrite.js";
import { typeOf, U32 } from "../../src/compiler/ir/types.js";
import { highProduct } from "../../src/compiler/passes/legalise/word-products.js";
import { divideByConstants } from "../../src/compiler/passes/optimise/constant-division.js";
import { Random, times } from "../fuzz/random.js";

function funcOf(type, compute) {
  const [b, x] = [new Builder(), parameter(0, type, "x")];
  return { name: "f", params: [x], result: type, body: b.collect(() => b.return(compute(b, x))) };
}

function evaluate(func, value) {
  const folder = new Rewriter();
  folder.replace(func.params[0], constant(func.result, value));
  return folder.run(func).body.at(-1).args[0].value;
}

const HALVES = [0, 1, 0x7fff, 0x8000, 0x8001, 0xfffe, 0xffff];
const EDGE_WORDS = HALVES.flatMap((high) => HALVES.map((low) => high * 0x10000 + low));

test("the high word of a product with a constant", () => {
  const random = new Random(1);
  const words = (count) => [...EDGE_WORDS, ...times(count, () => random.word())];
  for (const factor of words(100)) {
    const func = funcOf(U32, (b, x) => highProduct(b, x, u32(factor)));
    const inputs = words(10);
    const exact = inputs.map((x) => Number((BigInt(x) * BigInt(factor)) >> 32n));
    expect(
      inputs.map((x) => evaluate(func, x)),
      `by ${factor}`,
    ).toEqual(exact);
  }
});

test.each([
  ["u64", "div"],
  ["u64", "rem"],
  ["i64", "div"],
  ["i64", "rem"],
])("%s %s by a constant", (kind, op) => {
  const [type, random] = [typeOf(kind), new Random(2)];
  const any = () => ((BigInt(random.word()) << 32n) | BigInt(random.word())) >> BigInt(random.below(62));
  const divisors = [2n, 3n, 7n, 10n, 1000000007n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 61n - 1n, 2n ** 63n - 1n, -59n];
  for (const given of [...divisors, ...times(30, any)]) {
    const divisor = constant(type, given).value;
    if (divisor <= 2n) continue;
    const plain = funcOf(type, (b, x) => b.binary(op, x, divisor));
    const func = divideByConstants(plain) ?? plain;
    expect(func.body.map((instr) => instr.op)).not.toContain(op);
    const ends = [0n, 2n ** 63n, 2n ** 64n, any()].flatMap((end) => [end, end - (end % divisor)]);
    const inputs = ends.flatMap((end) => [end - 1n, end, -end]).map((x) => constant(type, x).value);
    const exact = inputs.map((x) => (op === "div" ? x / divisor : x % divisor));
    expect(
      inputs.map((x) => evaluate(func, x)),
      `by ${divisor}`,
    ).toEqual(exact);
  }
});
