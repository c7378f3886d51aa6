// Decides how a function will read: which values are printed inside the expression that uses them, which get a
// `let`, and where each local is declared.

import type { Body, Instr, Local, Loop, Storage, Value } from "../ir/nodes.js";
import { bodiesOf, hasEffect, isCollective, isCompound, isConstant, isFree } from "../ir/walk.js";
import { addTo } from "../maps.js";

/** An expression of more operations than this is broken up. */
const LARGEST_EXPRESSION = 16;

/** Where an instruction stands. Indices count all instructions in source order. */
class Spot {
  /** The index of the last instruction that it holds. */
  end: number;
  readonly users: Spot[] = [];
  /** The statement that will evaluate it, and for a statement, how many operations it has. */
  statement: Spot = this;
  size = 1;
  isInlined = false;

  constructor(
    readonly instr: Instr,
    readonly index: number,
    readonly list: Body,
    readonly parent: Spot | undefined,
  ) {
    this.end = index;
  }
}

/** A local, a private array, or as `undefined` all other memory. */
type Changeable = Local | Storage | undefined;

const changeable = (storage: Storage): Changeable => (storage.kind === "function" ? storage : undefined);

/** Short enough to print at every use. */
const isRepeated = (instr: Instr): boolean =>
  instr.op === "get" || instr.op === "input" || isConstant(instr) || (instr.op === "extract" && isFree(instr.args[1]));

/** The statements that evaluate a value, which are several if it is printed at each of its uses. */
const statementsOf = (spot: Spot): Spot[] =>
  spot.isInlined && isRepeated(spot.instr) ? spot.users.flatMap(statementsOf) : [spot.statement];

/** The last index that may run between a definition and a use, given that loops come round again. */
function reach(definition: Spot, use: Spot): number {
  let last = use.index;
  for (let outer = use.parent; outer && outer.index > definition.index; outer = outer.parent) {
    if (outer.instr.op === "loop") last = outer.end + 1;
  }
  return last;
}

export class Plan {
  /** The `set`s that declare their local. */
  readonly declaring = new Set<Instr>();
  /** Locals to be declared before an instruction. */
  readonly declaredBefore = new Map<Instr, Local[]>();
  private readonly spots = new Map<Instr, Spot>();
  private readonly accesses = new Map<Local, Spot[]>();
  /** The indices at which each thing changes, in order. */
  private readonly changes = new Map<Changeable, number[]>();

  constructor(body: Body) {
    this.number(body);
    // Uses are settled before the values that they use.
    for (const spot of [...this.spots.values()].reverse()) spot.isInlined = this.chooseInlining(spot);
    for (const [local, all] of this.accesses) this.chooseDeclaration(local, all);
  }

  isInlined(value: Value): boolean {
    return this.spotOf(value).isInlined;
  }

  isUsed(value: Value): boolean {
    return this.spotOf(value).users.length > 0;
  }

  /** Whether all accesses to a local, but for its first, are inside this loop. */
  isConfined(local: Local, loop: Loop): boolean {
    const { index, end } = this.spotOf(loop);
    return (this.accesses.get(local) as Spot[]).slice(1).every((spot) => spot.index > index && spot.index <= end);
  }

  private spotOf(instr: Instr): Spot {
    return this.spots.get(instr) as Spot;
  }

  private number(list: Body, parent?: Spot): void {
    const { spots, changes } = this;
    for (const instr of list) {
      const spot = new Spot(instr, spots.size, list, parent);
      spots.set(instr, spot);
      for (const arg of instr.args) spots.get(arg)?.users.push(spot);
      if (instr.op === "get" || instr.op === "set") addTo(this.accesses, instr.local, spot);
      if (instr.op === "set") addTo(changes, instr.local, spot.index);
      else if (instr.op === "write") addTo(changes, changeable(instr.storage), spot.index);
      else if (hasEffect(instr) && !isCompound(instr)) addTo(changes, undefined, spot.index);
      for (const inner of bodiesOf(instr)) this.number(inner, spot);
      spot.end = spots.size - 1;
    }
  }

  private changesBetween(thing: Changeable, from: number, to: number): boolean {
    const indices = this.changes.get(thing) ?? [];
    let low = 0;
    for (let high = indices.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (indices[middle] > from) high = middle;
      else low = middle + 1;
    }
    return indices[low] < to;
  }

  private chooseInlining(spot: Spot): boolean {
    const { instr, users } = spot;
    if (!users.length || hasEffect(instr) || isCollective(instr) || instr.op === "paramWord") return false;
    const [user] = users;
    const statements = users.length === 1 ? statementsOf(user) : users.flatMap(statementsOf);
    if (instr.op === "get") {
      return !statements.some((use) => this.changesBetween(instr.local, spot.index, reach(spot, use)));
    }
    if (isRepeated(instr) && (!instr.name || users.length === 1 || isConstant(instr))) return true;

    const [statement] = statements;
    const isSplat = user.instr.op === "construct" && statements.length === user.instr.args.length;
    const isSingle = statements.length === 1 || (isSplat && users.every((each) => each === user));
    const keepsName = instr.name && user.instr.op !== "set";
    if (!isSingle || keepsName || statement.list !== spot.list || statement.size >= LARGEST_EXPRESSION) return false;
    // Even where it would be safe, a load that follows a store waits for it.
    if (instr.op === "read" && this.changesBetween(changeable(instr.storage), spot.index, statement.index))
      return false;
    spot.statement = statement;
    statement.size++;
    return true;
  }

  private chooseDeclaration(local: Local, all: readonly Spot[]): void {
    const [first] = all;
    // A `get` that is printed in place counts wherever it is used.
    const lastUse = all.flatMap(statementsOf).reduce((last, { index }) => Math.max(last, index), 0);
    const covers = ({ list }: Spot): boolean => this.spotOf(list[list.length - 1]).end >= lastUse;
    if (first.instr.op === "set" && covers(first)) {
      this.declaring.add(first.instr);
      return;
    }
    // Otherwise it may carry a value from one trip to the next, so it is declared outside every loop.
    let before = first;
    for (let outer: Spot | undefined = first; outer; outer = outer.parent) {
      if (!covers(before) || outer.instr.op === "loop") before = outer;
    }
    addTo(this.declaredBefore, before.instr, local);
  }
}
