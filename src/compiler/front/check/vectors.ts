// Vector literals, and the selection of a vector's lanes.

import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr } from "../tree.js";
import { elementOf, LANE_COUNTS, type NumericType, numeric } from "../types.js";
import { cast } from "./casts.js";
import { convert } from "./conversions.js";

/** The parts are values. One scalar fills every lane. */
export function vectorLiteral(type: NumericType, given: readonly Expr[], at: Token): Expr {
  const element = elementOf(type);
  if (given.length === 1 && given[0].type.kind === "numeric") {
    return cast(given[0].type.lanes === 1 ? convert(given[0], element) : given[0], { type }, at);
  }
  let count = 0;
  const parts = given.map((part) => {
    if (part.type.kind !== "numeric" || (part.type.lanes > 1 && part.type.scalar !== type.scalar)) {
      reject(part.at, `initializing ${quoted(element)} with an expression of incompatible type ${quoted(part.type)}`);
    }
    count += part.type.lanes;
    return part.type.lanes > 1 ? part : convert(part, element);
  });
  if (count !== type.lanes) {
    const amount = count < type.lanes ? "few" : "many";
    reject(at, `too ${amount} elements in vector initialization (expected ${type.lanes} elements, have ${count})`);
  }
  const values = parts.flatMap((part) => (part.kind === "constant" ? part.values : []));
  return values.length === count ? { kind: "constant", type, at, values } : { kind: "vector", type, at, parts };
}

/** Lane 3 of a vector of three can be named, by `.hi` and `.odd`. */
export function lanesNamed(type: NumericType, name: Token): number[] {
  const { text } = name;
  const half = Math.ceil(type.lanes / 2);
  const halfFrom = (first: number, step: number): number[] => Array.from({ length: half }, (_, i) => first + i * step);
  if (text === "lo" || text === "hi") return halfFrom(text === "lo" ? 0 : half, 1);
  if (text === "even" || text === "odd") return halfFrom(text === "even" ? 0 : 1, 2);
  let lanes: number[];
  if (/^[sS][\da-fA-F]+$/.test(text)) lanes = Array.from(text.slice(1), (digit) => Number.parseInt(digit, 16));
  else if (/^([xyzw]+|[rgba]+)$/.test(text)) lanes = Array.from(text, (letter) => "xyzwrgba".indexOf(letter) % 4);
  else return reject(name, `illegal vector component name '${text}'`);
  if (lanes.some((lane) => lane >= type.lanes)) reject(name, `vector component access exceeds type ${quoted(type)}`);
  if (!LANE_COUNTS.includes(lanes.length)) {
    reject(name, `vector component access has invalid length ${lanes.length}; the lengths are 1, 2, 3, 4, 8 and 16`);
  }
  return lanes;
}

export function selectLanes(vector: Expr, lanes: readonly number[], at: Token): Expr {
  const type = numeric((vector.type as NumericType).scalar, lanes.length);
  const constant = vector.kind === "object" ? vector.object.constant : vector.kind === "constant" && vector;
  if (constant)
    return { ...constant, type, at, values: lanes.map((lane) => constant.values[lane] ?? constant.values[0]) };
  if (vector.kind !== "swizzle") return { kind: "swizzle", type, at, place: vector.place, vector, lanes };
  return { ...vector, type, lanes: lanes.map((lane) => vector.lanes[lane] ?? Number.POSITIVE_INFINITY) };
}
