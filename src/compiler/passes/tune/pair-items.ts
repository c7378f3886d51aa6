// Makes one invocation run two neighbouring work-items of a kernel that stores 16-bit values, so that each pair of
// them is stored as a word, with no atomics. Unlike `coarsen.ts` it suits long kernels, and guards that depend on data:
// a work-item that fails one computes along with its neighbour, and stores nothing.

import { Aliasing, mayOverlap, synchronises } from "../../analysis/aliasing.js";
import { costOfFunc } from "../../analysis/cost.js";
import { analyseIntegers } from "../../analysis/integers.js";
import { launchFacts } from "../../analysis/launch-facts.js";
import { linearForms } from "../../analysis/linear.js";
import { mayLoop } from "../../analysis/progress.js";
import { bytesFromBase, fromWords, toWords } from "../../ir/bits.js";
import { Builder, TRUE, u32 } from "../../ir/builder.js";
import { exactly } from "../../ir/facts.js";
import type { Func, Instr, Store, Value } from "../../ir/nodes.js";
import { accessBytes } from "../../ir/types.js";
import { accessedType, baseOf, contains, isAccess, sameValue, walk } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import type { Target } from "../../target.js";
import { activeLanes } from "../memory/lane-stores.js";
import { joinsLanes } from "../memory/part-words.js";
import { changesMemory, Item, isReturn, numberItems, PAIR, stepsOf } from "./items.js";

const HALF_WORD = 2;
/** Two work-items of a longer kernel would need too many registers. */
const MOST_COST = 8000;

/** One work-item's share of a store. */
interface Half {
  readonly pointer: Value;
  readonly value: Value;
  readonly live: Value;
}

const isHalfStore = (instr: Instr): instr is Store =>
  instr.op === "store" &&
  instr.args[1].type.lanes === 1 &&
  accessBytes(instr.args[1].type) === HALF_WORD &&
  baseOf(instr.args[0]).op === "address";

/** Gives `undefined` for a kernel that would not gain. */
export function pairItems(func: Func, launch: LaunchShape, target: Target): Func | undefined {
  const steps = stepsOf(func.body);
  const isObstacle = (instr: Instr): boolean =>
    synchronises(instr) || instr.args.some((arg) => arg.type.space === "private");
  if (!steps?.some((step) => "instr" in step && isHalfStore(step.instr))) return undefined;
  if (steps.some((step) => "guard" in step && contains(step.skipped, isReturn))) return undefined;
  if (mayLoop(func.body) || contains(func.body, isObstacle) || costOfFunc(func) > MOST_COST) return undefined;

  const shared = joinsLanes(target) ? loneStores(func, launch) : new Set();
  const b = new Builder();
  const body = b.collect(() => {
    const { idOf } = numberItems(b, launch, PAIR, true);
    const items = [new Item(idOf(0)), new Item(idOf(1))];
    let live: Value[] = [TRUE, TRUE];
    for (const step of steps) {
      if ("guard" in step) {
        live = items.map((item, at) => {
          const passes = step.passes ? item.valueFor(step.guard) : b.not(item.valueFor(step.guard));
          b.if(b.binary("and", live[at], b.not(passes)), () => item.emitInto(b, step.skipped));
          return b.binary("and", live[at], passes);
        });
        b.if(b.not(b.any(live)), () => b.return());
      } else if (isHalfStore(step.instr)) storePair(b, step.instr, items, live, shared.has(step.instr));
      else if (contains([step.instr], changesMemory)) emitWhereLive(b, step.instr, items, live);
      else for (const item of items) item.emitInto(b, [step.instr]);
    }
  });
  return { ...func, body };
}

/**
 * The stores that another lane may make for their owner. Nothing orders the two lanes' accesses, so the owner must not
 * load the place afterwards, or store to it anywhere else.
 */
