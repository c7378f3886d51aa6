// Gives warp-synchronous code the barriers that it assumes. Such code passes values through group memory with only
// `volatile` or a `mem_fence` between the steps, trusting that neighbours run each instruction together.
//
// A barrier goes between any two such accesses by which one work-item may meet another's. That is often inside
// `if (id < 32)`, and `legalise/predicate.ts` then walks the other work-items past it.

import { analysePointers, type PointsTo } from "../../analysis/points-to.js";
import { advancesItself } from "../../analysis/waiting.js";
import { NO_ARGS } from "../../ir/builder.js";
import type { Atomic, Body, Func, Instr, Label, Load, Loop, Store, Value, Variable } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { VOID } from "../../ir/types.js";
import { bodiesOf, constantOf, contains, isAccess, isExit, sameValue, walk } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import type { Compilation } from "../pass.js";
import { disguised } from "./dependencies.js";
import { type Items, ItemTracer, meetWithin, type Reach } from "./reach.js";

type Access = Load | Store | Atomic;
/** The accesses since the last barrier, on any path. */
type Pending = ReadonlySet<Access>;

const NONE: Pending = new Set();
/** Past this many accesses since a barrier, another costs less than comparing them. */
const MOST_PENDING = 64;

const isFence = (instr: Instr): boolean => instr.op === "barrier" && !!instr.ordersOnly && !instr.global;
const waits = (instr: Instr): boolean => instr.op === "barrier" && !instr.ordersOnly;
const isVolatile = (access: Access): boolean => access.op !== "atomic" && !!access.volatile;
/** Swaps make locks and retry loops, which count on no lockstep. */
const mayBeStep = (instr: Instr): instr is Access =>
  isAccess(instr) && !(instr.op === "atomic" && (instr.fn === "exchange" || instr.fn === "compareExchange"));
const union = (sets: readonly Iterable<Access>[]): Pending => new Set(sets.flatMap((set) => [...set]));

export function keepInLockstep(func: Func, { launch, target }: Compilation): Func {
  const planner = new Planner(func.body, new ItemTracer(func.body, launch), target.capabilities.lockstepWidth);
  // A work-item that spins never reaches a barrier, and the one that it waits for would be stuck there.
  const mayWait = !contains(func.body, (instr) => instr.op === "loop" && spins(instr));
  if (mayWait) planner.plan(func.body, NONE);
  const { needBarriers } = planner;
  const keptInOrder: ReadonlySet<Instr> = mayWait ? planner.inStep : planner.synchronous;
  let stores = 0;
  return rewrite(func, (b, instr, args) => {
    if (needBarriers.has(instr)) b.emit({ op: "barrier", type: VOID, args: NO_ARGS, global: false });
    if (!keptInOrder.has(instr) || (instr.op !== "load" && instr.op !== "store"))
      return isFence(instr) ? null : undefined;
    if (instr.op === "store") stores++;
    const placed = instr.op === "load" ? [disguised(b, args[0], stores)] : args;
    return b.emit({ ...instr, args: placed, volatile: true });
  });
}

/** Whether an access reads a flag or tries a lock in group memory. Repeating it changes nothing. */
function isPoll(instr: Instr): boolean {
  if (!isAccess(instr) || !["local", "generic"].includes(instr.args[0].type.space ?? "")) return false;
  if (instr.op !== "atomic") return instr.op === "load" && !!instr.volatile;
  const [operand, replacement] = instr.args.slice(1).map(constantOf);
  if (instr.fn === "add" || instr.fn === "sub") return operand === 0;
  // C11 keeps what it expects of a lock in a variable.
  return operand !== undefined || (replacement !== undefined && instr.args[1].op === "get");
}

/** Whether a loop does nothing but poll. */
function spins({ body }: Loop): boolean {
  const all: Instr[] = [];
  walk(body, (instr) => all.push(instr));
  const polls = all.filter(isPoll);
  const works = (instr: Instr): boolean =>
    waits(instr) || instr.op === "store" || (instr.op === "atomic" && !polls.includes(instr));
  return polls.length > 0 && !all.some(works) && !advancesItself(all, polls);
}

/** Whether a condition says that this work-item has just taken a lock, and so is alone in the branch. */
function holdsLock({ op, args: [attempt, free] }: Value): boolean {
  if (op !== "eq" || attempt.op !== "atomic" || attempt.fn !== "compareExchange") return false;
  return free.op === "const" && sameValue(attempt.args[1], free);
}

class Planner {
  /** The accesses and loops that a barrier must come before. */
  readonly needBarriers = new Set<Instr>();
  /** The accesses that are left to the hardware's own lockstep, or to a lock. */
  readonly inStep = new Set<Instr>();
  private readonly rootsOf: PointsTo;
  private readonly runners = new Map<Access, Items>();
  private readonly known = new Map<Access, Reach>();
  /** The loads and stores that have a fence, or a volatile access to their variable, between the same two barriers. */
  readonly synchronous = new Set<Access>();
  private readonly atBreaks = new Map<Label, Pending[]>();

