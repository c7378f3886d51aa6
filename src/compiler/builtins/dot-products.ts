// The functions of cl_khr_integer_dot_product.

import type { Value } from "../ir/nodes.js";
import { isSigned, type Type, typeOf, U32, withKind } from "../ir/types.js";
import type { Expander, Expanders, Site } from "./site.js";

const SIGN_BITS = 0x80808080;

/** The dot product of two vectors of four bytes, each signed or not. */
export function dotOfBytes({ b, type, target }: Site, x: Value, y: Value): Value {
  if (!target.capabilities.packedDot) {
    const [wideX, wideY] = [x, y].map((factor) => b.convert(factor, withKind(factor.type, type.kind)));
    return b.lanes(b.binary("mul", wideX, wideY)).reduce((sum, product) => b.binary("add", sum, product));
  }
  const [first, second] = (isSigned(x.type) ? [x, y] : [y, x]).map((factor) => b.bitcast(factor, U32));
  const dotWith = (word: Value): Value =>
    b.intrinsic(isSigned(type) ? "dot4I8Packed" : "dot4U8Packed", [first, word], type);
  if (x.type === y.type) return dotWith(second);
  // The top bit of an unsigned byte is worth 128, and WGSL takes it for -128.
  return b.binary("sub", dotWith(b.binary("and", second, ~SIGN_BITS)), dotWith(b.binary("and", second, SIGN_BITS)));
}

const accumulate: Expander = (site, x, y, sum) => site.call("add_sat", [dotOfBytes(site, x, y), sum]);

function* packedForms(): Generator<[string, Expander]> {
  for (const signs of ["uu", "ss", "us", "su"]) {
    const [left, right] = [...signs].map((sign): Type => typeOf(sign === "u" ? "u8" : "i8", 4));
    const unpacking =
      (expander: Expander): Expander =>
      (site, x, y, ...rest) =>
        expander(site, site.b.bitcast(x, left), site.b.bitcast(y, right), ...rest);
    const suffix = `4x8packed_${signs}_${signs === "uu" ? "uint" : "int"}`;
    yield [`dot_${suffix}`, unpacking(dotOfBytes)];
    yield [`dot_acc_sat_${suffix}`, unpacking(accumulate)];
  }
}

export const DOT_PRODUCTS: Expanders = { dot_acc_sat: accumulate, ...Object.fromEntries(packedForms()) };
