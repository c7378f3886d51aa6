// Makes one invocation run two neighbouring work-items of a kernel that stores 16-bit values, so that each pair of
// them is stored as a word, with no atomics. Unlike `coarsen.ts` it suits long kernels, and guards that depend on data:
// a work-item that fails one computes along with its neighbour, and stores nothing.

import { synchronises } from "../../analysis/aliasing.js";
import { costOfFunc } from "../../analysis/cost.js";
import { linearForms } from "../../analysis/linear.js";
import { bytesFromBase } from "../../ir/bits.js";
import { Builder, TRUE } from "../../ir/builder.js";
import type { Body, Func, Instr, Store, Value } from "../../ir/nodes.js";
import { accessBytes } from "../../ir/types.js";
import { baseOf, contains } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { changesMemory, Item, isReturn, numberItems, PAIR, stepsOf } from "./items.js";

const HALF_WORD = 2;
/** Two work-items of a longer kernel would need too many registers. */
const MOST_COST = 8000;

const isHalfStore = (instr: Instr): instr is Store =>
  instr.op === "store" &&
  instr.args[1].type.lanes === 1 &&
  accessBytes(instr.args[1].type) === HALF_WORD &&
  baseOf(instr.args[0]).op === "address";

/** A loop might never end for a work-item that a guard would have stopped. */
const mayLoop = (body: Body): boolean =>
  contains(
    body,
    (instr) => instr.op === "loop" || (instr.op === "call" && !instr.callee.library && mayLoop(instr.callee.body)),
  );

/** Gives `undefined` for a kernel that would not gain. */
export function pairItems(func: Func, launch: LaunchShape): Func | undefined {
  const steps = stepsOf(func.body);
  const isObstacle = (instr: Instr): boolean =>
    synchronises(instr) || instr.args.some((arg) => arg.type.space === "private");
  if (!steps?.some((step) => "instr" in step && isHalfStore(step.instr))) return undefined;
  if (steps.some((step) => "guard" in step && contains(step.skipped, isReturn))) return undefined;
  if (mayLoop(func.body) || contains(func.body, isObstacle) || costOfFunc(func) > MOST_COST) return undefined;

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
      } else if (isHalfStore(step.instr)) storePair(b, step.instr, items, live);
      else if (contains([step.instr], changesMemory)) emitWhereLive(b, step.instr, items, live);
      else for (const item of items) item.emitInto(b, [step.instr]);
    }
  });
  return { ...func, body };
}

function emitWhereLive(b: Builder, instr: Instr, items: readonly Item[], live: readonly Value[]): void {
  for (const [at, item] of items.entries()) b.if(live[at], () => item.emitInto(b, [instr]));
}

function storePair(b: Builder, store: Store, items: readonly Item[], live: readonly Value[]): void {
  const [[first, second], values] = store.args.map((arg) => items.map((item) => item.valueFor(arg)));
  const next = b.offset(first, HALF_WORD);
  const [expected, found] = [next, second].map(linearForms());
  const isNext =
    expected.family === found.family
      ? b.constant(TRUE.type, Number(expected.constant === found.constant))
      : b.compare("eq", next, second);
  // A pair that straddles two words is cheaper apart. Where that is known, the ranges drop this branch.
  const startsWord = b.compare("eq", b.binary("and", bytesFromBase(b, first), 3), 0);
  b.if(
    [...live, isNext, startsWord].reduce((all, each) => b.binary("and", all, each)),
    () => b.store(first, b.construct(values), Math.min(store.align, HALF_WORD), store.at),
    () => emitWhereLive(b, store, items, live),
  );
}
