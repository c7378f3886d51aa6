// The range and the known bits of every integer, `bool` and pointer in a function, by abstract interpretation.
// A local has one fact for all of its life, and a branch sharpens the facts of the values that its condition tests.

import { deriveFact } from "../ir/fact-rules.js";
import {
  anyOf,
  bounded,
  either,
  exactly,
  type Fact,
  fits,
  hasFacts,
  isExact,
  knownLowBits,
  lowMask,
  sameFact,
  wrapped,
} from "../ir/facts.js";
import { isCompare, MIRRORED, OPPOSITE } from "../ir/fold.js";
import type { Body, CompareOp, If, Instr, Local, Loop, Value } from "../ir/nodes.js";
import { isInteger, type Type } from "../ir/types.js";
import { assignedLocals, bodiesOf, isExit, isFree } from "../ir/walk.js";
import { ScopedMap } from "./scoped-map.js";

/** A loop whose locals have not settled after this many rounds is given up on. */
const MOST_ROUNDS = 14;
/** How far a test's outcome is followed back into the values that made its operands. */
const DEEPEST_ASSUMPTION = 8;

/** What the caller knows of a value that the function does not compute, such as a parameter or a work-item's id. */
export type Given = (value: Value) => Fact | undefined;

export interface Integers {
  /** Holds wherever the value is used. */
  factOf(value: Value): Fact;
  /** Holds where `user` runs, given the branches that lead there. */
  factAt(user: Instr, value: Value): Fact;
  /** Holds for everything that a local is set to. */
  factHeldBy(local: Local): Fact;
}

/** The last analysis of each body, since several passes in a row may ask the same. */
const analyses = new WeakMap<Body, Interpreter>();

export function analyseIntegers(body: Body, given: Given = () => undefined): Integers {
  const last = analyses.get(body);
  if (last?.given === given) return last;
  const interpreter = new Interpreter(given);
  interpreter.visit(body);
  analyses.set(body, interpreter);
  return interpreter;
}

class Interpreter implements Integers {
  /** A local that nothing has set yet has no entry, and neither has a `get` of it. */
  private readonly facts = new Map<Value | Local, Fact>();
  private readonly assumed = new ScopedMap<Value, Fact>();
  private readonly assumedAt = new Map<Instr, readonly (Fact | undefined)[]>();
  /** The locals that the present round of the outermost loop has read, and whether one of them changed afterwards. */
  private read: Set<Local> | undefined;
  private isStale = false;
  /** What the present round has set each local to. */
  private readonly assigned = new Map<Local, Fact>();

  constructor(readonly given: Given) {}

  factOf(value: Value): Fact {
    if (!isFree(value)) return this.facts.get(value) ?? anyOf(value.type);
    return value.op === "const" ? exactly(value.type, value.value) : (this.given(value) ?? anyOf(value.type));
  }

  factAt(user: Instr, value: Value): Fact {
    return this.assumedAt.get(user)?.[user.args.indexOf(value)] ?? this.factOf(value);
  }

  factHeldBy(local: Local): Fact {
    return this.facts.get(local) ?? anyOf(local.type);
  }

  private readonly present = (value: Value): Fact => this.assumed.get(value) ?? this.factOf(value);
  private readonly assumptionOf = (value: Value): Fact | undefined => this.assumed.get(value);
  private readonly isUnset = (value: Value): boolean => value.op === "get" && !this.facts.has(value);

  visit(body: Body, condition?: Value, outcome = true): void {
    const mark = this.assumed.mark();
    if (condition) this.assume(condition, outcome);
    for (const instr of body) {
      this.noteAssumptions(instr);
      if (instr.op === "if") this.visitIf(instr);
      else if (instr.op === "loop" && !this.read) this.settle(instr);
      else if (instr.op === "set") this.visitSet(instr.local, instr.args[0]);
      else if (hasFacts(instr.type)) this.visitValue(instr);
      else for (const inner of bodiesOf(instr)) this.visit(inner);
    }
    this.assumed.rollBack(mark);
  }

  private noteAssumptions(instr: Instr): void {
    const { assumptionOf } = this;
    if (this.assumed.mark() && instr.args.some(assumptionOf)) this.assumedAt.set(instr, instr.args.map(assumptionOf));
    else if (this.read) this.assumedAt.delete(instr);
  }

  private visitValue(instr: Instr): void {
    if (instr.op === "get") this.read?.add(instr.local);
    let fact: Fact | undefined;
    if (instr.op === "get") fact = this.facts.get(instr.local);
    else if (instr.op === "select") fact = this.selected(instr);
    else fact = this.given(instr) ?? deriveFact(instr, this.present);
    if (fact) this.facts.set(instr, fact);
  }

  /** Each arm is seen under its own outcome. An arm that was never set may be taken to equal the other. */
  private selected({ type, args: [condition, ...arms] }: Instr): Fact {
    const known = this.present(condition);
    const facts = arms.flatMap((arm, index) => {
      if (this.isUnset(arm) || (isExact(known) && known.min === index)) return [];
      const mark = this.assumed.mark();
      if (condition.type.lanes === 1) this.assume(condition, !index);
      // The test may bound a term of the arm, as in `x > 0 ? x - 1 : last`.
      const isSum = (arm.op === "add" || arm.op === "sub") && !this.assumed.get(arm);
      const fact = isSum ? deriveFact(arm, this.present) : this.present(arm);
      this.assumed.rollBack(mark);
      return [fact];
    });
    return facts.length ? facts.reduce(either) : anyOf(type);
  }

