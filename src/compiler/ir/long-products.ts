// The high half of a product of 64-bit integers, written out so that constant factors fold into it.

import type { Builder } from "./builder.js";
import type { Value } from "./nodes.js";
import { withKind } from "./types.js";

/** Both factors have `u64` lanes. */
export function highLongProduct(b: Builder, x: Value, y: Value): Value {
  const bottom = (value: Value): Value => b.convert(b.convert(value, withKind(x.type, "u32")), x.type);
  const top = (value: Value): Value => b.binary("shr", value, 32);
  const plus = (left: Value, right: Value): Value => b.binary("add", left, right);
  const [x0, x1, y0, y1] = [bottom(x), top(x), bottom(y), top(y)];
  const first = plus(b.binary("mul", x1, y0), top(b.binary("mul", x0, y0)));
  const second = plus(b.binary("mul", x0, y1), bottom(first));
  return plus(plus(b.binary("mul", x1, y1), top(first)), top(second));
}
