// How often a loop runs: from the ranges of a counted loop's ends, or by running what is constant in any loop.

import { Builder, u32 } from "../ir/builder.js";
import { anyOf, type Fact, wrapped } from "../ir/facts.js";
import { fold } from "../ir/fold.js";
import type { Body, Instr, Local, Value } from "../ir/nodes.js";
import type { Rewriter } from "../ir/rewrite.js";
import { U32 } from "../ir/types.js";
import { assignedLocals, bodiesOf, isCompound, isExit, isPure } from "../ir/walk.js";
import type { CountedLoop } from "./loops.js";

/** How many trips pass a counted loop's test, unless it leaves early, and how far each moves the counter. */
export interface TripRange {
  readonly least: number;
  readonly most: number;
  readonly step: number;
}

/** `start` is the fact about the counter's local. Gives `undefined` if the counter might wrap round or never arrive. */
export function tripRange(counted: CountedLoop, start: Fact, bound: Fact): TripRange | undefined {
  const { counter, op, subtracts } = counted;
  if (counted.step.op !== "const" || op === "ne") return undefined;
  const step = (Number(counted.step.value) | 0) * (subtracts ? -1 : 1);
  // A falling counter is a rising one seen in a mirror.
  const rises = op === "lt" || op === "le";
  const seen = ({ min, max }: Fact): number[] => (rises ? [min, max] : [-max, -min]);
  const stride = rises ? step : -step;
  const [earliest, latest] = seen(wrapped(counter.type, start.min, start.max));
  const [nearest, furthest] = seen(bound).map((end) => end + Number(op === "le" || op === "ge"));
  if (stride <= 0 || furthest - 1 + stride > seen(anyOf(counter.type))[1]) return undefined;
  const trips = (distance: number): number => Math.max(Math.ceil(distance / stride), 0);
  return { least: trips(nearest - latest), most: trips(furthest - earliest), step };
}

export const descends = ({ op, subtracts }: CountedLoop): boolean =>
  op === "gt" || op === "ge" || (op === "ne" && subtracts);

/**
 * Emits how many trips start with the counter between where it is and the bound. Without sign, that holds for any
 * step. `b` must just have emitted a copy of the loop's `head`.
 */
export function emitTrips(b: Rewriter, counted: CountedLoop): Value {
  const [start, end] = [b.valueFor(counted.counter), b.valueFor(counted.bound)];
  const stride = b.convert(b.valueFor(counted.step), U32);
  const isDescending = descends(counted);
  const [low, high] = isDescending ? [end, start] : [start, end];
  const includesEnd = counted.op === "le" || counted.op === "ge";
  const toLast = b.binary("sub", b.convert(b.binary("sub", high, low), U32), includesEnd ? 0 : 1);
  const advance = isDescending === counted.subtracts ? stride : b.unary("neg", stride);
  const trips = b.binary("add", b.binary("div", toLast, advance), 1);
  return b.select(b.compare(includesEnd ? "le" : "lt", low, high), trips, u32(0));
}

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
