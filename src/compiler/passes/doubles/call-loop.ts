// Turns a run of code into a loop in which each of some functions is called from one place. A trip runs the code up to
// the next call, and then that call. Every work-item takes the same trips, so none of the added branches diverges.
//
//   for (step = 0; step < 9; step++) {
//     switch (step) { case 0: order = (MUL, to slot 3, from slots 1 and 2);  case 1: ...code...; order = ... }
//     a = slots[order.first] or last;  b = slots[order.second] or last;
//     switch (order.callee) { case MUL: last = mul(a, b);  case ADD: last = add(a, b); }
//     if (order.to) slots[order.to] = last;
//   }

import { type Builder, u32 } from "../../ir/builder.js";
import type { Body, Func, Local, Value } from "../../ir/nodes.js";
import type { Rewriter } from "../../ir/rewrite.js";
import { VOID } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { hostZero } from "../legalise/fences.js";
import type { Call } from "./call-sites.js";
import { fromWords, NO_SLOT, type Slots, toWords, WORDS } from "./slots.js";

/** The code before a shared call, and that call. */
export interface Step {
  readonly code: Body;
  readonly call: Call;
}

/** An order is a list of numbers, two to a word: the callee, then the slots of the result and of each operand. */
const [CALLEE, RESULT, FIRST_OPERAND] = [0, 1, 2];
const FIELD_BITS = 16;
/** So many are read before the callee is chosen, which spares each callee its own reads. */
const COMMON_OPERANDS = 2;

function valuesUsedIn(code: Body): Set<Value> {
  const used = new Set<Value>();
  walk(code, ({ args }) => {
    for (const arg of args) used.add(arg);
  });
  return used;
}

function runOneOf(b: Builder, selector: Value, bodies: readonly Body[]): void {
  const cases = bodies.slice(0, -1).map((body, index) => ({ values: [index], body }));
  b.append({ op: "switch", type: VOID, args: [selector], cases, otherwise: bodies[bodies.length - 1] });
}

export class CallLoop {
  /** The last step that uses each value. The code after the loop counts as one more. */
  private readonly lastUse = new Map<Value, number>();
  private readonly madeInside: ReadonlySet<Value>;
  private readonly places = new Map<Value, number>();
  /** A call to each, and its number in an order. */
  private readonly callees = new Map<Func, { call: Call; index: number }>();
  private readonly order: readonly Local[];
  /** The latest call's result. Most are used by the next step alone, and never reach memory. */
  private readonly last: Local;

  /** The values of `steps` stay usable by the code `after` them. */
  constructor(
    private readonly b: Rewriter,
    private readonly slots: Slots,
    private readonly steps: readonly Step[],
    private readonly after: Body,
  ) {
    const codes = steps.map(({ code, call }) => [...code, call]);
    for (const [step, code] of [...codes, after].entries()) {
      for (const value of valuesUsedIn(code)) this.lastUse.set(value, step);
    }
    this.madeInside = new Set(codes.flat());
    const fields = FIRST_OPERAND + Math.max(...steps.map(({ call }) => call.args.length));
    this.order = Array.from({ length: Math.ceil(fields / 2) }, () => b.local("order", u32(0)));
    this.last = b.local("last", b.constant(WORDS, 0));
  }

  emit(): void {
    const { b, steps } = this;
    for (const value of steps.flatMap(({ call }) => call.args)) if (!this.madeInside.has(value)) this.keep(value);
    const stepBodies = steps.map((_, step) => b.collect(() => this.emitStep(step)));
    const emitTrip = (step: Value): void => {
      // A driver that knew the step could unroll the loop again.
      runOneOf(b, b.binary("xor", step, hostZero(b)), stepBodies);
      this.emitCall();
    };
    b.repeat(steps.length, emitTrip, 1);
    this.restore(this.after, steps.length);
    for (const slot of this.places.values()) this.slots.giveBack(slot);
  }

  private isUsedAfter(value: Value, step: number): boolean {
    return (this.lastUse.get(value) ?? 0) > step;
  }

  private keep(value: Value): number {
    const { b, slots } = this;
    return entry(this.places, value, () => {
      const slot = slots.take();
      slots.write(b, u32(slot), toWords(b, b.valueFor(value)));
      return slot;
    });
  }

  /** Fetches what `code` uses of the steps before `step`. */
  private restore(code: Body, step: number): void {
    const { b } = this;
    for (const value of valuesUsedIn(code)) {
      const slot = this.madeInside.has(value) ? this.places.get(value) : undefined;
      if (value === this.steps[step - 1]?.call) b.replace(value, fromWords(b, b.get(this.last), value.type));
      else if (slot) b.replace(value, fromWords(b, this.slots.read(b, u32(slot)), value.type));
    }
  }

  private emitStep(step: number): void {
    const { b, places, callees } = this;
    const { code, call } = this.steps[step];
    this.restore(code, step);
    b.inline(code);
    for (const value of code) if (this.isUsedAfter(value, step)) this.keep(value);
    const operands = call.args.map((arg) => (arg === this.steps[step - 1]?.call ? NO_SLOT : this.keep(arg)));
    for (const [value, slot] of places) {
      if (this.isUsedAfter(value, step)) continue;
      places.delete(value);
      this.slots.giveBack(slot);
    }
    const result = this.isUsedAfter(call, step + 1) ? entry(places, call, () => this.slots.take()) : NO_SLOT;
    const fields = [entry(callees, call.callee, () => ({ call, index: callees.size })).index, result, ...operands];
    for (const [index, word] of this.order.entries()) {
      const [low = 0, high = 0] = fields.slice(2 * index);
      b.set(word, u32(low | (high << FIELD_BITS)));
    }
  }

  private emitCall(): void {
    const { b, slots, last } = this;
    const calls = [...this.callees.values()].map(({ call }) => call);
    const count = Math.min(COMMON_OPERANDS, Math.max(...calls.map(({ args }) => args.length)));
    const common = Array.from({ length: count }, (_, index) => this.operand(index));
    const bodies = calls.map((call) =>
      b.collect(() => {
        const args = call.args.map(({ type }, index) => fromWords(b, common[index] ?? this.operand(index), type));
        b.set(last, toWords(b, b.append({ ...call, args })));
      }),
    );
    runOneOf(b, this.field(CALLEE), bodies);
    b.if(b.compare("ne", this.field(RESULT), NO_SLOT), () => slots.write(b, this.field(RESULT), b.get(last)));
  }

  private operand(index: number): Value {
    const { b } = this;
    const slot = this.field(FIRST_OPERAND + index);
    return b.select(b.compare("eq", slot, NO_SLOT), b.get(this.last), this.slots.read(b, slot));
  }

  private field(index: number): Value {
    const word = this.b.get(this.order[index >> 1]);
    return index & 1 ? this.b.binary("shr", word, FIELD_BITS) : this.b.binary("and", word, 2 ** FIELD_BITS - 1);
  }
}
