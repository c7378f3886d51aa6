// Makes expressions with no side effects and exactly the type asked for. Signed overflow and division by zero are
// ruled out by construction. A float is always a small integer, and a double's NaN is replaced before it is seen.

import { times } from "../random.js";
import { choice, integerBuiltin } from "./builtins.js";
import { callHelper } from "./helpers.js";
import { laterBuiltin } from "./later-builtins.js";
import { anyShape, index, isNumeric, pointerTo, search, swizzle } from "./places.js";
import { fromReals } from "./reals.js";
import { pointerType, type Scope } from "./scope.js";
import { code, commas, type Part, type Tree } from "./tree.js";
import {
  INT,
  integerLike,
  isInteger,
  isUnsigned,
  LANES,
  laneSize,
  type Named,
  type Numeric,
  numeric,
  sizeOf,
  type Type,
} from "./types.js";

const DOUBLES = ["0.0", "-0.0", "1.0", "-1.5", "0.1", "3.0", "1e300", "-1e-300", "0x1p-1074", "0x1p52", "4294967296.5"];
export const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];

function literal({ random }: Scope, type: Numeric): string {
  if (type.scalar === "float") return `(${random.between(-128, 127)}.0f)`;
  if (type.scalar === "double") return `(${random.chance(0.6) ? random.pick(DOUBLES) : `${random.word()}.25e-4`})`;
  const bits = 8 * laneSize(type);
  const value = random.choose([
    [4, () => BigInt(random.between(-2, 9))],
    [3, () => (1n << BigInt(random.pick([bits - 1, bits / 2, random.below(bits)]))) - BigInt(random.below(2))],
    [3, () => (BigInt(random.word()) << 32n) | BigInt(random.word())],
  ]);
  const hex = BigInt.asUintN(bits, value).toString(16);
  if (type.scalar === "int" && value > -9n && value < 9n) return value < 0n ? `(${value})` : `${value}`;
  return isUnsigned(type) && bits >= 32 ? `0x${hex}${bits > 32 ? "ul" : "u"}` : `((${type.scalar})0x${hex})`;
}

function constant(scope: Scope, type: Numeric): Part {
  if (type.lanes === 1) return literal(scope, type);
  const lanes = times(type.lanes > 4 || scope.random.chance(0.4) ? 1 : type.lanes, () => literal(scope, type));
  return code`((${type.name})(${commas(lanes)}))`;
}

/** Converts lane by lane. Integers wrap. */
export function cast(value: Part, from: Numeric, to: Numeric): Part {
  if (from.scalar === to.scalar) return value;
  if (to.scalar === "float" && from.scalar !== "char") {
    const small = numeric("char", to.lanes);
    return cast(cast(value, from, small), small, to);
  }
  if (!isInteger(from) && isInteger(to)) return code`convert_${to.name}_sat(${value})`;
  return to.lanes === 1 ? code`((${to.name})${value})` : code`convert_${to.name}(${value})`;
}

/** Drivers differ in a NaN's bits, and in what it converts to. */
function withoutNaN({ unit }: Scope, value: Part, { name }: Numeric): Part {
  const tame = unit.define(
    `tame_${name}`,
    (tame) => `${name} ${tame}(${name} x) { return x == x ? x : (${name})(0.5); }`,
  );
  return code`${tame}(${value})`;
}

export function adapt(scope: Scope, given: Part, from: Numeric, to: Numeric): Part {
  const value = from.scalar === "double" && to.scalar !== "double" ? withoutNaN(scope, given, from) : given;
  if (from.lanes === 1 && to.lanes > 1) return code`((${to.name})(${cast(value, from, numeric(to.scalar))}))`;
  const resized = numeric(from.scalar, to.lanes);
  if (from.lanes === to.lanes) return cast(value, resized, to);
  if (from.lanes > to.lanes) return cast(code`(${value})${swizzle(scope, from.lanes, to.lanes)}`, resized, to);
  return cast(code`(${value}).s${times(to.lanes, () => scope.random.below(from.lanes)).join("")}`, resized, to);
}

