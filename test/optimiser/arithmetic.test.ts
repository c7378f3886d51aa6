// The cheap forms of products and divisions, run by the constant folder and compared with exact arithmetic.

import { expect, test } from "vitest";
import { Builder, constant, parameter, u32 } from "../../src/compiler/ir/builder.js";
import { Rewriter } from "../../src/compiler/ir/rewrite.js";
import { typeOf, U32 } from "../../src/compiler/ir/types.js";
import { highWord, takesAddend } from "../../src/compiler/passes/legalise/word-products.js";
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

test.each([0, 1, 2])("the high word of a product with a constant, plus %i words", (count) => {
  const random = new Random(count);
  const words = (more) => [...EDGE_WORDS, ...times(more, () => random.word())];
  for (const factor of words(60)) {
    const addends = times(count, () => random.pick([0, 0xffffffff, 0xffffffff, random.word()]));
    if (count > 0 && !takesAddend({ y: u32(factor), addends: addends.slice(1) })) continue;
    const func = funcOf(U32, (b, x) => highWord(b, { x, y: u32(factor), addends: addends.map(u32) }));
    const inputs = words(10);
    const exact = inputs.map((x) => addends.reduce((sum, each) => sum + BigInt(each), BigInt(x) * BigInt(factor)));
    expect(
      inputs.map((x) => evaluate(func, x)),
      `by ${factor}, plus ${addends}`,
    ).toEqual(exact.map((sum) => Number(sum >> 32n)));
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
