// Does `double` arithmetic in a working form, and keeps values in that form from one operation to the next.
//
// Each operation becomes `pack(operate(unpack(a), unpack(b)))`, where unpacking what was just packed gives the packed
// value itself. The optimiser then drops the packing that nobody reads, and shares the unpacking.

import { isNan } from "../../builtins/relational.js";
import { constant } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { CompareOp, Func, Instr, Local, Value } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { F32 } from "../../ir/types.js";
import { contains, walk } from "../../ir/walk.js";
import { exactReciprocal } from "../legalise/soft-floats.js";
import type { Linker } from "../specialise/link.js";
import { PAIRS, pairOf, type WorkingForm } from "./working-forms.js";

/** Operations that only pass values on. */
const PASSING = new Set<Instr["op"]>(["select", "construct", "extract", "insert", "neg"]);

/** How far to search. A variable that is not chosen is only slower. */
const MOST_SOURCES = 256;

const isDouble = ({ type }: Value): boolean => type.kind === "f64";

const isOperator = (instr: Instr): boolean => isDouble(instr) && ["add", "sub", "mul", "div"].includes(instr.op);

const isPositivePowerOfTwo = (value: Value): boolean => (exactReciprocal(value) ?? 0) > 0;

export function unpackDoubles(func: Func, form: WorkingForm, linker: Linker): Func | undefined {
  const unpacker = new Unpacker(form, linker);
  if (!contains(func.body, (instr) => unpacker.takesUnpacked(instr))) return undefined;
  unpacker.chooseLocals(func);
  return unpacker.run(func);
}

class Unpacker extends Rewriter {
  /** The variables that are kept in the working form, with one new variable for each lane. */
  private readonly locals = new Map<Local, Local[]>();

  constructor(
    private readonly form: WorkingForm,
    private readonly linker: Linker,
  ) {
    super();
  }

  takesUnpacked(instr: Instr): boolean {
    return isOperator(instr) || this.isCall(instr, "unpack");
  }

  /**
   * Chooses those that arithmetic updates from their own value, such as a running sum. Any other must keep its bits,
   * like a minimum that starts as `DBL_MAX`, which no pair holds.
   */
  chooseLocals({ body }: Func): void {
    const updated = new Set<Local>();
    const indexed = new Set<Local>();
    walk(body, (instr) => {
      if (instr.op !== "set" || !isDouble(instr.args[0])) return;
      const [value] = instr.args;
      if (this.isComputedFrom(value, instr.local)) updated.add(instr.local);
      if (value.op === "insert" && value.args[1].op !== "const") indexed.add(instr.local);
    });
    let room = this.form.mostLocals;
    for (const local of updated) {
      const { name, type } = local;
      if (indexed.has(local) || type.lanes > room) continue;
      room -= type.lanes;
      this.locals.set(
        local,
        Array.from({ length: type.lanes }, () => ({ name, type: this.form.type })),
      );
    }
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const lanes = (laneAt: (lane: number) => Value): Value =>
      this.construct(Array.from({ length: instr.type.lanes }, (_, lane) => laneAt(lane)));
    const operands = (lane: number): Value[] => args.map((arg) => this.extract(arg, lane));
    if (isOperator(instr)) return lanes((lane) => this.library("pack", this.operate(instr.op, operands(lane))));
    if (this.isCall(instr, "unpack")) return this.unpacked(args[0]);
    if (instr.op === "get" || instr.op === "set") {
      const held = this.locals.get(instr.local);
      if (!held) return this.copy(instr, args);
      if (instr.op === "get") return lanes((lane) => this.library("pack", this.get(held[lane])));
      for (const [lane, local] of held.entries()) this.set(local, this.unpacked(this.extract(args[0], lane)));
      return undefined;
    }
    if (!args.length || !isDouble(args[0])) return this.copy(instr, args);
    const allLanesAre = (test: (lane: Value) => boolean): boolean => args.every((arg) => this.lanes(arg).every(test));
    if (instr.op === "neg" && allLanesAre((lane) => this.isCall(lane, "pack"))) {
      return lanes((lane) => this.library("pack", this.library("neg", this.unpacked(operands(lane)[0]))));
    }
    if (this.form !== PAIRS || !allLanesAre((lane) => this.isWholePair(lane))) return this.copy(instr, args);
    if (isCompare(instr)) return lanes((lane) => this.comparePairs(instr.op, operands(lane)));
    if (instr.op !== "convert" || instr.type.kind !== "f32") return this.copy(instr, args);
    return lanes((lane) => this.extract(this.unpacked(operands(lane)[0]), 0));
  }