export function expression(scope: Scope, type: Numeric, depth: number): Tree {
  const made = depth <= 0 || scope.random.chance(0.15) ? leaf(scope, type, depth) : compound(scope, type, depth - 1);
  return { parts: [made], role: type.name, simplest: type.name === "int" ? "1" : `((${type.name})(1))` };
}

/** A value of a number or a record. */
export function value(scope: Scope, type: Named, depth: number): Part {
  if (type.kind === "numeric") return expression(scope, type, depth);
  const existing = (): Part | undefined =>
    search(scope, scope.places, depth, (place) => place.type === type && [place.text]);
  const fresh = (): Part => code`((${type.name})${initialiser(scope, type, false)})`;
  return scope.random.choose<Part>([
    [5, existing],
    [1, fresh],
    [1, () => code`(${condition(scope, 1)} ? ${existing() ?? fresh()} : ${existing() ?? fresh()})`],
  ]);
}

/** Leaves out some elements, which become zero. */
export function initialiser(scope: Scope, type: Type, constantsOnly: boolean): Part {
  const { random } = scope;
  if (type.kind === "numeric")
    return constantsOnly || random.chance(0.3) ? constant(scope, type) : expression(scope, type, 0);
  const members = type.kind === "array" ? times(type.length, () => type.element) : type.fields;
  const count = type.kind === "union" ? 1 : random.chance(0.25) ? random.between(1, members.length) : members.length;
  const designated = type.kind !== "union" && random.chance(0.15);
  const items = times(count, (i) => {
    const at = designated ? members.length - 1 - i : i;
    return [
      designated ? (type.kind === "array" ? `[${at}] = ` : `.f${at} = `) : "",
      initialiser(scope, members[at], constantsOnly),
    ];
  });
  return code`{ ${commas(items)} }`;
}

/** A scalar that is about as often true as false. */
export function condition(scope: Scope, depth: number): Tree {
  const { random, unit } = scope;
  const operand = (type: Numeric): Part => expression(scope, type, Math.min(depth, 1));
  const type = unit.numeric(1);
  const made = random.choose<Part>([
    [3, () => code`(${operand(type)} ${random.pick(COMPARISONS)} ${operand(isInteger(type) ? unit.integer() : type)})`],
    [3, () => code`((${operand(unit.integer())} & ${random.pick([1, 2, 3, 4, 6])}) ${random.pick(["==", "!="])} 0)`],
    [
      depth > 0 && 1.5,
      () => code`(${condition(scope, depth - 1)} ${random.pick(["&&", "||"])} ${condition(scope, depth - 1)})`,
    ],
    [0.5, () => code`(!${operand(unit.integer())})`],
    [unit.has("pointers") && depth > 0 && 0.6, () => comparePointers(scope, depth)],
  ]);
  return { parts: [made], role: "int", simplest: "1" };
}

function comparePointers(scope: Scope, depth: number): Part | undefined {
  const shape = anyShape(scope, false);
  const [first, second] = shape ? times(2, () => pointerTo(scope, shape, depth)) : [];
  if (!shape || first === undefined || second === undefined) return undefined;
  const inside = (): Part => code`(${first} + ${index(scope, shape.length, depth)})`;
  return scope.random.choose<Part>([
    [2, () => code`(${first} ${scope.random.pick(["==", "!="])} ${second})`],
    [1, () => code`(${inside()} ${scope.random.pick(COMPARISONS)} ${inside()})`],
    [1, () => code`((int)(${inside()} - ${inside()}))`],
    [shape.space === "global" && 1, () => code`(!(${condition(scope, 0)} ? ${first} : (${pointerType(shape)})0))`],
  ]);
}

