// Finds how often a loop runs by running what is constant in it.

import { Builder } from "../ir/builder.js";
import { fold } from "../ir/fold.js";
import type { Body, Instr, Local, Value } from "../ir/nodes.js";
import { assignedLocals, bodiesOf, isCompound, isExit, isPure } from "../ir/walk.js";

/** `unknown` is for a trip that passed no exit with a constant condition, so that none ever will end the loop. */
type Outcome = "left" | "stayed" | "unknown";

/**
 * How many times the body is entered at most, counting the entry that leaves, if that is no more than `limit`.
 * `start` holds the locals that are known before the loop.
 */
export function tripCount(body: Body, start: ReadonlyMap<Local, Value>, limit: number): number | undefined {
  const machine = new ConstantMachine(start);
  for (let trips = 1; trips <= limit; trips++) {
    const outcome = machine.runTrip(body);
    if (outcome !== "stayed") return outcome === "left" ? trips : undefined;
  }
  return undefined;
}

class ConstantMachine {
  private readonly scratch = new Builder();
  /** The locals and the values that hold a known constant. */
  private readonly constants = new Map<Local | Value, Value>();

  constructor(start: ReadonlyMap<Local, Value>) {
    for (const [local, value] of start) this.learn(local, value);
  }

  runTrip(body: Body): Outcome {
    let outcome: Outcome = "unknown";
    for (const instr of body) {
      if (isExit(instr)) return "left";
      if (!isCompound(instr)) {
        this.evaluate(instr);
        continue;
      }
      const bodies = bodiesOf(instr);
      const condition = instr.op === "if" ? this.known(instr.args[0]) : undefined;
      if (condition?.op === "const") {
        if (isExit(bodies[condition.value ? 0 : 1].at(-1))) return "left";
        if (bodies.some((inner) => isExit(inner.at(-1)))) outcome = "stayed";
      }
      for (const local of assignedLocals([instr])) this.constants.delete(local);
    }
    return outcome;
  }

  private evaluate(instr: Instr): void {
    if (instr.op === "get") this.learn(instr, this.constants.get(instr.local));
    else if (instr.op === "set") this.learn(instr.local, this.known(instr.args[0]));
    else if (isPure(instr) && instr.args.some((arg) => this.constants.has(arg))) {
      this.learn(instr, fold(this.scratch, { ...instr, args: instr.args.map((arg) => this.known(arg)) }));
    } else this.constants.delete(instr);
  }

  private known(value: Value): Value {
    return this.constants.get(value) ?? value;
  }

  private learn(thing: Local | Value, value: Value | undefined): void {
    if (value?.op === "const") this.constants.set(thing, value);
    else this.constants.delete(thing);
  }
}