  private visitSet(local: Local, value: Value): void {
    if (!hasFacts(local.type) || this.isUnset(value)) return;
    const old = this.facts.get(local);
    const joined = join(this.present(value), old);
    if (this.read) this.assigned.set(local, join(this.present(value), this.assigned.get(local)));
    if (old && sameFact(old, joined)) return;
    const wasRead = this.read?.has(local) === true;
    this.isStale ||= wasRead;
    this.facts.set(local, old && wasRead ? widen(local.type, old, joined) : joined);
  }

  private visitIf({ args: [condition], whenTrue, whenFalse }: If): void {
    this.visit(whenTrue, condition, true);
    if (whenFalse.length) this.visit(whenFalse, condition, false);
    if (isExit(whenTrue.at(-1))) this.assume(condition, false);
    else if (isExit(whenFalse.at(-1))) this.assume(condition, true);
  }

  /** Inner loops settle together with the outermost, so the time does not grow with the depth of nesting. */
  private settle({ body }: Loop): void {
    const before = new Map(Array.from(assignedLocals(body), (local) => [local, this.facts.get(local)]));
    let mayNarrow = true;
    for (let round = 1; round === 1 || this.isStale; round++) {
      if (round >= MOST_ROUNDS) {
        mayNarrow = false;
        for (const local of before.keys()) this.facts.set(local, anyOf(local.type));
      }
      this.read = new Set();
      this.isStale = false;
      this.assigned.clear();
      this.visit(body);
      if (this.isStale || !mayNarrow) continue;
      // Widening overshoots. Once the facts hold, a local has only what it came with and what it is set to.
      mayNarrow = false;
      for (const [local, assigned] of this.assigned) {
        const narrow = join(assigned, before.get(local));
        this.isStale ||= !sameFact(narrow, this.factHeldBy(local));
        this.facts.set(local, narrow);
      }
    }
    this.read = undefined;
  }

  private assume(condition: Value, outcome: boolean, depth = DEEPEST_ASSUMPTION): void {
    if (isFree(condition) || !depth) return;
    const [left, right] = condition.args;
    this.assumed.set(condition, exactly(condition.type, Number(outcome)));
    if (condition.op === "not") this.assume(left, !outcome, depth - 1);
    else if (condition.op === (outcome ? "and" : "or"))
      for (const part of condition.args) this.assume(part, outcome, depth - 1);
    else if (isCompare(condition) && isInteger(left.type)) {
      const op = outcome ? condition.op : OPPOSITE[condition.op];
      const [a, b] = [this.present(left), this.present(right)];
      this.sharpen(left, satisfying(left.type, a, op, b), depth);
      this.sharpen(right, satisfying(left.type, b, MIRRORED[op], a), depth);
    }
  }

  /** Also sharpens what the value was cast from, or was a constant away from. */
  private sharpen(value: Value, fact: Fact | undefined, depth: number): void {
    if (!fact || value.op === "const" || !depth) return;
    const old = this.present(value);
    const [min, max] = [Math.max(old.min, fact.min), Math.min(old.max, fact.max)];
    if (min > max) return;
    const sharp = bounded(value.type, min, max, old.zeros | fact.zeros, old.ones | fact.ones);
    this.assumed.set(value, sharp);
    const [source, amount] = value.args;
    if (value.op === "convert" && isInteger(source.type)) {
      const isReversible = fits(this.present(source), value.type) || hasSameWidth(source.type, value.type);
      if (isReversible) this.sharpen(source, wrapped(source.type, sharp.min, sharp.max), depth - 1);
    } else if ((value.op === "add" || value.op === "sub") && amount.op === "const" && isExact(this.present(amount))) {
      const back = Number(amount.value) * (value.op === "add" ? -1 : 1);
      this.sharpen(source, wrapped(source.type, sharp.min + back, sharp.max + back), depth - 1);
    }
  }
}

const join = (fact: Fact, other: Fact | undefined): Fact => (other ? either(fact, other) : fact);
const hasSameWidth = (a: Type, b: Type): boolean => a.kind.slice(1) === b.kind.slice(1);

/** What is known of `a` where `a op b` holds, or `undefined` if it cannot. */
function satisfying(type: Type, a: Fact, op: CompareOp, b: Fact): Fact | undefined {
  if (op === "eq") return b;
  let { min, max } = a;
  if (op === "lt" || op === "le") max = Math.min(max, b.max - Number(op === "lt"));
  else if (op === "gt" || op === "ge") min = Math.max(min, b.min + Number(op === "gt"));
  else if (isExact(b)) [min, max] = [min + Number(min === b.min), max - Number(max === b.min)];
  return min > max ? undefined : bounded(type, min, max);
}

/**
 * Moves a bound that is still moving a long way at once, so that few rounds are needed. It first stops short of the
 * type's end, where a test such as `i + 4 < n` can still be seen not to wrap.
 */
function widen(type: Type, old: Fact, joined: Fact): Fact {
  const any = anyOf(type);
  const min = joined.min === old.min ? old.min : joined.min >= 0 ? 0 : any.min;
  const short = Math.floor(Math.min(any.max / 2, 2 ** 48));
  const max = joined.max === old.max ? old.max : joined.max <= short ? short : any.max;
  // A shift could lose one known bit in each round. Alignment needs no more than four.
  const known = knownLowBits(joined);
  const kept = lowMask(known === knownLowBits(old) || isExact(old) ? known : Math.min(known, 4));
  return bounded(type, min, max, joined.zeros & kept, joined.ones & kept);
}
