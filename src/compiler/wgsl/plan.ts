// Decides how a function will read: which values are printed inside the expression that uses them, which get a
// `let`, where each local is declared, and which loops are `for` loops.

import type { Body, Instr, InstrOf, Local, Loop, Storage, Value } from "../ir/nodes.js";
import { bodiesOf, constantOf, hasEffect, isCollective, isCompound, isConstant, isFree } from "../ir/walk.js";
import { addTo } from "../maps.js";

/** An expression of more operations than this is broken up. */
const LARGEST_EXPRESSION = 16;

export interface Plan {
  readonly inlined: ReadonlySet<Value>;
  readonly used: ReadonlySet<Value>;
  /** The `set`s that declare their local. */
  readonly declaring: ReadonlySet<Instr>;
  /** Locals to be declared before an instruction. */
  readonly declaredBefore: ReadonlyMap<Instr, Local[]>;
  /** Whether all accesses to a local, but for its first, are inside this loop. */
  isConfined(local: Local, loop: Loop): boolean;
}

interface Spot {
  readonly instr: Instr;
  readonly index: number;
  /** The index of the last instruction that it holds. */
  end: number;
  readonly list: Body;
  readonly parent: Spot | undefined;
  readonly users: Spot[];
  /** The statement that will evaluate it. */
  statement: Spot;
  size: number;
}

export function planFunction(body: Body): Plan {
  const spots = new Map<Instr, Spot>();
  const accesses = new Map<Local, Spot[]>();
  /** The indices at which a local or a private array changes, or, under `undefined`, other memory. */
  const changes = new Map<Local | Storage | undefined, number[]>();

  (function number(list: Body, parent?: Spot): void {
    for (const instr of list) {
      const index = spots.size;
      const spot = { instr, index, end: index, list, parent, users: [], size: 1 } as unknown as Spot;
      spot.statement = spot;
      spots.set(instr, spot);
      for (const arg of instr.args) spots.get(arg)?.users.push(spot);
      if (instr.op === "get" || instr.op === "set") addTo(accesses, instr.local, spot);
      if (instr.op === "set") addTo(changes, instr.local, index);
      else if (instr.op === "write" && instr.storage.kind === "function") addTo(changes, instr.storage, index);
      else if (hasEffect(instr) && !isCompound(instr)) addTo(changes, undefined, index);
      for (const inner of bodiesOf(instr)) number(inner, spot);
      spot.end = spots.size - 1;
    }
  })(body);

  function changesBetween(key: Local | Storage | undefined, from: number, to: number): boolean {
    const indices = changes.get(key) ?? [];
    let low = 0;
    for (let high = indices.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (indices[middle] > from) high = middle;
      else low = middle + 1;
    }
    return indices[low] < to;
  }

  /** The last index that may run between a definition and a use, given that loops come round again. */
  function reach(definition: Spot, use: Spot): number {
    let last = use.index;
    for (let outer = use.parent; outer && outer.index > definition.index; outer = outer.parent) {
      if (outer.instr.op === "loop") last = outer.end + 1;
    }
    return last;
  }

  const inlined = new Set<Value>();
  const used = new Set<Value>();
  /** For a value printed at each of its uses: all the statements that evaluate it. */
  const statementsOf = (spot: Spot): Spot[] =>
    isRepeated(spot.instr) && inlined.has(spot.instr) ? spot.users.flatMap(statementsOf) : [spot.statement];

  for (const spot of [...spots.values()].reverse()) {
    const { instr, users } = spot;
    if (!users.length) continue;
    used.add(instr);
    if (hasEffect(instr) || isCollective(instr) || instr.op === "paramWord") continue;
    const statements = users.flatMap(statementsOf);
    if (instr.op === "get") {
      if (!statements.some((use) => changesBetween(instr.local, spot.index, reach(spot, use)))) inlined.add(instr);
      continue;
    }
    if (isRepeated(instr) && !(instr.name && users.length > 1 && !isConstant(instr))) {
      inlined.add(instr);
      continue;
    }
    const [statement] = statements;
    const isAssigned = users[0].instr.op === "set";
    const isSplat = users[0].instr.op === "construct" && statements.length === users[0].instr.args.length;
    const isSingle = statements.length === 1 || (isSplat && users.every((user) => user === users[0]));
    if (
      !isSingle ||
      statement.list !== spot.list ||
      statement.size >= LARGEST_EXPRESSION ||
      (instr.name && !isAssigned)
    )
      continue;
    const isStale = (key?: Storage): boolean => changesBetween(key, spot.index, statement.index);
    // Even where it would be safe, a load that follows a store waits for it.
    if (instr.op === "read" && isStale(instr.storage.kind === "function" ? instr.storage : undefined)) continue;
    inlined.add(instr);
    spot.statement = statement;
    statement.size++;
  }

  const declaring = new Set<Instr>();
  const declaredBefore = new Map<Instr, Local[]>();
  for (const [local, all] of accesses) {
    const [first] = all;
    // A `get` that is printed in place counts wherever it is used.
    const lastIndex = lastUse(all);
    const covers = (spot: Spot): boolean => (spots.get(spot.list.at(-1) as Instr) as Spot).end >= lastIndex;
    if (first.instr.op === "set" && covers(first)) {
      declaring.add(first.instr);
      continue;
    }
    // Otherwise it may carry a value from one trip to the next, so it is declared outside every loop.
    let before = first;
    for (let outer: Spot | undefined = first; outer; outer = outer.parent) {
      if (!covers(before) || outer.instr.op === "loop") before = outer;
    }
    addTo(declaredBefore, before.instr, local);
  }

  function lastUse(all: readonly Spot[]): number {
    let last = 0;
    for (const spot of all) for (const use of statementsOf(spot)) last = Math.max(last, use.index);
    return last;
  }

  function isConfined(local: Local, loop: Loop): boolean {
    const { index, end } = spots.get(loop) as Spot;
    return (accesses.get(local) as Spot[]).slice(1).every((spot) => spot.index > index && spot.index <= end);
  }

  return { inlined, used, declaring, declaredBefore, isConfined };
}

/** Short enough to print at every use. */
const isRepeated = (instr: Instr): boolean =>
  instr.op === "get" || instr.op === "input" || isConstant(instr) || (instr.op === "extract" && isFree(instr.args[1]));

/** `1` or `-1` if a loop ends by adding that to a local which it sets nowhere else. */
export function unitStep(step: InstrOf<"set">): number | undefined {
  const [value] = step.args;
  const [counter, amount] = value.args;
  if ((value.op !== "add" && value.op !== "sub") || counter.op !== "get" || counter.local !== step.local)
    return undefined;
  const size = value.type.lanes === 1 && value.type.kind !== "f32" ? Number(constantOf(amount)) | 0 : 0;
  return Math.abs(size) === 1 ? (value.op === "add" ? size : -size) : undefined;
}
