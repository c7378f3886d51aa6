// One call to a built-in that is being expanded, and the steps that many expansions share.

import type { Position } from "../errors.js";
import type { Builder } from "../ir/builder.js";
import type { Func, Scalar, Value } from "../ir/nodes.js";
import { integerKind, isSigned, laneBits, laneBytes, type Type, withKind } from "../ir/types.js";
import type { CodeOptions } from "../program.js";
import type { Target } from "../target.js";

export interface LinkSettings {
  readonly target: Target;
  readonly options: CodeOptions;
  /** Roughly the instructions in a library function, once it is linked. */
  costOf(func: Func): number;
}

export interface Site extends LinkSettings {
  readonly b: Builder;
  readonly name: string;
  /** The result's type. */
  readonly type: Type;
  readonly signature: string;
  readonly at?: Position;
  /** Expands another built-in here. Its result has the first argument's type unless `type` says otherwise. */
  call(name: string, args: readonly Value[], type?: Type): Value;
}

/** Emits one built-in. Gives `undefined`, having emitted nothing, to leave these types to the library. */
export type Expander = (site: Site, ...args: Value[]) => Value | undefined;
export type Expanders = Readonly<Record<string, Expander>>;

const WGSL_LANES = 4;

export const signedOf = (type: Type): Type => withKind(type, integerKind(laneBytes(type), true));

/** The type itself, or the 32-bit integer that holds a narrower one. */
export const promotedOf = (type: Type): Type =>
  withKind(type, integerKind(Math.max(laneBytes(type), 4), isSigned(type)));

/** An integer type's least and greatest values. */
export function rangeOf(type: Type): [bigint, bigint] {
  const end = 1n << BigInt(laneBits(type) - (isSigned(type) ? 1 : 0));
  return [isSigned(type) ? -end : 0n, end - 1n];
}

/** The constant that every lane of `value` holds, if there is one. */
export function uniformConstant(value: Value): Scalar | undefined {
  if (value.op === "const") return value.value;
  if (value.op !== "construct") return undefined;
  const [first, ...rest] = value.args.map(uniformConstant);
  return rest.every((lane) => lane === first) ? first : undefined;
}

/** A WGSL function that works lane by lane, on 32-bit vectors of any width. */
export function wgsl(b: Builder, fn: string, ...args: Value[]): Value {
  const { lanes } = args[0].type;
  if (lanes <= WGSL_LANES) return b.intrinsic(fn, args);
  const split = args.map((arg) => b.lanes(arg));
  const results: Value[] = [];
  for (let start = 0; start < lanes; start += WGSL_LANES) {
    const parts = split.map((all) => b.construct(all.slice(start, start + WGSL_LANES)));
    results.push(...b.lanes(b.intrinsic(fn, parts)));
  }
  return b.construct(results);
}

/** A WGSL function of integers, on any of up to 32 bits. */
export function wgslOnIntegers(b: Builder, fn: string, ...args: Value[]): Value {
  const { type } = args[0];
  return b.convert(wgsl(b, fn, ...args.map((arg) => b.convert(arg, promotedOf(type)))), type);
}
