// Works out, one work-item at a time, who runs an access to group memory and where it goes. The local size is known
// and small, so whatever depends on local ids and constants alone can simply be computed. For the rest of an address,
// its range is enough.

import { analyseIntegers, type Integers } from "../../analysis/integers.js";
import { launchFacts } from "../../analysis/launch-facts.js";
import { isCompare } from "../../ir/fold.js";
import type { Atomic, BinaryOp, Body, Load, Scalar, Store, Value } from "../../ir/nodes.js";
import { foldBinary, foldCompare, foldConvert } from "../../ir/scalars.js";
import { accessBytes, isInteger, laneBytes } from "../../ir/types.js";
import { accessedType } from "../../ir/walk.js";
import { groupSizeOf, type LaunchShape } from "../../launch.js";

/** Linear local ids, in rising order. */
export type Items = readonly number[];
/** One value for each work-item, or `undefined` if it depends on more. */
type PerItem = readonly Scalar[] | undefined;

/** The least and greatest of some numbers. */
export type Span = readonly [number, number];

/** Bytes from `start` up to `end` that a run of work-items may touch. */
interface Stretch {
  readonly start: number;
  readonly end: number;
  items: Span;
}

/** Where one access goes, for each work-item that runs it. */
export interface Reach {
  readonly stretches: readonly Stretch[];
  /** The access covers `size` bytes from `field` past a multiple of `stride`, which tells a struct's members apart. */
  readonly stride: number;
  readonly field: number;
  readonly size: number;
}

const ANYWHERE: Span = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
/** Within this, sums of offsets do not wrap. */
const FARTHEST = 2 ** 30;
const COMPUTED = new Set<Value["op"]>(["add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr"]);
/** These bound the recursion. */
const DEEPEST = 64;
const DEEPEST_UNCACHED = 8;

export class ItemTracer {
  readonly all: Items;
  private readonly values = new Map<Value, PerItem>();
  private readonly integers: Integers;

  constructor(
    body: Body,
    private readonly launch: LaunchShape,
  ) {
    this.integers = analyseIntegers(body, launchFacts(launch));
    this.all = Array.from({ length: groupSizeOf(launch) }, (_, item) => item);
  }

  /** Those of `items` for which a condition may be `truth`. */
  where(items: Items, condition: Value, truth: boolean, depth = 0): Items {
    const known = this.valuesOf(condition);
    if (known) return items.filter((item) => !!known[item] === truth);
    const { op, args } = condition;
    if (depth === DEEPEST_UNCACHED) return items;
    if (op === "not") return this.where(items, args[0], !truth, depth + 1);
    if (op !== (truth ? "and" : "or")) return items;
    return args.reduce((left, arg) => this.where(left, arg, truth, depth + 1), items);
  }

  reachOf(access: Load | Store | Atomic, items: Items): Reach {
    const [pointer] = access.args;
    const size = accessBytes(accessedType(access));
    const spanOf = this.spansOf(pointer, 0);
    const stretches: Stretch[] = [];
    for (const item of items) {
      const [start, lastStart] = spanOf(item);
      const previous = stretches.at(-1);
      if (previous?.start === start && previous.end === lastStart + size) previous.items = [previous.items[0], item];
      else stretches.push({ start, end: lastStart + size, items: [item, item] });
    }
    return { stretches, size, ...fieldOf(pointer) };
  }

  /** What an offset or an index may be in each work-item, modulo 2^32. */
  private spansOf(value: Value, depth: number): (item: number) => Span {
    const known = this.valuesOf(value);
    if (known) return (item) => [lowWord(known[item]), lowWord(known[item])];
    const terms = depth < DEEPEST_UNCACHED && termsOf(value);
    if (!terms) {
      const { min, max } = this.integers.factOf(value);
      return () => (value.type.space ? ANYWHERE : unlessFar([min, max]));
    }
    const parts = terms.map(([term, scale]) => ({ spanOf: this.spansOf(term, depth + 1), scale }));
    return (item) =>
      parts.reduce<Span>(
        ([least, greatest], { spanOf, scale }) => {
          const ends = spanOf(item).map((end) => scale && end * scale);
          return unlessFar([least + Math.min(...ends), greatest + Math.max(...ends)]);
        },
        [0, 0],
      );
  }

  /** A pointer's value is its offset in its variable. */
  private valuesOf(value: Value, depth = 0): PerItem {
    // That a value is unknown is remembered too, or a hash with shared operands would take exponential time.
    if (!this.values.has(value) && depth < DEEPEST) this.values.set(value, this.compute(value, depth));
    return this.values.get(value);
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

const lowWord = (x: Scalar): number => Number(BigInt.asIntN(32, BigInt(x)));
const unlessFar = (span: Span): Span => (span.every((end) => Math.abs(end) <= FARTHEST) ? span : ANYWHERE);

/** A value as a sum of others, each with its scale. */
function termsOf(value: Value): [Value, number][] | undefined {
  const { op, type, args } = value;
  const [left, right] = args;
  if (![type, ...args.map((arg) => arg.type)].every((each) => each.space || (isInteger(each) && laneBytes(each) >= 4)))
    return undefined;
  if (op === "convert" && !type.space) return [[left, 1]];
  if (op === "offset" || op === "add" || op === "sub") {
    const scale = op === "offset" ? value.stride : { add: 1, sub: -1 }[op];
    return [
      [left, 1],
      [right, scale],
    ];
  }
  if (right?.op !== "const") return undefined;
  if (op === "shl") return [[left, 2 ** (lowWord(right.value) & (8 * laneBytes(type) - 1))]];
  return op === "mul" ? [[left, lowWord(right.value)]] : undefined;
}

const commonDivisor = (a: number, b: number): number => (b ? commonDivisor(b, a % b) : Math.abs(a));

function fieldOf(pointer: Value): Pick<Reach, "stride" | "field"> {
  if (pointer.op !== "offset") return { stride: Number(pointer.op !== "address"), field: 0 };
  const [base, index] = pointer.args;
  const { stride, field } = fieldOf(base);
  if (index.op === "const") return { stride, field: field + lowWord(index.value) * pointer.stride };
  return { stride: commonDivisor(stride, pointer.stride), field };
}

/** Whether two accesses to one variable can only meet within blocks of `width` neighbouring work-items. */
export function meetWithin(a: Reach, b: Reach, width: number): boolean {
  const stride = commonDivisor(a.stride, b.stride);
  const gap = (((b.field - a.field) % stride) + stride) % stride;
  if (gap >= a.size && stride - gap >= b.size) return true;

  const blockOf = (item: number): number => Math.floor(item / width);
  const areTogether = ({ items: x }: Stretch, { items: y }: Stretch): boolean =>
    blockOf(Math.min(x[0], y[0])) === blockOf(Math.max(x[1], y[1]));
  const inOrder = [a, b].flatMap(({ stretches }, side) => stretches.map((stretch) => ({ stretch, side })));
  inOrder.sort((x, y) => x.stretch.start - y.stretch.start || 0);
  /** For each side, the stretches that have started and may not have ended. */
  const open: Stretch[][] = [[], []];
  return inOrder.every(({ stretch, side }) => {
    open[side].push(stretch);
    open[1 - side] = open[1 - side].filter(({ end }) => end > stretch.start);
    return open[1 - side].every((other) => areTogether(stretch, other));
  });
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
