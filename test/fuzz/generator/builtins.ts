// Makes calls of the integer, relational and shuffle built-ins, with arguments for which each is defined.

import { adapt, cast, expression } from "./expressions.js";
import type { Scope } from "./scope.js";
import { code, type Part } from "./tree.js";
import { INT, INTEGERS, integerLike, isUnsigned, laneSize, type Numeric, numeric } from "./types.js";

const BINARY = ["min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate"];
const SHUFFLED_LANES = [2, 4, 8, 16];

export function integerBuiltin(scope: Scope, type: Numeric, depth: number): Part {
  const { random, unit } = scope;
  const of = (each = type): Part => expression(scope, each, depth);
  const unsigned = integerLike(type, true);
  const signedVector = (): Part => of(integerLike(unit.integer(random.pick([2, 3, 4, 8])), false));
  return random.choose<Part>([
    [5, () => code`${random.pick(BINARY)}(${of()}, ${of()})`],
    [type.lanes > 1 && 0.5, () => code`${random.pick(["min", "max"])}(${of()}, ${of(numeric(type.scalar))})`],
    [1, () => clamp(scope, type, depth)],
    [1, () => code`${random.pick(["clz", "popcount"])}(${of()})`],
    [1, () => code`${isUnsigned(type) ? random.pick(["mad_sat", "mad_hi"]) : "mad_sat"}(${of()}, ${of()}, ${of()})`],
    [laneSize(type) === 4 && 1, () => multiply24(scope, type, depth)],
    [laneSize(type) > 1 && 1, () => upsample(scope, type, depth)],
    [1, () => cast(random.chance(0.5) ? code`abs(${of()})` : code`abs_diff(${of()}, ${of()})`, unsigned, type)],
    [2, () => code`convert_${type.name}_sat(${of(unit.integer(type.lanes))})`],
    [0.7, () => code`bitselect(${of()}, ${of()}, ${of()})`],
    [unit.has("vectors") && 1, () => adapt(scope, code`${random.pick(["any", "all"])}(${signedVector()})`, INT, type)],
    [2, () => choice(scope, type, depth)],
  ]);
}

/** `select` or a shuffle, which take any type. */
export function choice(scope: Scope, type: Numeric, depth: number): Part {
  const { random } = scope;
  const of = (each = type): Part => expression(scope, each, depth);
  if (!SHUFFLED_LANES.includes(type.lanes) || random.chance(0.3))
    return code`select(${of()}, ${of()}, ${of(integerLike(type, random.chance(0.5)))})`;
  const from = numeric(type.scalar, random.pick([2, 4, type.lanes]));
  const mask = of(integerLike(type, true));
  return random.chance(0.5) ? code`shuffle(${of(from)}, ${mask})` : code`shuffle2(${of(from)}, ${of(from)}, ${mask})`;
}

function clamp(scope: Scope, type: Numeric, depth: number): Part {
  const limit = scope.random.chance(0.5) ? type : numeric(type.scalar);
  const [a, b] = [expression(scope, limit, 0), expression(scope, limit, 0)];
  return code`clamp(${expression(scope, type, depth)}, min(${a}, ${b}), max(${a}, ${b}))`;
}

/** The factors fit 24 bits, and a signed result fits 32. */
function multiply24(scope: Scope, type: Numeric, depth: number): Part {
  const shifted = (bits: number): Part => code`${expression(scope, type, depth)} >> ${bits}`;
  const factors = code`${shifted(8)}, ${shifted(isUnsigned(type) ? 8 : 25)}`;
  return scope.random.chance(0.5) ? code`mul24(${factors})` : code`mad24(${factors}, ${shifted(2)})`;
}

function upsample(scope: Scope, type: Numeric, depth: number): Part {
  const high = numeric(INTEGERS[(INTEGERS as readonly string[]).indexOf(type.scalar) - 2], type.lanes);
  return code`upsample(${expression(scope, high, depth)}, ${expression(scope, integerLike(high, true), depth)})`;
}