function leaf(scope: Scope, type: Numeric, depth: number): Part {
  if (scope.random.chance(0.15)) return constant(scope, type);
  const read = (exact: boolean): { text: Part; type: Numeric } | undefined =>
    search(
      scope,
      scope.places,
      depth < 0 ? 0 : Math.max(depth, Number(scope.random.chance(0.5))),
      (place) => isNumeric(place) && (!exact || place.type.name === type.name) && place,
    );
  const place = (scope.random.chance(0.6) && read(true)) || read(false);
  return place ? adapt(scope, place.text, place.type, type) : constant(scope, type);
}

function compound(scope: Scope, type: Numeric, depth: number): Part {
  const { random, unit } = scope;
  const of = (each = type): Part => expression(scope, each, depth);
  const converted = (from: Numeric): Part => adapt(scope, of(from), from, type);
  const mask = integerLike(type, false);
  return random.choose<Part>([
    [12, () => (isInteger(type) ? integerOperation(scope, type, depth) : floatOperation(scope, type, depth))],
    [2, () => converted(random.chance(0.7) ? unit.numeric(type.lanes) : unit.numeric())],
    [1.5, () => code`((${type.name})(${condition(scope, depth)} ? ${of()} : ${of()}))`],
    [type.lanes > 1 && 1, () => code`(${of(mask)} ? ${of()} : ${of()})`],
    [type.lanes > 1 && 2, () => construct(scope, type, depth)],
    [type.lanes > 1 && 1, () => vectorLoad(scope, type, depth)],
    [type.scalar !== "float" && type.lanes !== 3 && 1, () => reinterpret(scope, type, depth)],
    [unit.has("helpers") && 0.8, () => callHelper(scope, type, true)],
  ]);
}

function construct(scope: Scope, type: Numeric, depth: number): Part {
  const pieces: Part[] = [];
  for (let left = type.lanes; left > 0; ) {
    const fitting = LANES.filter((count) => count <= left && count < type.lanes);
    const lanes = Math.max(scope.random.pick(fitting), scope.random.pick(fitting));
    pieces.push(expression(scope, numeric(type.scalar, lanes), depth - 1));
    left -= lanes;
  }
  return code`((${type.name})(${commas(pieces)}))`;
}

function vectorLoad(scope: Scope, type: Numeric, depth: number): Part | undefined {
  const space = scope.random.pick(scope.places)?.space ?? "private";
  const offset = scope.random.below(2);
  const shape = { element: numeric(type.scalar), length: type.lanes * (offset + 1), space, writable: false };
  const pointer = pointerTo(scope, shape, depth);
  return pointer === undefined ? undefined : code`vload${type.lanes}(${offset}, ${pointer})`;
}

function reinterpret(scope: Scope, type: Numeric, depth: number): Part | undefined {
  const from = scope.unit.view(sizeOf(type));
  const lanes = sizeOf(type) / laneSize(from);
  if (lanes > (scope.unit.has("vectors") ? 8 : 1)) return undefined;
  return code`as_${type.name}(${expression(scope, numeric(from.scalar, lanes), depth)})`;
}

/** Even and not zero, so never -1 either. */
export function divisor(scope: Scope, type: Numeric, depth: number): Part {
  const { name } = type;
  if (scope.random.chance(0.4)) return `((${name})(${scope.random.pick([2, 3, 4, 7, 10, 16, 100, -3, -8])}))`;
  const any = expression(scope, type, depth);
  return isUnsigned(type) ? code`(${any} | (${name})(1))` : code`((${any} | (${name})(2)) & (${name})(-2))`;
}

