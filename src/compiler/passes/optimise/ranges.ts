// Value-range propagation: settles tests, drops masks that change nothing, divides without sign where no operand is
// negative, and does in 32 bits the 64-bit arithmetic that fits in them.

import { analyseIntegers, type Given, type Integers } from "../../analysis/integers.js";
import { decide } from "../../ir/fact-rules.js";
import { type Fact, fits, isExact } from "../../ir/facts.js";
import { isCompare } from "../../ir/fold.js";
import type { Func, Instr, InstrOf, Local, Value } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { BOOL, I32, isFloat, isInteger, isLong, isSigned, type Type, U32, unsignedOf } from "../../ir/types.js";
import { isPure, sameValue } from "../../ir/walk.js";
import { entry } from "../../maps.js";

/** Gives `undefined` if the ranges tell nothing new. */
export function propagateRanges(func: Func, given?: Given): Func | undefined {
  const rewriter = new RangeRewriter(analyseIntegers(func.body, given));
  const result = rewriter.run(func);
  return rewriter.hasChanged ? result : undefined;
}

/** The 32-bit type that holds every value of each fact. */
const wordFor = (...facts: Fact[]): Type | undefined =>
  [U32, I32].find((word) => facts.every((fact) => fits(fact, word)));

/** The low word of the result depends on the operands' low words alone. */
const LOW_WORD_OPS = new Set<Instr["op"]>(["add", "sub", "mul", "and", "or", "xor", "neg", "not"]);

class RangeRewriter extends Rewriter {
  hasChanged = false;
  private readonly narrowed = new Map<Local, Local>();

  constructor(private readonly integers: Integers) {
    super();
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const better = this.improve(instr, args);
    this.hasChanged ||= better !== undefined;
    return better === undefined ? this.copy(instr, args) : (better ?? undefined);
  }

  /** Gives the replacement's value, `null` for one with no value, or `undefined` if there is none. */
  private improve(instr: Instr, args: readonly Value[]): Value | null | undefined {
    const { type } = instr;
    const operand = (index: number): Fact => this.integers.factAt(instr, instr.args[index]);
    if ((instr.op === "if" || instr.op === "select") && args[0].type === BOOL && isExact(operand(0)))
      return this.copy(instr, [this.constant(BOOL, operand(0).min), ...args.slice(1)]) ?? null;
    if (instr.op === "set") return this.narrowLocal(instr, args);
    if (type.lanes > 1 || !(instr.op === "get" || isPure(instr))) return undefined;
    if (isFloat(type)) return instr.op === "convert" ? this.narrowOperands(instr, args, [operand(0)]) : undefined;
    if (type !== BOOL && !isInteger(type)) return undefined;

    const result = this.integers.factOf(instr);
    if (isExact(result)) return this.constant(type, result.min);
    if (instr.op === "get") return this.narrowLocal(instr, args);
    if (!instr.args.every((arg) => isInteger(arg.type) && arg.type.lanes === 1)) return undefined;
    const facts = instr.args.map((_, index) => operand(index));
    const unchanged = this.unchangedOperand(instr, facts);
    if (unchanged) return this.valueFor(unchanged);
    if (isCompare(instr)) return this.narrowOperands(instr, args, facts);
    const narrow = isLong(type) ? this.narrowResult(instr, args, facts, result) : undefined;
    return narrow ?? (instr.op === "div" || instr.op === "rem" ? this.divide(instr.op, args, facts) : undefined);
  }

  /** The old value that an instruction gives back as it was. */
  private unchangedOperand(instr: Instr, [a, b]: readonly Fact[]): Value | undefined {
    const [left, right] = instr.args;
    if (instr.op === "and" && !isLong(instr.type)) return (a.zeros | b.ones) === -1 ? left : undefined;
    if (instr.op === "rem") return a.min >= 0 && a.max < b.min ? left : undefined;
    if (instr.op === "shr" && left.op === "shl" && isExact(b) && sameValue(right, left.args[1]) && instr.type === I32) {
      const { min, max } = this.integers.factAt(left, left.args[0]);
      const limit = 2 ** (31 - (b.min & 31));
      return min >= -limit && max < limit ? left.args[0] : undefined;
    }
    if (instr.op !== "intrinsic" || (instr.fn !== "min" && instr.fn !== "max")) return undefined;
    const [lesser, greater] = decide("le", a, b) ? [left, right] : decide("le", b, a) ? [right, left] : [];
    return instr.fn === "min" ? lesser : greater;
  }

  private divide(op: "div" | "rem", args: readonly Value[], [a, b]: readonly Fact[]): Value | undefined {
    const { type } = args[0];
    if (a.min < 0 || b.min < 0) return undefined;
    const isMask = isExact(b) && !(b.min & (b.min - 1));
    const isAtMostOnce = op === "rem" && a.max < 2 * b.min && !isLong(type) && !isMask;
    if (!isSigned(type) && !isAtMostOnce) return undefined;
    const [dividend, divisor] = args.map((arg) => this.convert(arg, unsignedOf(type)));
    if (!isAtMostOnce) return this.convert(this.binary(op, dividend, divisor), type);
    const less = this.binary("sub", dividend, divisor);
    return this.convert(this.select(this.compare("lt", dividend, divisor), dividend, less), type);
  }

  private narrowOperands(instr: Instr, args: readonly Value[], facts: readonly Fact[]): Value | undefined {
    const word = isLong(args[0].type) ? wordFor(...facts) : undefined;
    return word && this.emit({ ...instr, args: args.map((arg) => this.convert(arg, word)) });
  }

  private narrowResult(instr: Instr, args: readonly Value[], facts: readonly Fact[], result: Fact): Value | undefined {
    const { op, type } = instr;
    const isShortShift = (op === "shl" || op === "shr") && facts[1].min >= 0 && facts[1].max < 32;
    let word: Type | undefined;
    if (LOW_WORD_OPS.has(op) || (op === "shl" && isShortShift)) word = wordFor(result);
    else if (op === "div" || op === "rem" || isShortShift) word = wordFor(result, ...facts);
    if (word)
      return this.convert(this.emit({ ...instr, type: word, args: args.map((arg) => this.convert(arg, word)) }), type);
    return undefined;
  }

  private narrowLocal(instr: InstrOf<"get" | "set">, [value]: readonly Value[]): Value | null | undefined {
    const { name, type } = instr.local;
    const word = isLong(type) && type.lanes === 1 ? wordFor(this.integers.factHeldBy(instr.local)) : undefined;
    if (!word) return undefined;
    const local = entry(this.narrowed, instr.local, () => ({ name, type: word }));
    if (instr.op === "get") return this.convert(this.get(local), type);
    this.set(local, this.convert(value, word));
    return null;
  }
}
