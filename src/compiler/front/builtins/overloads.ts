// Chooses among a built-in's overloads. Where clang picks one, so does this. Where clang calls a mix of scalar types
// ambiguous, as in `min(int, uint)` or `pow(float, int)`, this picks the one that changes the arguments least.

import { integerKind, isFloat, isSigned, laneBytes, type Type, typeOf, unsignedOf } from "../../ir/types.js";
import {
  C_VOID,
  type CType,
  EVENT,
  INT,
  isIntegral,
  type NumericType,
  numeric,
  numericNamed,
  numericOf,
  pointer,
  SAMPLER,
} from "../types.js";
import type { Family } from "./catalog.js";

export interface Overload {
  readonly params: CType[];
  readonly result: CType;
}

const NO_MATCH = Number.POSITIVE_INFINITY;
const SPLAT_COST = 10_000;
const POINTER_CAST_COST = 100_000;
const FIRST_ARGUMENT_WEIGHT = 30;
const HALF = numeric("half");
const USHORT = numeric("ushort");
const OPAQUE: Record<string, CType> = { void: C_VOID, sampler_t: SAMPLER, event_t: EVENT };

/** The type that a word of a shape stands for. */
export function instantiate(word: string, generic: NumericType): CType {
  const { lanes, ir } = generic;
  const integer = (bytes: number, signed: boolean): NumericType =>
    numericOf(typeOf(integerKind(bytes, signed), Number(word.slice(1)) || lanes));
  switch (word[0]) {
    case "T":
      return generic;
    case "S":
      return numeric(generic.scalar, Number(word.slice(1)) || 1);
    case "U":
    case "I":
      return integer(laneBytes(ir), word[0] === "I");
    case "R":
      return lanes === 1 ? INT : integer(laneBytes(ir), true);
    case "W":
      return integer(2 * laneBytes(ir), isSigned(ir));
    default:
      return word === "intn" ? numeric("int", lanes) : (numericNamed(word) ?? OPAQUE[word]);
  }
}

/** The parameter's type for this argument, if its kind, address space and access allow the argument at all. */
function parameterFor(text: string, generic: NumericType, arg: CType): CType | undefined {
  if (text.includes("image")) {
    if (arg.kind !== "image" || !text.endsWith(arg.name)) return undefined;
    return text === arg.name || text.startsWith(arg.access) || arg.access === "read_write" ? arg : undefined;
  }
  if (!text.endsWith("*")) return instantiate(text, generic);
  if (arg.kind !== "pointer") return undefined;
  const readOnly = text.startsWith("const");
  if (!readOnly && (arg.const || arg.space === "constant")) return undefined;
  if (/global|local/.test(text) && !text.includes(arg.space)) return undefined;
  const target = instantiate(text.slice(text.lastIndexOf(" ") + 1, -1), generic);
  return pointer(target, arg.space, { const: readOnly, volatile: arg.volatile || text.startsWith("volatile") });
}

/** In rising order: promotions, other widenings, a change of sign, integer to float, and what loses information. */
function scalarCost(from: Type, to: Type): number {
  if (from.kind === to.kind) return 0;
  const growth = laneBytes(to) - laneBytes(from);
  if (isFloat(to) && !isFloat(from)) return to.kind === "f32" ? 5 : 5.1;
  if (isFloat(from) && !isFloat(to)) return 200;
  if (growth < 0) return laneBytes(from) === 8 ? 90 : 20;
  if (isFloat(to)) return 1 + growth / 100;
  if (isSigned(from) && !isSigned(to)) return 4 + growth / 100;
  if (growth === 0) return 4.5;
  return to.kind === "i32" ? 1 : 2 + growth / 100;
}

function conversionCost(arg: CType, param: CType): number {
  if (arg === param) return 0;
  if (arg.kind === "pointer" && param.kind === "pointer") {
    const [from, to] = [arg.target, param.target];
    if (from === to) return 0;
    // These two pointers say nothing about the overload, and are often given as a null or as raw bits.
    if (to === EVENT ? from === C_VOID : to === HALF && (from === C_VOID || from === USHORT)) return POINTER_CAST_COST;
    if (from.kind !== "numeric" || to.kind !== "numeric" || !isIntegral(from) || !isIntegral(to)) return NO_MATCH;
    return unsignedOf(from.ir) === unsignedOf(to.ir) ? POINTER_CAST_COST : NO_MATCH;
  }
  if (arg.kind !== "numeric" || arg.lanes > 1) return NO_MATCH;
  if (param.kind === "numeric") return scalarCost(arg.ir, param.ir) + (param.lanes > 1 ? SPLAT_COST + param.lanes : 0);
  return (param === SAMPLER || param === EVENT) && isIntegral(arg) ? 0 : NO_MATCH;
}

export function chooseOverload(
  families: readonly Family[],
  args: readonly CType[],
  firstDecides: boolean,
): Overload | undefined {
  let best: Overload | undefined;
  let leastCost = NO_MATCH;
  for (const { shapes, scalars, lanes } of families) {
    for (const shape of shapes) {
      const [result, ...texts] = shape.split(/[(,)]/).filter(Boolean);
      if (texts.length !== args.length) continue;
      // Truncating a float to make a call such as `abs(x)` fit would hide a mistake.
      const deciding = args.filter((_, i) => texts[i] === "T");
      const needsFloat = !shape.includes("*") && deciding.length > 0 && !deciding.some(isIntegral);
      for (const generic of scalars.flatMap((scalar) => lanes.map((count) => numeric(scalar, count)))) {
        if (needsFloat && isIntegral(generic)) continue;
        const params: CType[] = [];
        let cost = 0;
        for (let i = 0; i < args.length && cost < leastCost; i++) {
          const param = parameterFor(texts[i], generic, args[i]);
          const weight = firstDecides && i === 0 ? FIRST_ARGUMENT_WEIGHT : 1;
          cost += param ? weight * conversionCost(args[i], param) : NO_MATCH;
          if (param) params.push(param);
        }
        if (cost >= leastCost) continue;
        leastCost = cost;
        best = { params, result: instantiate(result, generic) };
      }
    }
  }
  return best;
}
