// One forward walk that replaces reads of locals by the values known to be in them, shares equal computations
// and loads, resolves constant branches, turns cheap branches into selects and unrolls short loops.
// It leaves dead code behind.

import { concernsMemory } from "../../analysis/aliasing.js";
import { costOf } from "../../analysis/cost.js";
import { mayLoop } from "../../analysis/progress.js";
import { ScopedMap } from "../../analysis/scoped-map.js";
import { tripCount } from "../../analysis/trip-count.js";
import type { Body, Func, If, Instr, Label, Local, Loop, Value } from "../../ir/nodes.js";
import { isFieldless, Rewriter } from "../../ir/rewrite.js";
import { VOID } from "../../ir/types.js";
import {
  assignedLocals,
  breaksFrom,
  contains,
  isCompound,
  isConstant,
  isExit,
  isFree,
  isPure,
  sameValue,
  withBodies,
} from "../../ir/walk.js";
import type { Target } from "../../target.js";
import { withoutBreaks } from "./tail-breaks.js";
import { exitWhenSkipped } from "./threading.js";
import { unrollLimit } from "./unroll-policy.js";

/** How many earlier users of a value are searched for an equal one. */
const SEARCH_DEPTH = 24;

interface Users {
  readonly instr: Instr;
  readonly version: number;
  readonly earlier: Users | undefined;
}

export function simplify(func: Func, target: Target): { func: Func; restructured: boolean } {
  const simplifier = new Simplifier(target);
  return { func: simplifier.run(func), restructured: simplifier.restructured };
}

class Simplifier extends Rewriter {
  /** Whether it made branches that another round may simplify. */
  restructured = false;
  private readonly known = new ScopedMap<Local, Value>();
  private readonly users = new ScopedMap<object | string, Users>();
  /** Grows wherever memory may have changed. A load equals only one of the same version. */
  private memoryVersion = 0;

  constructor(private readonly target: Target) {
    super();
  }

  override append(instr: Instr): Value {
    if (this.ended) return instr;
    if (instr.op === "get") {
      const value = this.known.get(instr.local);
      if (value) return value;
      this.known.set(instr.local, instr);
    } else if (instr.op === "set") {
      const [value] = instr.args;
      const present = this.known.get(instr.local);
      if (present && sameValue(present, value)) return instr;
      if (!isFree(value) && value.op !== "get") value.name ??= instr.local.name;
      this.known.set(instr.local, value);
    } else if (isPure(instr) || (instr.op === "load" && !instr.volatile)) {
      const equal = this.findOrRemember(instr);
      if (equal) return equal;
    } else if (concernsMemory(instr)) this.memoryVersion++;
    return super.append(instr);
  }

  private findOrRemember(instr: Instr): Instr | undefined {
    const key = instr.args.find((arg) => arg.op !== "address" && !isConstant(arg)) ?? instr.op;
    const version = instr.op === "load" ? this.memoryVersion : 0;
    const earlier = this.users.get(key);
    for (let user = earlier, depth = 0; user && depth < SEARCH_DEPTH; user = user.earlier, depth++) {
      if (user.version === version && sameComputation(user.instr, instr)) return user.instr;
    }
    this.users.set(key, { instr, version, earlier });
    return undefined;
  }

  /** Makes `if (a && b) {} else break` two tests, so that the first can be seen to bound a loop. */
  override inline(body: Body): void {
    for (let at = 0; at < body.length && !this.ended; at++) {
      const instr = body[at];
      const condition = instr.op === "if" && !instr.whenFalse.length ? this.valueFor(instr.args[0]) : undefined;
      const exit = condition && exitWhenSkipped(body, at, condition, (local) => this.known.get(local));
      if (!exit) {
        this.rewriteOne(instr);
        continue;
      }
      const test = { ...(instr as If), whenTrue: [{ ...exit }] };
      this.visit(test, [this.not(condition)]);
      this.inline((instr as If).whenTrue);
    }
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (!isCompound(instr) || args[0]?.op === "const") return this.copy(instr, args);
    if (instr.op === "if") this.visitIf(instr, args[0]);
    else if (instr.op === "loop") this.visitLoop(instr);
    else if (instr.op === "block") this.visitBlock(this.relabel(instr.label), () => this.inline(instr.body));
    else {
      const result = this.append(withBodies({ ...instr, args }, (body) => this.branch(body)));
      this.forget([result]);
    }
    return undefined;
  }

  /** Gives a function that takes back everything learnt from now on. */
  private checkpoint(): () => void {
    const known = this.known.mark();
    const users = this.users.mark();
    return () => {
      this.known.rollBack(known);
      this.users.rollBack(users);
    };
  }

  private branch(body: Body): Instr[] {
    const restore = this.checkpoint();
    const result = this.rewriteBody(body);
    restore();
    return result;
  }

  private forget(body: Body): void {
    for (const local of assignedLocals(body)) this.known.set(local, undefined);
  }

