// Every rule about ranges and bits must hold for whatever values its operands' facts allow.

import { expect, test } from "vitest";
import { constant, parameter } from "../../src/compiler/ir/builder.js";
import { deriveFact } from "../../src/compiler/ir/fact-rules.js";
import { either, exactly, fits } from "../../src/compiler/ir/facts.js";
import { foldBinary, foldCompare, foldConvert, foldUnary } from "../../src/compiler/ir/scalars.js";
import { BOOL, typeOf } from "../../src/compiler/ir/types.js";
import { Random, times } from "../fuzz/random.js";

const TYPES = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"].map((kind) => typeOf(kind));
const ROUNDS = 1500;

/** A few values near a power of two, and the fact that covers them. */
function sample(random, type) {
  const centre = (random.chance(0.3) ? 0n : 1n << BigInt(random.below(65))) * random.pick([1n, 1n, -1n]);
  const [spread, scale] = [random.pick([1, 3, 40, 70000, 2 ** 32]), BigInt(random.pick([1, 1, 4, 24]))];
  const values = times(random.between(1, 3), () => {
    const distance = BigInt(random.below(spread) - random.pick([0, 0, spread >> 1]));
    return constant(type, centre + distance * scale).value;
  });
  return { values, fact: values.map((value) => exactly(type, value)).reduce(either) };
}

function allows({ min, max, zeros, ones }, value) {
  const low = Number(BigInt.asIntN(32, BigInt(value)));
  return value >= min && value <= max && !(low & zeros) && !(~low & ones);
}

/** `shape` gives the instruction's fields and how to compute it. */
function check(shape) {
  const random = new Random(7);
  let sharp = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const [from, other] = [random.pick(TYPES), random.pick(TYPES)];
    const [a, b] = [sample(random, from), sample(random, from)];
    const { compute, arity = 2, ...fields } = shape(from, other);
    const instr = { type: from, args: times(arity, (index) => parameter(index, from, "")), ...fields };
    const fact = deriveFact(instr, ({ index }) => (index ? b : a).fact);
    const results = a.values.flatMap((x) => b.values.map((y) => compute(x, y) ?? [])).flat();
    const wrong = results.find((result) => !allows(fact, result));
    if (wrong !== undefined || !fits(fact, instr.type))
      expect.fail(`${from.name} ${a.values} and ${b.values} give ${wrong}, outside ${JSON.stringify(fact)}`);
    if (fact.max - fact.min < (instr.type === BOOL ? 1 : 100)) sharp++;
  }
  expect(sharp, "rounds in which the rule said something").toBeGreaterThan(ROUNDS / 20);
}

test.each(["add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr"])("%s", (op) =>
  check((type) => ({ op, compute: (x, y) => foldBinary(op, type, x, y) })),
);

test.each(["eq", "ne", "lt", "le", "gt", "ge"])("%s", (op) =>
  check(() => ({ op, type: BOOL, compute: (x, y) => Number(foldCompare(op, x, y)) })),
);

test.each(["neg", "not"])("%s", (op) => check((type) => ({ op, arity: 1, compute: (x) => foldUnary(op, type, x) })));

test("convert", () =>
  check((from, type) => ({ op: "convert", type, arity: 1, compute: (x) => foldConvert(from, type, x) })));

test.each([
  ["min", 2, (x, y) => (y - x > 0 ? x : y)],
  ["max", 2, (x, y) => (x - y > 0 ? x : y)],
  ["abs", 1, (x) => (x < 0 ? -x : x)],
])("%s", (fn, arity, compute) =>
  check((type) => ({ op: "intrinsic", fn, arity, compute: (x, y) => constant(type, compute(x, y)).value })),
);