function loneStores(func: Func, launch: LaunchShape): Set<Instr> {
  const aliasing = new Aliasing(func, launch);
  const given = launchFacts(launch);
  const offsets = analyseIntegers(func.body, (value) =>
    value.op === "address" ? exactly(value.type, 0) : given(value),
  );
  function endsBefore(first: Instr, second: Instr): boolean {
    const [before, after] = [first, second].map(({ args }) => args[0]);
    const end = offsets.factOf(before).max + accessBytes(accessedType(first));
    return sameValue(baseOf(before), baseOf(after)) && end <= offsets.factOf(after).min;
  }
  const mayMeet = (a: Instr, b: Instr): boolean =>
    mayOverlap(aliasing.footprintOf(a), aliasing.footprintOf(b)) && !endsBefore(a, b) && !endsBefore(b, a);

  const accesses: Instr[] = [];
  walk(func.body, (instr) => isAccess(instr) && accesses.push(instr));
  const isLone = (store: Instr, at: number): boolean =>
    !accesses.some((other, place) => (other.op === "load" ? place > at : place !== at) && mayMeet(store, other));
  return new Set(accesses.filter((access, at) => isHalfStore(access) && isLone(access, at)));
}

function emitWhereLive(b: Builder, instr: Instr, items: readonly Item[], live: readonly Value[]): void {
  for (const [at, item] of items.entries()) b.if(live[at], () => item.emitInto(b, [instr]));
}

function storePair(b: Builder, store: Store, items: readonly Item[], live: readonly Value[], shares: boolean): void {
  const [first, second] = items.map((item, at) => {
    const [pointer, value] = store.args.map((arg) => item.valueFor(arg));
    return { pointer, value, live: live[at] };
  });
  const storeApart = (): void => emitWhereLive(b, store, items, live);
  b.if(
    startsWord(b, first),
    () =>
      b.if(
        b.binary("and", b.binary("and", live[0], live[1]), isNext(b, first, second)),
        () => storeWord(b, store, first, second.value),
        storeApart,
      ),
    shares ? () => storeAcrossLanes(b, store, first, second) : storeApart,
  );
}

const startsWord = (b: Builder, { pointer }: Half): Value =>
  b.compare("eq", b.binary("and", bytesFromBase(b, pointer), 3), 0);

function isNext(b: Builder, first: Half, second: Half): Value {
  const next = b.offset(first.pointer, HALF_WORD);
  const [expected, found] = [next, second.pointer].map(linearForms());
  return expected.family === found.family
    ? b.constant(TRUE.type, Number(expected.constant === found.constant))
    : b.compare("eq", next, second.pointer);
}

function storeWord(b: Builder, store: Store, low: Half, high: Value): void {
  b.store(low.pointer, b.construct([low.value, high]), 2 * HALF_WORD, store.at);
}

/** For a pair that straddles two words. Its second half makes a word with the first half of the next lane. */
function storeAcrossLanes(b: Builder, store: Store, first: Half, second: Half): void {
  const all = (...conditions: Value[]): Value => conditions.reduce((left, right) => b.binary("and", left, right));
  const fromNext = (word: Value): Value => b.intrinsic("subgroupShuffleDown", [word, u32(1)]);
  function holdsFor(side: "shl" | "shr", condition: Value): Value {
    const { active, ownBit } = activeLanes(b, condition);
    return b.compare("ne", b.binary("and", active, b.binary(side, ownBit, 1)), 0);
  }
  const [start, end] = [first, second].map(({ pointer }) => bytesFromBase(b, pointer));
  const isBeside = b.compare("eq", fromNext(start), b.binary("add", end, HALF_WORD));
  const takes = all(second.live, startsWord(b, second), holdsFor("shl", first.live), isBeside);
  const taken = fromWords(b, [fromNext(toWords(b, first.value)[0])], first.value.type);
  const [firstIsLeft, secondIsLeft] = [all(first.live, b.not(holdsFor("shr", takes))), all(second.live, b.not(takes))];
  b.if(takes, () => storeWord(b, store, second, taken));
  // The lanes at both ends have one half left, and store it at the same time.
  const align = Math.min(store.align, HALF_WORD);
  b.if(b.any([firstIsLeft, secondIsLeft]), () => {
    const pointer = b.offset(baseOf(first.pointer), b.select(firstIsLeft, start, end));
    b.store(pointer, b.select(firstIsLeft, first.value, second.value), align, store.at);
    b.if(all(firstIsLeft, secondIsLeft), () => b.store(second.pointer, second.value, align, store.at));
  });
}
