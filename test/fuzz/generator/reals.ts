// Makes floating-point code on values of any size, from the operations whose results OpenCL specifies exactly. Such a
// value is made from integers and ends as one, so the rest of the program never holds it. After each step, what devices
// may differ in is removed: a NaN's bits, the sign of a zero, and a `float` near enough to zero to be flushed.

import { times } from "../random.js";
import { COMPARISONS, cast, expression } from "./expressions.js";
import { index, search } from "./places.js";
import type { Scope } from "./scope.js";
import { code, commas, type Part, type Tree } from "./tree.js";
import { integerLike, isPunnable, type Numeric, numeric, sizeOf } from "./types.js";

/** Functions by their number of arguments. Their results are `half` values whenever their arguments are. */
const SELECTING = [
  ["floor", "ceil", "trunc", "rint", "round", "fabs", "sign", "-"],
  ["fmin", "fmax", "maxmag", "minmag", "step", "fmod", "remainder", "fdim"],
];
const PREDICATES = [
  ["isnan", "isinf", "isfinite", "isnormal", "signbit"],
  ["isequal", "isnotequal", "isgreater", "isgreaterequal", "isless", "islessequal", "islessgreater", "isunordered"],
];
const ROUNDINGS = ["", "_rte", "_rtz", "_rtp", "_rtn"];
const LITERALS = ["0.0f", "1.0f", "-1.0f", "0.5f", "-2.5f", "3.0f", "0.1f", "0x1p23f", "0x1p31f", "65519.0f"];
const EXTREMES = ["FLT_MAX", "0x1p-125f", "0x1p-24f", "-0x1p63f", "INFINITY", "-INFINITY", "NAN"];

/** Masks for a format's bits. Magnitudes below `least` count as zero. */
const FORMATS = {
  float: { magnitude: "0x7fffffffu", least: "0x1000000u", infinity: "0x7f800000u", nan: "0x7fc00000u" },
  double: { magnitude: "0x7ffffffffffffffful", least: "1ul", infinity: "(0x7fful << 52)", nan: "(0xffful << 51)" },
};

const rounding = ({ random }: Scope): string => random.pick(ROUNDINGS);
const width = ({ lanes }: Numeric): string => (lanes > 1 ? `${lanes}` : "");

function anyFormat({ unit, random }: Scope, lanes: number): Numeric {
  return numeric(unit.has("double") && lanes <= 3 && random.chance(0.6) ? "double" : "float", lanes);
}

/** An integer that depends on floating-point code. */
export function fromReals(scope: Scope, type: Numeric, depth: number): Part {
  const { random } = scope;
  const format = anyFormat(scope, type.lanes);
  const of = (): Part => real(scope, format, depth);
  const test = (): Part => (random.chance(0.5) ? call(scope, PREDICATES, of) : compare(scope, of));
  const exponent = (): Part =>
    code`ilogb(clamp(fabs(${of()}), (${format.scalar})0x1p-100f, (${format.scalar})FLT_MAX))`;
  return random.choose<Part>([
    [5, () => bitsOf(format, of(), type)],
    [3, () => code`convert_${type.name}_sat${rounding(scope)}(${withoutNaN(format, of())})`],
    [2, () => code`convert_${type.name}(${test()})`],
    [0.5, () => code`convert_${type.name}(${exponent()})`],
    [scope.unit.has("half") && 4, () => fromHalves(scope, type, depth)],
  ]);
}

/** Every bit of a value has a say in an integer of any width. */
function bitsOf(format: Numeric, value: Part, type: Numeric): Part {
  const bits = integerLike(format, true);
  return cast(
    code`(as_${bits.name}(${value}) % ${format.scalar === "float" ? "0xfff1u" : "0xfffffffbul"})`,
    bits,
    type,
  );
}

const withoutNaN = ({ name }: Numeric, value: Part): Part => code`fmax(${value}, (${name})(-INFINITY))`;

function call({ random }: Scope, names: readonly (readonly string[])[], argument: () => Part): Part {
  const count = random.between(1, names.length);
  return code`${random.pick(names[count - 1])}(${commas(times(count, argument))})`;
}

const compare = ({ random }: Scope, of: () => Part): Part => code`(${of()} ${random.pick(COMPARISONS)} ${of()})`;

function settled({ unit }: Scope, type: Numeric, value: Part): Part {
  const { magnitude, least, infinity, nan } = FORMATS[type.scalar as keyof typeof FORMATS];
  const bits = integerLike(type, true).name;
  const settle = unit.define(
    `settle_${type.name}`,
    (name) => `${type.name} ${name}(${type.name} x) {
${bits} size = as_${bits}(x) & ${magnitude};
return as_${type.name}(size > ${infinity} ? (${bits})(${nan}) : size < ${least} ? (${bits})(0) : as_${bits}(x));\n}`,
  );
  return code`${settle}(${value})`;
}

function real(scope: Scope, type: Numeric, depth: number): Tree {
  const made = depth < 0 || scope.random.chance(0.15) ? realLeaf(scope, type) : realOperation(scope, type, depth - 1);
  return { parts: [settled(scope, type, made)], role: `real ${type.name}`, simplest: `((${type.name})(1))` };
}

function realLeaf(scope: Scope, type: Numeric): Part {
  const { random, unit } = scope;
  const converted = (): Part =>
    code`convert_${type.name}${rounding(scope)}(${expression(scope, unit.integer(type.lanes), 0)})`;
  return random.choose<Part>([
    [2, () => code`as_${type.name}(${expression(scope, integerLike(type, true), 0)})`],
    [4, () => code`${converted()} * ${random.pick(["1.0f", "0.25f", "0x1p-7f", "0x1p-20f", "0x1p-31f"])}`],
    [2, () => `(${type.name})(${random.pick(random.chance(0.7) ? LITERALS : EXTREMES)})`],
    [unit.has("half") && type.scalar === "float" && 3, () => loadHalves(scope, type)],
  ]);
}

