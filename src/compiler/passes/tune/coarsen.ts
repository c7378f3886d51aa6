// Makes one invocation run four work-items of a short kernel, in step, so that their loads are in flight together
// and their byte stores join into words. A guard such as `if (i < n)` is tested for all four at once; where they
// disagree, nothing has been stored yet, and the invocation starts again and runs them one by one.

import { costOfFunc } from "../../analysis/cost.js";
import { Builder } from "../../ir/builder.js";
import type { Body, Func, Instr, Label, Value } from "../../ir/nodes.js";
import { accessBytes } from "../../ir/types.js";
import { accessedType, contains, isAccess } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { ITEMS, Item, type Items, isNarrowStore, numberItems, type Step, stepsOf } from "./items.js";

/** A kernel that computes more than this, or that moves 16 bytes at a time, keeps the GPU busy as it is. */
const MOST_COST = 160;
const MOST_COST_WITH_NARROW_STORES = { first: 600, hot: 1000 };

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
    const items = numberItems(b, launch, ITEMS, adjacent);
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
