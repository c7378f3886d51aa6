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
/** For a pointer to integers of the other signedness, and for a pointer to anything else. */
const SIGN_CAST_COST = 100_000;
const POINTER_CAST_COST = 1_000_000;
const FIRST_ARGUMENT_WEIGHT = 30;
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

function imageParameter(text: string, arg: CType): CType | undefined {
  if (arg.kind !== "image" || !text.endsWith(arg.name)) return undefined;
  return text === arg.name || text.startsWith(arg.access) || arg.access === "read_write" ? arg : undefined;
}

const differInSignAlone = (a: CType, b: CType): boolean =>
  a.kind === "numeric" && b.kind === "numeric" && [a, b].every(isIntegral) && unsignedOf(a.ir) === unsignedOf(b.ir);

const isDoubleWord = ({ ir }: NumericType): boolean => laneBytes(ir) === 8;

function pointerParameter(text: string, generic: NumericType, arg: CType): CType | undefined {
  if (arg.kind !== "pointer") return undefined;
  const readOnly = text.startsWith("const");
  if (!readOnly && (arg.const || arg.space === "constant")) return undefined;
  if (/global|local/.test(text) && !text.includes(arg.space)) return undefined;
  const target = instantiate(text.slice(text.lastIndexOf(" ") + 1, -1), generic);
  // An atomic on 64 bits is never taken for one on a word, nor the other way round.
  const atomic = text.includes("volatile");
  if (atomic && arg.target.kind === "numeric" && isDoubleWord(arg.target) !== isDoubleWord(generic)) return undefined;
  return pointer(target, arg.space, { const: readOnly, volatile: arg.volatile || atomic });
}

/** The parameter's type for this argument, if its kind, address space and access allow the argument at all. */
function parameterFor(text: string, generic: NumericType, arg: CType): CType | undefined {
  if (text.includes("image")) return imageParameter(text, arg);
  return text.endsWith("*") ? pointerParameter(text, generic, arg) : instantiate(text, generic);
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
    if (arg.target === param.target) return 0;
    return differInSignAlone(arg.target, param.target) ? SIGN_CAST_COST : POINTER_CAST_COST;
  }
  if (arg.kind !== "numeric" || arg.lanes > 1) return NO_MATCH;
  if (param.kind === "numeric") return scalarCost(arg.ir, param.ir) + (param.lanes > 1 ? SPLAT_COST + param.lanes : 0);
  return (param === SAMPLER || param === EVENT) && isIntegral(arg) ? 0 : NO_MATCH;
}

/** The family's overloads that the arguments' kinds allow. */
function overloadsOf(family: Family, args: readonly CType[]): Overload[] {
  if (family.params.length !== args.length) return [];
  // Truncating a float to make a call such as `abs(x)` fit would hide a mistake.
  const deciding = args.filter((_, i) => family.params[i] === "T");
  const needsFloat = deciding.length > 0 && !deciding.some(isIntegral) && !args.some(({ kind }) => kind === "pointer");
  return family.scalars
    .flatMap((scalar) => family.lanes.map((lanes) => numeric(scalar, lanes)))
    .filter((generic) => !(needsFloat && isIntegral(generic)))
    .flatMap((generic) => {
      const params = family.params.map((text, i) => parameterFor(text, generic, args[i]));
      return params.every((param) => param !== undefined)
        ? { params, result: instantiate(family.result, generic) }
        : [];
    });
}

/** `firstDecides` is for a function whose result depends on the width of its type. */
export function chooseOverload(
  families: readonly Family[],
  args: readonly CType[],
  firstDecides: boolean,
): Overload | undefined {
  const weightOf = (index: number): number => (firstDecides && index === 0 ? FIRST_ARGUMENT_WEIGHT : 1);
  const candidates = families.flatMap((family) => overloadsOf(family, args));
  const costs = candidates.map(({ params }) =>
    params.reduce((sum, param, i) => sum + weightOf(i) * conversionCost(args[i], param), 0),
  );
  const least = Math.min(...costs);
  const best = costs.indexOf(least);
  // As in clang, a pointer to another type will do only where the other arguments leave no choice.
  const isGuess = least >= POINTER_CAST_COST && costs.lastIndexOf(least) !== best;
  return least === NO_MATCH || isGuess ? undefined : candidates[best];
}