function realOperation(scope: Scope, type: Numeric, depth: number): Part {
  const { random, unit } = scope;
  const of = (): Part => real(scope, type, depth);
  const isDouble = type.scalar === "double";
  const power = (): Part => code`convert_int${width(type)}(${expression(scope, numeric("char", type.lanes), 0)})`;
  const other = anyFormat(scope, type.lanes);
  return random.choose<Part>([
    [4, () => code`${of()} ${random.pick(isDouble ? ["+", "-", "*", "/"] : ["+", "-", "*"])} ${of()}`],
    [5, () => call(scope, SELECTING, of)],
    [2, () => call(scope, [isDouble ? ["logb", "sqrt"] : ["logb"], ["copysign", "nextafter"], ["fma"]], of)],
    [1, () => code`ldexp(${of()}, ${power()})`],
    [1, () => splitting(scope, type, of())],
    [1, () => code`(${compare(scope, of)} ? ${of()} : ${of()})`],
    [1.5, () => algebra(scope, type, of(), of())],
    [
      other.scalar !== type.scalar && 2,
      () => code`convert_${type.name}${rounding(scope)}(${real(scope, other, depth)})`,
    ],
    [unit.has("half") && !isDouble && 2, () => code`convert_${type.name}(${half(scope, type, depth + 1)})`],
  ]);
}

/** One of the two results of a function that gives its second through a pointer. */
function splitting({ random, unit }: Scope, type: Numeric, value: Part): Part {
  const [name, result] = [random.pick(["fract", "modf", "frexp"]), random.pick(["first", "second"])];
  const helper = unit.define(
    `${result}_of_${name}_${type.name}`,
    (helper) => `${type.name} ${helper}(${type.name} x) {
${name === "frexp" ? `int${width(type)}` : type.name} second;\n${type.name} first = ${name}(x, &second);
return convert_${type.name}(${result});\n}`,
  );
  return code`${helper}(${value})`;
}

/** Forms that a compiler could simplify if floats were real numbers. None has a product to contract into a sum. */
function algebra({ random }: Scope, { name }: Numeric, a: Part, b: Part): Part {
  const [zero, one] = [`(${name})(0)`, `(${name})(1)`];
  return random.pick([
    code`(${a} + ${one}) - ${one}`,
    code`${a} - ${a}`,
    code`${a} * ${zero}`,
    code`(${a} > ${b} ? ${b} : ${a})`,
    code`(${a} <= ${b} ? ${b} : ${a})`,
    code`(${a} != ${a} ? ${b} : ${one})`,
    code`(!(${a} < ${b}) ? ${zero} : ${one})`,
  ]);
}

/**
 * A `half` value with the lanes of `type`. The native drivers cannot compute in `half`, so for them it is a `float`
 * that is rounded after each step, which gives the same results.
 */
function half(scope: Scope, type: Numeric, depth: number): Part {
  const { random, unit } = scope;
  const n = width(type);
  const round = unit.define(
    `half${n}_of`,
    (
      name,
    ) => `#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define ${name} convert_half${n}\n#else
float${n} ${name}(float${n} x) {\nushort bits[16];\nvstore_half${n}(x, 0, (half*)bits);\nreturn vload_half${n}(0, (half*)bits);\n}\n#endif`,
  );
  const of = (): Part => half(scope, type, depth - 1);
  const made = random.choose<Part>([
    [1, () => real(scope, type, -1)],
    [depth >= 0 && 3, () => code`${of()} ${random.pick(["+", "-", "*"])} ${of()}`],
    [depth >= 0 && 2, () => call(scope, SELECTING, of)],
  ]);
  return code`${round}(${made})`;
}

function fromHalves(scope: Scope, type: Numeric, depth: number): Part {
  const format = numeric("float", type.lanes);
  const of = (): Part => half(scope, format, depth);
  return scope.random.choose<Part>([
    [3, () => bitsOf(format, settled(scope, format, code`convert_${format.name}(${of()})`), type)],
    [1, () => code`convert_${type.name}(${compare(scope, of)})`],
  ]);
}

/** `vload_half` or `vstore_half` in one of its forms, and its last two arguments, for some bytes that may be halves. */
function halfAccess(scope: Scope, type: Numeric, writable: boolean): { form: string; where: Part } | undefined {
  const aligned = type.lanes > 1 && scope.random.chance(0.4);
  const step = aligned ? sizeOf(numeric("short", type.lanes)) : 2 * type.lanes;
  return search(scope, scope.places, 0, (place) => {
    const count = Math.floor(sizeOf(place.type) / step);
    if (count === 0 || place.align < (aligned ? step : 2) || !isPunnable(place.type)) return undefined;
    if (writable && !place.writable) return undefined;
    const pointer = code`(${place.space} ${writable ? "" : "const "}half*)${place.type.kind === "array" ? "" : "&"}${place.text}`;
    return { form: `${aligned ? "a" : ""}_half${width(type)}`, where: code`${index(scope, count, 1)}, ${pointer}` };
  });
}

function loadHalves(scope: Scope, type: Numeric): Part | undefined {
  const access = halfAccess(scope, type, false);
  return access && code`vload${access.form}(${access.where})`;
}

export function storeHalves(scope: Scope): Part | undefined {
  const type = anyFormat(scope, scope.unit.numeric().lanes);
  const access = halfAccess(scope, type, true);
  if (!access) return undefined;
  return code`vstore${access.form}${rounding(scope)}(${withoutNaN(type, real(scope, type, 0))}, ${access.where});`;
}