function integerOperation(scope: Scope, type: Numeric, depth: number): Part {
  const { random, unit } = scope;
  const { name, lanes } = type;
  const of = (each = type): Part => expression(scope, each, depth);
  const unsigned = integerLike(type, true);
  const exact = (part: Part): Part => (lanes === 1 ? code`((${name})(${part}))` : code`(${part})`);
  /** The other operand: any integer for a scalar, so that C's conversions apply, and sometimes a scalar for a vector. */
  const partner = (): Numeric => (lanes === 1 ? unit.integer() : random.chance(0.25) ? numeric(type.scalar) : type);
  /** Computes in a type that wraps. Scalars narrower than `int` would be promoted to it. */
  const wrapping = lanes === 1 && laneSize(type) < 4 ? numeric("uint") : unsigned;
  const wrapped = (operator: string, left: Part, right: Part): Part =>
    cast(code`(${cast(left, type, wrapping)} ${operator} ${cast(right, type, wrapping)})`, wrapping, type);
  const small = (): Part => of(numeric(random.pick(["char", "uchar", "short"])));
  const halved = (): Part => code`(${of()} >> 1)`;
  const count = (): Part =>
    random.chance(0.5) ? random.below(8 * laneSize(type)) : of(lanes === 1 ? unit.integer() : type);
  return random.choose<Part>([
    [5, () => wrapped(random.pick(["+", "+", "-", "*"]), of(), of())],
    [1, () => wrapped("<<", of(), of())],
    [isUnsigned(type) && laneSize(type) >= 4 && 1, () => exact(code`${of()} << ${count()}`)],
    [2, () => exact(code`${of()} >> ${count()}`)],
    [3, () => exact(code`${of()} ${random.pick(["&", "|", "^", "^"])} ${of(partner())}`)],
    [1, () => exact(code`${halved()} ${random.pick(["+", "-"])} ${halved()}`)],
    [lanes === 1 && 1, () => exact(code`${small()} ${random.pick(["+", "-", "*"])} ${small()}`)],
    [
      laneSize(type) < 8 ? 2 : lanes === 1 && 0.6,
      () => exact(code`${of()} ${random.pick(["/", "%"])} ${divisor(scope, type, depth)}`),
    ],
    [1, () => exact(random.chance(0.5) ? code`~${of()}` : code`-${halved()}`)],
    [lanes === 1 && 1.5, () => cast(condition(scope, depth), INT, type)],
    [lanes > 1 && 1.5, () => compareVectors(scope, type, depth)],
    [unit.has("builtins") && 8, () => integerBuiltin(scope, type, depth)],
    [unit.has("later") && lanes === 1 && 3, () => laterBuiltin(scope, type, Math.min(depth, 1))],
    [unit.has("reals") && lanes <= 8 && 10, () => fromReals(scope, type, Math.min(depth, 1))],
  ]);
}

function compareVectors(scope: Scope, type: Numeric, depth: number): Part {
  const from = scope.unit.numeric(type.lanes);
  const operator = scope.random.pick(isInteger(from) ? [...COMPARISONS, "&&", "||"] : COMPARISONS);
  return cast(
    code`(${expression(scope, from, depth)} ${operator} ${expression(scope, from, depth)})`,
    integerLike(from, false),
    type,
  );
}

function floatOperation(scope: Scope, type: Numeric, depth: number): Part {
  const { random } = scope;
  const { name } = type;
  const of = (): Part => expression(scope, type, depth - 1);
  if (scope.unit.has("builtins") && random.chance(0.2)) return choice(scope, type, depth - 1);
  if (type.scalar === "float") {
    const exact = random.chance(0.5)
      ? code`${of()} * ${of()} * 0.015625f`
      : code`${of()} ${random.pick(["+", "-"])} ${of()}`;
    return code`convert_${name}(convert_${numeric("char", type.lanes).name}_sat(${exact}))`;
  }
  if (type.lanes > 4) return withoutNaN(scope, code`-${of()}`, type);
  const result = random.choose<Part>([
    [6, () => code`${of()} ${random.pick(["+", "-", "*", "/"])} ${of()}`],
    [1, () => code`${random.pick(["sqrt", "fabs", "floor", "trunc", "rint", "-"])}(${of()})`],
    [0.5, () => code`fma(${of()}, ${of()}, ${of()})`],
  ]);
  return withoutNaN(scope, result, type);
}
