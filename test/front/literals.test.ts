// Floating literals are rounded once, to the nearest value of their own type.

import { expect, test } from "vitest";
import { realOf } from "../../src/compiler/front/literal-values.js";
import { numeric } from "../../src/compiler/front/types.js";
import { normalize } from "../../src/compiler/ir/scalars.js";
import { Random } from "../fuzz/random.js";

const FORMATS = [
  { name: "half", precision: 11, least: -24, most: 4 },
  { name: "float", precision: 24, least: -149, most: 103 },
  { name: "double", precision: 53, least: -1074, most: 970 },
] as const;

/** The spellings of `count * 2 ** power`, moved by `nudge` in a far later digit. */
function spellings(count, power, nudge) {
  const decimal = power < 0 ? count * 5n ** BigInt(-power) : count << BigInt(power);
  return [
    `${decimal * 10n ** 300n + nudge}e${Math.min(power, 0) - 300}`,
    `0x${((count << 1200n) + nudge).toString(16)}p${power - 1200}`,
  ];
}

test.each(FORMATS)("a $name literal beside a tie goes to the nearer value, and on one to the even", (format) => {
  const { name, precision, least, most } = format;
  const type = numeric(name);
  const random = new Random(precision);
  for (let round = 0; round < 200; round++) {
    const denormal = round % 4 === 0;
    const power = denormal ? least : least + random.below(most - least);
    const fraction = BigInt(random.below(2 ** 26)) * 2n ** 26n + BigInt(random.below(2 ** 26));
    const below = BigInt.asUintN(precision - 1, fraction) + (denormal ? 0n : 1n << BigInt(precision - 1));
    for (const [nudge, steps] of [
      [-1n, below],
      [0n, below + (below & 1n)],
      [1n, below + 1n],
    ]) {
      for (const text of spellings(2n * below + 1n, power - 1, nudge)) {
        expect(normalize(type.ir, realOf(text, type)), text).toBe(Number(steps) * 2 ** power);
      }
    }
  }
});

test.each(["1", "1e", ".", ".e1", "1.2.3", "0x1.8", "0x.p1", "0x1p"])("%s is no floating literal", (text) => {
  expect(realOf(text, numeric("float"))).toBeUndefined();
});
