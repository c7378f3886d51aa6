// Makes one invocation run four work-items of a short kernel, in step, so that their loads are in flight together
// and their byte stores join into words. A guard such as `if (i < n)` is tested for all four at once; where they
// disagree, nothing has been stored yet, and the invocation starts again and runs them one by one.

import { costOfFunc } from "../../analysis/cost.js";
import { Builder, TRUE } from "../../ir/builder.js";
import type { Body, Func, Instr, Label, Value } from "../../ir/nodes.js";
import { Copier } from "../../ir/rewrite.js";
import { accessBytes } from "../../ir/types.js";
import { accessedType, contains, hasEffect, isAccess, isNarrow } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { isPastRange } from "../specialise/work-items.js";

export const ITEMS = 4;
/** A kernel that computes more than this, or that moves 16 bytes at a time, keeps the GPU busy as it is. */
const MOST_COST = 160;
const MOST_COST_WITH_NARROW_STORES = { first: 600, hot: 1000 };
const FEWEST_SHARED_BYTES = 128;

const isReturn = (instr: Instr): boolean => instr.op === "return";
const isNarrowStore = (instr: Instr): boolean => instr.op === "store" && isNarrow(instr);
const changesMemory = (instr: Instr): boolean =>
  instr.op === "store" || instr.op === "atomic" || (instr.op === "texture" && hasEffect(instr));

/** A kernel as straight code between guards that every work-item is expected to pass. */
type Step = { readonly instr: Instr } | { readonly guard: Value; readonly passes: boolean };

function stepsOf(body: Body): Step[] | undefined {
  const steps: Step[] = [];
  let stored = false;
  for (let list = body, at = 0; at < list.length; at++) {
    const instr = list[at];
    if (isReturn(instr)) break;
    if (instr.op === "if" && !stored && !instr.whenFalse.length) {
      if (at === list.length - 1 || (at === list.length - 2 && isReturn(list[at + 1]))) {
        steps.push({ guard: instr.args[0], passes: true });
        [list, at] = [instr.whenTrue, -1];
        continue;
      }
      if (instr.whenTrue.length && isReturn(instr.whenTrue.at(-1) as Instr)) {
        steps.push({ guard: instr.args[0], passes: false });
        continue;
      }
    }
    if (contains([instr], isReturn)) return undefined;
    stored ||= contains([instr], changesMemory);
    steps.push({ instr });
  }
  return steps;
}

/** Gives `undefined` for a kernel that would not gain. */
export function coarsen(func: Func, launch: LaunchShape): Func | undefined {
  const steps = stepsOf(func.body);
  const isObstacle = (instr: Instr): boolean =>
    instr.op === "loop" || instr.op === "printf" || instr.args.some((arg) => arg.type.space === "private");
  if (!steps || contains(func.body, isObstacle)) return undefined;
  const adjacent = steps.some((step) => "instr" in step && isNarrowStore(step.instr));
  const mostCost = adjacent ? MOST_COST_WITH_NARROW_STORES[launch.hot ? "hot" : "first"] : MOST_COST;
  if (costOfFunc(func) > mostCost || (!adjacent && movesMuch(func.body))) return undefined;

  const b = new Builder();
  const body = b.collect(() => {
    const items = numberItems(b, launch, adjacent);
    const { idOf, isInRange, isWhole } = items;
    const mayPart = steps.some((step) => "guard" in step) || !(adjacent || isWhole);
    b.block("together", (apart) => {
      if (!adjacent) b.if(b.not(isInRange(idOf(ITEMS - 1))), () => b.break(apart));
      runTogether(
        b,
        steps,
        Array.from({ length: ITEMS }, (_, item) => new Item(idOf(item))),
        apart,
      );
      if (mayPart) b.return();
    });
    if (mayPart) runOneByOne(b, func.body, items);
  });
  return { ...func, body };
}

/**
 * WGSL clears a private array for each invocation, though C does not ask for that. Work-items that take turns in one
 * invocation share the array, and so its clearing. Gives `undefined` for a kernel that has no large one.
 */
export function takeTurns(func: Func, launch: LaunchShape): Func | undefined {
  const isLargeArray = (value: Value): boolean =>
    value.op === "address" && value.type.space === "private" && value.variable.size >= FEWEST_SHARED_BYTES;
  if (!contains(func.body, ({ args }) => args.some(isLargeArray))) return undefined;
  const b = new Builder();
  return { ...func, body: b.collect(() => runOneByOne(b, func.body, numberItems(b, launch, false))) };
}

/** The work-items of one invocation. */
interface Items {
  idOf(item: Value | number): Value;
  isInRange(id: Value): Value;
  /** Whether every invocation has all of its work-items. */
  readonly isWhole: boolean;
}

/** An invocation that has no work-item returns. */
function numberItems(b: Builder, launch: LaunchShape, adjacent: boolean): Items {
  const width = launch.localSize[0];
  // Neighbours in one invocation make whole words of bytes. Wider accesses do better a group apart.
  const spacing = adjacent ? 1 : width;
  const first = adjacent
    ? b.binary("mul", b.workItem("globalId", 0), ITEMS)
    : b.binary("add", b.binary("mul", b.workItem("groupId", 0), ITEMS * width), b.workItem("localId", 0));
  const idOf = (item: Value | number): Value =>
    b.binary("add", first, typeof item === "number" ? item * spacing : b.binary("mul", item, spacing));
  const isWhole = launch.globalSize !== undefined && launch.globalSize[0] % (ITEMS * width) === 0;
  const isInRange = (id: Value): Value => (isWhole ? TRUE : b.compare("lt", id, b.workItem("globalSize", 0)));
  b.if(b.any([b.not(isInRange(first)), isPastRange(b, launch, 1)]), () => b.return());
  return { idOf, isInRange, isWhole };
}

function runOneByOne(b: Builder, body: Body, { idOf, isInRange }: Items): void {
  const runAlone = (item: Value): void =>
    b.block("item", (next) => {
      b.if(b.not(isInRange(idOf(item))), () => b.break(next));
      new Item(idOf(item), next).emitInto(b, body);
    });
  b.repeat(ITEMS, runAlone, 1);
}

function movesMuch(body: Body): boolean {
  let stored = 0;
  return contains(body, (instr) => {
    const bytes = isAccess(instr) ? accessBytes(accessedType(instr)) : 0;
    if (instr.op === "store") stored += bytes;
    return bytes >= 16 || stored >= 16;
  });
}

function runTogether(b: Builder, steps: readonly Step[], items: readonly Item[], apart: Label): void {
  for (const step of steps) {
    if ("instr" in step) {
      for (const item of items) item.emitInto(b, [step.instr]);
      continue;
    }
    const fails = items.map((item) => (step.passes ? b.not(item.valueFor(step.guard)) : item.valueFor(step.guard)));
    b.if(b.any(fails), () => b.break(apart));
  }
}

/** Copies code for one work-item. */
class Item extends Copier {
  constructor(
    private readonly id: Value,
    private readonly end?: Label,
  ) {
    super();
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op === "workItem" && instr.query === "globalId" && instr.dimension === 0) return this.id;
    if (instr.op !== "return") return super.visit(instr, args);
    this.break(this.end as Label);
    return undefined;
  }
}
