// Works out, one work-item at a time, who runs an access to group memory and where it goes. The local size is known
// and small, so whatever depends on local ids and constants alone can simply be computed.

import { isCompare } from "../../ir/fold.js";
import type { BinaryOp, Load, Scalar, Store, Value } from "../../ir/nodes.js";
import { foldBinary, foldCompare, foldConvert } from "../../ir/scalars.js";
import { accessBytes, isInteger } from "../../ir/types.js";
import { accessedType } from "../../ir/walk.js";
import { groupSizeOf, type LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";

/** Linear local ids, in rising order. */
export type Items = readonly number[];
/** One value for each work-item, or `undefined` if it depends on more. */
type PerItem = readonly Scalar[] | undefined;

/** The first and last of some work-items. */
export type Span = readonly [number, number];

export interface Footprint {
  readonly everyone?: Span;
  /** Who touches each byte, if that is known. */
  readonly bytes?: ReadonlyMap<number, Span>;
}

const COMPUTED = new Set<Value["op"]>(["add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr"]);
/** Bounds the recursion. */
const DEEPEST = 64;

export class Footprints {
  readonly all: Items;
  private readonly values = new Map<Value, PerItem>();

  constructor(private readonly launch: LaunchShape) {
    this.all = Array.from({ length: groupSizeOf(launch) }, (_, item) => item);
  }

  /** Those of `items` for which a condition may be `truth`. */
  where(items: Items, condition: Value, truth: boolean, depth = 0): Items {
    const known = this.valuesOf(condition);
    if (known) return items.filter((item) => !!known[item] === truth);
    const { op, args } = condition;
    if (depth === DEEPEST) return items;
    if (op === "not") return this.where(items, args[0], !truth, depth + 1);
    if (op !== (truth ? "and" : "or")) return items;
    return args.reduce((left, arg) => this.where(left, arg, truth, depth + 1), items);
  }

  of(access: Load | Store, items: Items): Footprint {
    if (!items.length) return {};
    const everyone = [items[0], items[items.length - 1]] as const;
    const starts = this.valuesOf(access.args[0]);
    if (!starts) return { everyone };
    const bytes = new Map<number, Span>();
    const size = accessBytes(accessedType(access));
    for (const item of items) {
      const start = Number(starts[item]);
      for (let byte = start; byte < start + size; byte++) bytes.set(byte, [bytes.get(byte)?.[0] ?? item, item]);
    }
    return { everyone, bytes };
  }

  /** A pointer's value is its offset in its variable. */
  private valuesOf(value: Value, depth = 0): PerItem {
    return depth === DEEPEST ? undefined : entry(this.values, value, () => this.compute(value, depth));
  }

  private compute(value: Value, depth: number): PerItem {
    const { op, type } = value;
    if (op === "const" || op === "address") return this.all.map(() => (value.op === "const" ? value.value : 0));
    if (op === "input") return value.builtin === "local_invocation_index" ? this.all : undefined;
    if (op === "workItem") {
      if (value.query !== "localId") return undefined;
      const { localSize } = this.launch;
      const stride = localSize.slice(0, value.dimension).reduce((product, size) => product * size, 1);
      return this.all.map((item) => Math.floor(item / stride) % localSize[value.dimension]);
    }
    const operation = type.lanes === 1 && operationOf(value);
    const args = operation ? value.args.map((arg) => this.valuesOf(arg, depth + 1)) : [];
    if (!operation || !args.every((arg) => arg !== undefined)) return undefined;
    const results = this.all.map((item) => operation(...args.map((arg) => arg[item])));
    return results.every((result) => result !== undefined) ? results : undefined;
  }
}

function operationOf(value: Value): ((...args: Scalar[]) => Scalar | undefined) | undefined {
  const { op, type, args } = value;
  if (op === "offset") return (base, index) => (Number(base) + Math.imul(Number(index), value.stride)) | 0;
  if (!isInteger(type) && type.kind !== "bool") return undefined;
  if (op === "select") return (condition, yes, no) => (condition ? yes : no);
  if (op === "convert") return (x) => foldConvert(args[0].type, type, x);
  if (isCompare(value) && !args[0].type.space) return (x, y) => Number(foldCompare(value.op, x, y));
  return COMPUTED.has(op) ? (x, y) => foldBinary(op as BinaryOp, type, x, y) : undefined;
}
