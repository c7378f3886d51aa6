// The high word of a product of two words, for which WGSL has no operation.

import type { Builder } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";

const HALF = 2 ** 16;

/** Both factors are `u32`. */
export function highProduct(b: Builder, x: Value, y: Value): Value {
  const [variable, fixed] = x.op === "const" ? [y, x] : [x, y];
  const quick = fixed.op === "const" && variable.op !== "const" && timesConstant(b, variable, Number(fixed.value));
  return quick || byHalves(b, x, y);
}

function byHalves(b: Builder, x: Value, y: Value): Value {
  const times = (left: Value, right: Value): Value => b.binary("mul", left, right);
  const plus = (left: Value, right: Value): Value => b.binary("add", left, right);
  const bottom = (word: Value): Value => b.binary("and", word, HALF - 1);
  const top = (word: Value): Value => b.binary("shr", word, 16);
  const [x0, x1, y0, y1] = [bottom(x), top(x), bottom(y), top(y)];
  // Each step is a 16-bit product plus at most two 16-bit terms, so none overflows.
  const first = plus(times(x1, y0), top(times(x0, y0)));
  const second = plus(times(x0, y1), bottom(first));
  return plus(plus(times(x1, y1), top(first)), top(second));
}

/**
 * Writes the constant as `whole * 2^32 + high * 2^16 + low`, with digits that may be negative and are small enough
 * for both cross products to share one word. The product's low word then tells what `x0 * low` carries into them.
 */
function timesConstant(b: Builder, x: Value, constant: number): Value | undefined {
  if (!(constant & (constant - 1)))
    return constant > 1 ? b.binary("shr", x, Math.clz32(constant) + 1) : b.constant(x.type, 0);
  if (constant < HALF) return undefined;
  for (const whole of [0, 1]) {
    for (const low of [constant % HALF, (constant % HALF) - HALF]) {
      const high = (constant - low) / HALF - whole * HALF;
      // The least and the most that the cross products and that carry can add to the high word.
      const reach = (pick: (a: number, b: number) => number): number =>
        Math.floor(((HALF - 1) * (pick(low, 0) + pick(high, 0)) + pick(low, 0)) / HALF);
      const least = reach(Math.min);
      if (reach(Math.max) - least >= HALF || Math.abs(low) >= HALF) continue;
      const times = (value: Value, factor: number): Value => b.binary("mul", value, factor % 2 ** 32);
      const x1 = b.binary("shr", x, 16);
      const biased = b.binary("add", times(x, high), (Math.max(low, 0) - least * HALF) % 2 ** 32);
      const cross = b.binary("add", times(x1, low - high * HALF), biased);
      const carried = b.binary("shr", b.binary("sub", cross, b.binary("shr", times(x, constant), 16)), 16);
      const upper = b.binary("add", b.binary("add", times(x1, high), least), times(x, whole));
      return b.binary("add", upper, carried);
    }
  }
  return undefined;
}
