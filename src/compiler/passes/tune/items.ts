// What the passes that give one invocation several work-items share: their ids, and copies of the kernel for each.

import { type Builder, TRUE } from "../../ir/builder.js";
import type { Body, Instr, Label, Value } from "../../ir/nodes.js";
import { Copier } from "../../ir/rewrite.js";
import { contains, hasEffect, isNarrow } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { isPastRange } from "../specialise/work-items.js";

/** How many work-items an invocation runs, unless they are a `PAIR`. */
export const ITEMS = 4;
export const PAIR = 2;

export const isReturn = (instr: Instr): boolean => instr.op === "return";
export const isNarrowStore = (instr: Instr): boolean => instr.op === "store" && isNarrow(instr);
export const changesMemory = (instr: Instr): boolean =>
  instr.op === "store" || instr.op === "atomic" || (instr.op === "texture" && hasEffect(instr));

/** A kernel as straight code between guards that every work-item is expected to pass. One that fails runs `skipped`. */
export type Step =
  { readonly instr: Instr } | { readonly guard: Value; readonly passes: boolean; readonly skipped: Body };

export function stepsOf(body: Body): Step[] | undefined {
  const steps: Step[] = [];
  let stored = false;
  for (let list = body, at = 0; at < list.length; at++) {
    const instr = list[at];
    if (isReturn(instr)) break;
    if (instr.op === "if" && !stored && !instr.whenFalse.length) {
      if (at === list.length - 1 || (at === list.length - 2 && isReturn(list[at + 1]))) {
        steps.push({ guard: instr.args[0], passes: true, skipped: [] });
        [list, at] = [instr.whenTrue, -1];
        continue;
      }
      if (instr.whenTrue.length && isReturn(instr.whenTrue.at(-1) as Instr)) {
        steps.push({ guard: instr.args[0], passes: false, skipped: instr.whenTrue.slice(0, -1) });
        continue;
      }
    }
    if (contains([instr], isReturn)) return undefined;
    stored ||= contains([instr], changesMemory);
    steps.push({ instr });
  }
  return steps;
}

/** The work-items of one invocation. */
export interface Items {
  idOf(item: Value | number): Value;
  isInRange(id: Value): Value;
  /** Whether every invocation has all of its work-items. */
  readonly isWhole: boolean;
}

/** An invocation that has no work-item returns. */
export function numberItems(b: Builder, launch: LaunchShape, count: number, adjacent: boolean): Items {
  const width = launch.localSize[0];
  // Neighbours in one invocation make whole words of bytes. Wider accesses do better a group apart.
  const spacing = adjacent ? 1 : width;
  const first = adjacent
    ? b.binary("mul", b.workItem("globalId", 0), count)
    : b.binary("add", b.binary("mul", b.workItem("groupId", 0), count * width), b.workItem("localId", 0));
  const idOf = (item: Value | number): Value =>
    b.binary("add", first, typeof item === "number" ? item * spacing : b.binary("mul", item, spacing));
  const isWhole = launch.globalSize !== undefined && launch.globalSize[0] % (count * width) === 0;
  const isInRange = (id: Value): Value => (isWhole ? TRUE : b.compare("lt", id, b.workItem("globalSize", 0)));
  b.if(b.any([b.not(isInRange(first)), isPastRange(b, launch, 1)]), () => b.return());
  return { idOf, isInRange, isWhole };
}

/** Copies code for one work-item. */
export class Item extends Copier {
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
