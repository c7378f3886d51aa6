// `convert_type` with saturation and rounding modes, and `as_type`.

import { constant } from "../ir/builder.js";
import type { Value } from "../ir/nodes.js";
import { I32, isFloat, isSigned, laneBits, laneBytes, type Type, typeOf, unsignedOf, withKind } from "../ir/types.js";
import { libraryFunction } from "./library.js";
import { overLanes } from "./library-calls.js";
import { fractionBits, isNan } from "./relational.js";
import { rangeOf, type Site } from "./site.js";

/** In the order in which the library numbers them. */
const MODES = ["_rte", "_rtz", "_rtp", "_rtn"];
const ROUNDERS: Record<string, string | undefined> = { _rte: "rint", _rtp: "ceil", _rtn: "floor" };

/** Converts an integer to the site's type, or to the nearest end of that type's range. */
export function saturate({ b, type, call }: Site, x: Value): Value {
  const [least, greatest] = rangeOf(type);
  const [lowest, highest] = rangeOf(x.type);
  const raised = lowest < least ? call("max", [x, b.constant(x.type, least)]) : x;
  return b.convert(highest > greatest ? call("min", [raised, b.constant(x.type, greatest)]) : raised, type);
}

function saturateFloat({ b, type, call }: Site, x: Value): Value {
  const [least, greatest] = rangeOf(type);
  let result: Value;
  if (laneBits(type) <= fractionBits(x.type)) {
    result = b.convert(call("clamp", [x, b.constant(x.type, least), b.constant(x.type, greatest)]), type);
  } else {
    // The greatest integer is no float of this type, so the ends are chosen after converting.
    const below = b.select(b.compare("gt", x, least), b.convert(x, type), least);
    result = b.select(b.compare("ge", x, greatest + 1n), b.constant(type, greatest), below);
  }
  // NaN has become the least value.
  return isSigned(type) ? b.select(isNan(b, x), b.constant(type, 0), result) : result;
}

/** Converts any number to a floating-point type. `mode` is a suffix such as `_rtz`, or empty for the default. */
export function roundToFloat(site: Site, x: Value, type: Type, mode: string): Value {
  const { b } = site;
  const exact = isFloat(x.type) ? laneBytes(x.type) <= laneBytes(type) : laneBits(x.type) <= fractionBits(type);
  if (exact || MODES.indexOf(mode) <= 0) return b.convert(x, type);
  let source = x;
  // Rounding twice in one direction is the same as rounding once.
  if (!isFloat(x.type) && type.kind === "f16") source = roundToFloat(site, x, withKind(type, "f32"), mode);
  else if (!isFloat(x.type)) source = b.convert(x, withKind(type, x.type.kind === "u64" ? "u64" : "i64"));
  const helper = libraryFunction(`__${source.type.kind}_to_${type.kind}`);
  const operand = source.type.kind === "f64" ? b.bitcast(source, unsignedOf(source.type)) : source;
  return b.bitcast(overLanes(site, helper, [operand, constant(I32, MODES.indexOf(mode))]), type);
}

export function expandConvert(site: Site, x: Value): Value {
  const { b, type, name } = site;
  const [, saturated, mode = ""] = /(_sat)?(_rt.)?$/.exec(name) as RegExpExecArray;
  if (isFloat(type)) return roundToFloat(site, x, type, mode);
  if (!isFloat(x.type)) return saturated ? saturate(site, x) : b.convert(x, type);
  const real = x.type.kind === "f16" ? b.convert(x, withKind(x.type, "f32")) : x;
  const rounder = ROUNDERS[mode];
  const whole = rounder ? site.call(rounder, [real]) : real;
  return saturated ? saturateFloat(site, whole) : b.convert(whole, type);
}

/** A vector of three has the size of one of four, and its fourth lane may be anything. */
export function expandReinterpret({ b, type }: Site, x: Value): Value {
  if (x.type.lanes === type.lanes) return b.bitcast(x, type);
  const padded = x.type.lanes === 3 ? b.construct([...b.lanes(x), b.constant(typeOf(x.type.kind), 0)]) : x;
  if (type.lanes !== 3) return b.bitcast(padded, type);
  return b.construct(b.lanes(b.bitcast(padded, typeOf(type.kind, 4))).slice(0, 3));
}
