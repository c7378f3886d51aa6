// Splits the vectors that WGSL lacks into scalars, and spells out each bitcast that changes the number of lanes.

import { fromWords, toWords, WORD_PAIR } from "../../ir/bits.js";
import type { Func, Instr, Local, Value } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { isWide, laneOf } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";
import { entry } from "../../maps.js";

export const splitVectors = (func: Func): Func => (contains(func.body, needsSplit) ? new Splitter().run(func) : func);

function needsSplit(instr: Instr): boolean {
  if (isWide(instr.type) || instr.args.some((arg) => isWide(arg.type))) return true;
  if (instr.op !== "bitcast" || instr.type.lanes === instr.args[0].type.lanes) return false;
  // A 64-bit scalar and its two words are left for the pass on long integers.
  const types = [instr.type, instr.args[0].type];
  return !(types.includes(WORD_PAIR) && types.some((type) => type.lanes === 1));
}

class Splitter extends Rewriter {
  private readonly locals = new Map<Local, Local[]>();

  /** A wide value is a `construct` that stands in no list. Every use of it folds to its lanes. */
  override append(instr: Instr): Value {
    return isWide(instr.type) ? instr : super.append(instr);
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (!needsSplit(instr) || instr.op === "construct") return this.copy(instr, args);
    switch (instr.op) {
      case "get":
        return this.construct(this.partsOf(instr.local).map((part) => this.get(part)));
      case "set":
        for (const [lane, part] of this.partsOf(instr.local).entries()) this.set(part, this.extract(args[0], lane));
        return undefined;
      case "bitcast":
        return fromWords(this, toWords(this, args[0]), instr.type);
      case "extract":
        return this.lanes(args[0]).reduce((chosen, value, lane) => this.ifLane(args[1], lane, value, chosen));
      case "insert":
        return this.construct(this.lanes(args[0]).map((old, lane) => this.ifLane(args[1], lane, args[2], old)));
      default: {
        const type = laneOf(instr.type);
        const at = (lane: number): Value =>
          this.emit({ ...instr, type, name: undefined, args: args.map((arg) => this.extract(arg, lane)) });
        return this.construct(Array.from({ length: instr.type.lanes }, (_, lane) => at(lane)));
      }
    }
  }

  private ifLane(index: Value, lane: number, value: Value, otherwise: Value): Value {
    return this.select(this.compare("eq", index, lane), value, otherwise);
  }

  private partsOf(local: Local): Local[] {
    const part = (lane: number): Local => ({ name: `${local.name}_s${lane.toString(16)}`, type: laneOf(local.type) });
    return entry(this.locals, local, () => Array.from({ length: local.type.lanes }, (_, lane) => part(lane)));
  }
}
