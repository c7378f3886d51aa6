// Turns a run of code into a loop in which each of some functions is called from one place. A trip runs the code up to
// the next call, and then that call. Every work-item takes the same trips, so none of the added branches diverges.
//
//   for (step = 0; step < 9; step++) {
//     switch (step) { case 0: order = (MUL, to 2, from 0, from 1);  case 1: ...code...; order = ... }
//     switch (order.callee) { case MUL: slots[order.to] = mul(slots[order.first], slots[order.second]);  ... }
//   }
//
// Values pass between trips in an array. In variables, they would cost a driver time for each variable in each case.

import { read, write } from "../../ir/arrays.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Body, Func, Local, Storage, Value } from "../../ir/nodes.js";
import type { Rewriter } from "../../ir/rewrite.js";
import { laneOf, type Type, typeOf, U32, VOID } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { hostZero } from "../legalise/fences.js";
import type { Call } from "./call-sites.js";

/** The code before a shared call, and that call. */
export interface Step {
  readonly code: Body;
  readonly call: Call;
}

const SLOT = typeOf("u32", 4);
/** An order is a list of numbers, two to a word: the callee, then the slots of the result and of each operand. */
const FIELD_BITS = 16;

/** The array that holds values between trips. A function's loops share one. */
export class Slots {
  private readonly storage = {
    name: "slots",
    kind: "function",
    element: SLOT,
    length: 2,
    atomic: false,
    writable: true,
  };
  private readonly free: number[] = [];
  private taken = 0;

  take(): number {
    const slot = this.free.pop() ?? this.taken++;
    this.storage.length = Math.max(this.storage.length, this.taken);
    return slot;
  }

  giveBack(slot: number): void {
    this.free.push(slot);
  }

  load(b: Builder, index: Value, type: Type): Value {
    const words = b.lanes(read(b, this.storage as Storage, index)).slice(0, type.lanes);
    return b.construct(
      words.map((word) => (type.kind === "bool" ? b.compare("ne", word, 0) : b.bitcast(word, laneOf(type)))),
    );
  }

  store(b: Builder, index: Value, value: Value): void {
    const words = b
      .lanes(value)
      .map((lane) => (value.type.kind === "bool" ? b.convert(lane, U32) : b.bitcast(lane, U32)));
    write(b, this.storage as Storage, index, b.construct([0, 1, 2, 3].map((lane) => words[lane] ?? u32(0))));
  }
}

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

/** Rewrites `steps` into `b`. Their values stay usable by the code `after` them. */
export function emitCallLoop(b: Rewriter, steps: readonly Step[], after: Body, slots: Slots): void {
  const lastUse = new Map<Value, number>();
  for (const [step, code] of [...steps.map(({ code, call }) => [...code, call]), after].entries()) {
    for (const value of valuesUsedIn(code)) lastUse.set(value, step);
  }
  const inside = new Set(steps.flatMap(({ code, call }) => [...code, call]));
  const places = new Map<Value, number>();
  const callees = new Map<Func, { index: number; call: Call }>();
  const fields = 2 + Math.max(...steps.map(({ call }) => call.args.length));
  const order: Local[] = Array.from({ length: Math.ceil(fields / 2) }, () => b.local("order", u32(0)));

  const keep = (value: Value): number =>
    entry(places, value, () => {
      const slot = slots.take();
      slots.store(b, u32(slot), b.valueFor(value));
      return slot;
    });

  function restore(code: Body): void {
    for (const value of valuesUsedIn(code)) {
      const slot = places.get(value);
      if (slot !== undefined && inside.has(value)) b.replace(value, slots.load(b, u32(slot), value.type));
    }
  }

  function emitStep({ code, call }: Step, step: number): void {
    restore(code);
    b.inline(code);
    for (const value of code) if ((lastUse.get(value) ?? 0) > step) keep(value);
    const operands = call.args.map(keep);
    for (const [value, slot] of places) {
      if ((lastUse.get(value) ?? 0) > step) continue;
      places.delete(value);
      slots.giveBack(slot);
    }
    const { index } = entry(callees, call.callee, () => ({ index: callees.size, call }));
    const numbers = [index, entry(places, call, () => slots.take()), ...operands];
    for (const [i, word] of order.entries())
      b.set(word, u32((numbers[2 * i] ?? 0) | ((numbers[2 * i + 1] ?? 0) << FIELD_BITS)));
  }

  function field(index: number): Value {
    const word = b.get(order[index >> 1]);
    return index & 1 ? b.binary("shr", word, FIELD_BITS) : b.binary("and", word, 2 ** FIELD_BITS - 1);
  }

  function emitCall(call: Call): void {
    const args = call.args.map(({ type }, i) => slots.load(b, field(2 + i), type));
    slots.store(b, field(1), b.append({ ...call, args }));
  }

  for (const value of steps.flatMap(({ call }) => call.args)) if (!inside.has(value)) keep(value);
  const stepBodies = steps.map((each, step) => b.collect(() => emitStep(each, step)));
  const callBodies = [...callees.values()].map(({ call }) => b.collect(() => emitCall(call)));
  const emitTrip = (step: Value): void => {
    // A driver that knew the step could unroll the loop again.
    runOneOf(b, b.binary("xor", step, hostZero(b)), stepBodies);
    runOneOf(b, field(0), callBodies);
  };
  b.repeat(steps.length, emitTrip, 1);
  restore(after);
  for (const slot of places.values()) slots.giveBack(slot);
}