  constructor(
    body: Body,
    private readonly tracer: ItemTracer,
    private readonly lockstepWidth: number,
  ) {
    this.rootsOf = analysePointers(body);
    this.findRunners(body, tracer.all);
    const stretches: Instr[][] = [[]];
    walk(body, (instr) => (waits(instr) ? stretches.push([]) : stretches[stretches.length - 1].push(instr)));
    for (const stretch of stretches) {
      const hasFence = stretch.some(isFence);
      const accesses = stretch.filter((instr) => this.isShared(instr)).filter(({ op }) => op !== "atomic");
      const marked = new Set(accesses.filter(isVolatile).flatMap((access) => this.variablesOf(access)));
      for (const access of accesses)
        if (hasFence || this.variablesOf(access).some((variable) => marked.has(variable))) this.synchronous.add(access);
    }
  }

  plan(body: Body, start: Pending): Pending {
    let pending = start;
    for (const instr of body) {
      if (instr.op === "break") this.atBreaks.get(instr.target)?.push(pending);
      if (waits(instr) || isExit(instr)) pending = NONE;
      else if (this.isShared(instr)) pending = union([this.before(instr, [instr], pending), [instr]]);
      else if (instr.op === "block" || instr.op === "loop") {
        const leaving: Pending[] = [];
        this.atBreaks.set(instr.label, leaving);
        if (instr.op === "block") leaving.push(this.plan(instr.body, pending));
        else this.planLoop(instr, pending);
        pending = union(leaving);
      } else if (instr.op === "if" && holdsLock(instr.args[0])) {
        const guarded = this.accessesIn(instr.whenTrue);
        for (const access of guarded) this.inStep.add(access);
        const leaving = union([pending, guarded]);
        walk(instr.whenTrue, (inner) => inner.op === "break" && this.atBreaks.get(inner.target)?.push(leaving));
        pending = union([guarded, this.plan(instr.whenFalse, pending)]);
      } else if (instr.op === "if" || instr.op === "switch") {
        pending = union(bodiesOf(instr).map((branch) => this.plan(branch, pending)));
      }
    }
    return pending;
  }

  private planLoop(loop: Loop, pending: Pending): void {
    const { body } = loop;
    const first = body.findIndex(waits);
    const earlier = this.before(loop, this.accessesIn(first < 0 ? body : body.slice(0, first)), pending);
    this.plan(body, union([earlier, this.accessesIn(body.slice(body.findLastIndex(waits) + 1))]));
  }

  /** Puts a barrier before `instr` if these accesses need one, and gives what is pending then. */
  private before(instr: Instr, accesses: readonly Access[], pending: Pending): Pending {
    const needsOne = (access: Access): boolean =>
      (pending.size > MOST_PENDING && this.synchronous.has(access)) ||
      [...pending].some((earlier) => this.mustWait(earlier, access));
    if (!accesses.some(needsOne)) return pending;
    this.needBarriers.add(instr);
    return NONE;
  }

  private mustWait(earlier: Access, later: Access): boolean {
    if (earlier.op === "load" && later.op === "load") return false;
    if (!this.synchronous.has(earlier) && !this.synchronous.has(later)) return false;
    const variables = this.variablesOf(later);
    if (!this.variablesOf(earlier).some((variable) => variables.includes(variable))) return false;
    const areWithin = (width: number): boolean => meetWithin(this.reachOf(earlier), this.reachOf(later), width);
    if (areWithin(1)) return false;
    if (!this.lockstepWidth || !areWithin(this.lockstepWidth)) return true;
    this.inStep.add(earlier).add(later);
    return false;
  }

  private reachOf(access: Access): Reach {
    return entry(this.known, access, () => this.tracer.reachOf(access, this.runners.get(access) as Items));
  }

  private variablesOf({ args }: Access): Variable[] {
    return [...this.rootsOf(args[0])].filter((root): root is Variable => root?.space === "local");
  }

  private isShared(instr: Instr): instr is Access {
    return this.runners.has(instr as Access);
  }

  private accessesIn(body: Body): Access[] {
    const accesses: Access[] = [];
    walk(body, (instr) => this.isShared(instr) && accesses.push(instr));
    return accesses;
  }

  private findRunners(body: Body, start: Items): void {
    let items = start;
    for (const instr of body) {
      if (instr.op === "if") {
        const [taking, skipping] = [true, false].map((truth) => this.tracer.where(items, instr.args[0], truth));
        this.findRunners(instr.whenTrue, taking);
        this.findRunners(instr.whenFalse, skipping);
        if (isExit(instr.whenTrue.at(-1))) items = skipping;
      } else if (mayBeStep(instr)) {
        if (this.variablesOf(instr).length) this.runners.set(instr, items);
      } else for (const inner of bodiesOf(instr)) this.findRunners(inner, items);
    }
  }
}