  private isCall(value: Value, name: string): boolean {
    return value.op === "call" && value.callee.name === this.form.prefix + name && !!value.callee.library;
  }

  private isComputedFrom(value: Value, local: Local): boolean {
    const isNumber = (each: Value): boolean => isDouble(each) || each.type === this.form.type;
    const sources = (start: readonly Value[], follows: (each: Value) => boolean): Value[] => {
      const found = new Set(start);
      for (const each of found) {
        if (follows(each) && found.size < MOST_SOURCES) for (const arg of each.args.filter(isNumber)) found.add(arg);
      }
      return [...found];
    };
    const passedOn = sources([value], ({ op }) => PASSING.has(op));
    const results = passedOn.filter((each) => isOperator(each) || this.isCall(each, "pack"));
    return sources(results, () => true).some((each) => each.op === "get" && each.local === local);
  }

  /** Whether a pair holds all of it. */
  private isWholePair(value: Value): boolean {
    if (value.op !== "const") return this.isCall(value, "pack");
    const [first, second] = pairOf(Number(value.value));
    return first + second === value.value;
  }

  private library(name: string, ...args: Value[]): Value {
    return this.linker.callLibrary(this, this.form.prefix + name, args);
  }

  private operate(op: string, [left, right]: readonly Value[]): Value {
    const reciprocal = op === "div" ? exactReciprocal(right) : undefined;
    if (reciprocal) return this.operate("mul", [left, constant(right.type, reciprocal)]);
    if (op === "mul" && this.form !== PAIRS && [left, right].some(isPositivePowerOfTwo)) {
      const operands = isPositivePowerOfTwo(right) ? [left, right] : [right, left];
      return this.library("scale", ...operands.map((operand) => this.unpacked(operand)));
    }
    if (op === "mul" || op === "div") return this.library(op, this.unpacked(left), this.unpacked(right));
    // A driver would take `x - x` on floats for zero.
    const second = this.form === PAIRS && left === right ? this.fence(this.addend(right)) : this.addend(right);
    return this.library("add", this.addend(left), op === "sub" ? this.library("neg", second) : second);
  }

  /** A sum of pairs tidies its own result, so a product need not be tidied first. */
  private addend(value: Value): Value {
    const unpacked = this.unpacked(value);
    return this.isCall(unpacked, "tidy") ? unpacked.args[0] : unpacked;
  }

  private unpacked(value: Value): Value {
    if (this.isCall(value, "pack")) return value.args[0];
    if (value.op === "const") return this.form.constant(this, Number(value.value));
    if (value.op === "select" && value.args.some((arm) => this.isCall(arm, "pack"))) {
      return this.select(value.args[0], this.unpacked(value.args[1]), this.unpacked(value.args[2]));
    }
    const from = value.op === "convert" ? value.args[0].type.name : "";
    if (this.form === PAIRS && ["f32", "i32", "u32"].includes(from)) return this.library(`from_${from}`, value.args[0]);
    return this.library("unpack", value);
  }

  private comparePairs(op: CompareOp, operands: readonly Value[]): Value {
    const order = this.library("order", ...operands.map((operand) => this.unpacked(operand)));
    // A driver may take `order <= 0` for the opposite of `order > 0`, which NaN belies.
    const holds = this.compare(op === "ne" ? "eq" : op, order, constant(F32, 0));
    const ordered = this.binary("and", holds, this.not(isNan(this, order)));
    return op === "ne" ? this.not(ordered) : ordered;
  }
}