  private visitIf(instr: If, condition: Value): void {
    const leaves = isExit(instr.whenTrue.at(-1));
    if (leaves || isExit(instr.whenFalse.at(-1))) {
      const [leaving, staying] = leaves ? [instr.whenTrue, instr.whenFalse] : [instr.whenFalse, instr.whenTrue];
      const args = [leaves ? condition : this.not(condition)];
      const whenTrue = this.branch(leaving);
      this.append({ ...instr, args, whenTrue, whenFalse: [] });
      this.inline(staying);
      return;
    }
    const whenTrue = this.branch(instr.whenTrue);
    const whenFalse = this.branch(instr.whenFalse);
    if (this.isCheap([...whenTrue, ...whenFalse])) {
      this.speculate(condition, whenTrue, whenFalse);
      return;
    }
    if (whenTrue.length) this.append({ ...instr, args: [condition], whenTrue, whenFalse });
    else this.append({ ...instr, args: [this.not(condition)], whenTrue: whenFalse, whenFalse: [] });
    this.forget(whenTrue);
    this.forget(whenFalse);
  }

  /** Whether running both branches costs less than choosing one. */
  private isCheap(body: Body): boolean {
    let budget = this.target.tuning.speculatedCost;
    return body.every((instr) => {
      budget -= costOf(instr);
      if (instr.op === "set" || instr.op === "get") return instr.local.type.kind !== "image";
      if (budget < 0 || (instr.op === "call" && (!this.target.tuning.speculatesCalls || mayLoop([instr]))))
        return false;
      return isPure(instr) && instr.op !== "read" && instr.op !== "image" && instr.op !== "texture";
    });
  }

  /** A simplified branch reads a local only before it sets it, so the sets can all wait until the end. */
  private speculate(condition: Value, whenTrue: Body, whenFalse: Body): void {
    const [yes, no] = [whenTrue, whenFalse].map((body) => {
      this.inline(body.filter((instr) => instr.op !== "set"));
      return new Map(
        body.flatMap((instr) => (instr.op === "set" ? [[instr.local, this.valueFor(instr.args[0])]] : [])),
      );
    });
    const chosen = [...new Set([...yes.keys(), ...no.keys()])].map((local) => ({
      local,
      value: this.select(condition, yes.get(local) ?? this.get(local), no.get(local) ?? this.get(local)),
    }));
    for (const { local, value } of chosen) this.set(local, value);
  }

  private visitBlock(label: Label, fill: () => void): void {
    const restore = this.checkpoint();
    const body = this.collect(fill);
    const last = body.at(-1);
    if (last?.op === "break" && last.target === label) body.pop();
    let result: Body = body;
    if (breaksFrom(body, label)) {
      restore();
      this.forget(body);
      const branches = withoutBreaks(body, label);
      this.restructured ||= branches !== undefined;
      result = branches ?? [{ op: "block", type: VOID, args: [], label, body }];
    }
    for (const instr of result) super.append(instr);
  }

  private visitLoop(old: Loop): void {
    const assigned = assignedLocals(old.body);
    this.hoistFromTest(old.body, assigned);
    const start = new Map<Local, Value>();
    const restore = this.checkpoint();
    for (const local of assigned) {
      const value = this.known.get(local);
      if (value) start.set(local, value);
      this.known.set(local, undefined);
    }
    this.memoryVersion++;
    const label = this.relabel(old.label);
    const loop = { ...old, label, body: this.branch(old.body) };
    const trips = tripCount(loop.body, start, unrollLimit(loop, start, this.target));
    if (trips === undefined) {
      this.appendAsFor(loop, start);
      return;
    }
    restore();
    this.visitBlock(label, () => {
      for (let trip = 0; trip < trips; trip++) this.duplicate(loop.body);
    });
  }

  /** Sets the counter just before the loop and steps it last, which is the shape that prints as a `for`. */
  private appendAsFor(loop: Loop, start: ReadonlyMap<Local, Value>): void {
    const { body } = loop;
    const counter = body[0]?.op === "get" ? body[0].local : undefined;
    const at = body.findLastIndex((instr) => instr.op === "set" && instr.local === counter);
    const after = body.slice(at + 1);
    const first = counter && start.get(counter);
    if (
      !first ||
      at < 0 ||
      contains(after, (instr) => isExit(instr) || ("local" in instr && instr.local === counter))
    ) {
      this.append(loop);
      return;
    }
    super.append({ op: "set", type: VOID, args: [first], local: counter });
    this.append({ ...loop, body: [...body.slice(0, at), ...after, body[at]] });
  }

  /** Computes a loop's bound before the loop, where the copy inside will find it. Tint then sees a finite loop. */
  private hoistFromTest(body: Body, assigned: ReadonlySet<Local>): void {
    const varying = new Set<Value>();
    for (const instr of body) {
      if (isCompound(instr)) return;
      const fixed = instr.op === "get" ? !assigned.has(instr.local) : isPure(instr);
      if (fixed && !instr.args.some((arg) => varying.has(arg))) this.duplicate([instr]);
      else varying.add(instr);
    }
  }
}

function sameComputation(a: Instr, b: Instr): boolean {
  if (a.op !== b.op || a.type !== b.type || a.args.length !== b.args.length) return false;
  if (!a.args.every((arg, index) => sameValue(arg, b.args[index]))) return false;
  if (isFieldless(b)) return true;
  for (const key in b) {
    if (key !== "args" && key !== "name" && key !== "at" && a[key as keyof Instr] !== b[key as keyof Instr])
      return false;
  }
  return true;
}
