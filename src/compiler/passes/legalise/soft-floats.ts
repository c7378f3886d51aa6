// Replaces `double` and `half` by their bits, and their arithmetic by calls to the library.
// The other operations that take more than a few instructions go there too: 64-bit division and conversion.

import { upperBound } from "../../ir/bounds.js";
import { constant } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import { vectorOf } from "../../ir/lanes.js";
import type { BinaryOp, CompareOp, Const, Func, Instr, Value } from "../../ir/nodes.js";
import { Retyper } from "../../ir/retype.js";
import { foldBitcast, halfFromBits } from "../../ir/scalars.js";
import {
  F32,
  I32,
  isFloat,
  isLong,
  isSigned,
  laneBits,
  laneOf,
  type Type,
  typeOf,
  U32,
  unsignedOf,
  withKind,
} from "../../ir/types.js";
import { constantOf } from "../../ir/walk.js";
import type { Linker } from "../specialise/link.js";
import { onHalfPairs, suitsHalfPairs } from "./half-pairs.js";

const NEAREST_EVEN = constant(I32, 0);

export const lowerSoftFloats = (func: Func, linker: Linker): Func =>
  new SoftFloats(linker, linker.settings.options.exactDivideSqrt && !func.library).run(func);

const isSoft = ({ kind }: Type): boolean => kind === "f64" || kind === "f16";

const hasConstantLane = ({ op, args }: Value): boolean =>
  op === "const" || (op === "construct" && args.some(hasConstantLane));

/** Dividing by a power of two is multiplying by another. */
export function exactReciprocal(divisor: Value): number | undefined {
  const value = Number(constantOf(divisor));
  const exponent = Math.round(Math.log2(Math.abs(value)));
  return Math.abs(exponent) < 1000 && 2 ** exponent === Math.abs(value) ? 1 / value : undefined;
}

/** Generators make a float from a `ulong` that is shifted down to less than a word. */
const isTopBits = ({ op, args }: Value): boolean => op === "shr" && (Number(constantOf(args[1])) & 63) > 32;

class SoftFloats extends Retyper {
  constructor(
    private readonly linker: Linker,
    private readonly exactDivide: boolean,
  ) {
    super();
  }

  protected typeFor(type: Type): Type {
    return isSoft(type) ? unsignedOf(type) : type;
  }

  protected constantFor({ type, value }: Const): Value {
    return constant(unsignedOf(type), foldBitcast(type, unsignedOf(type), value) ?? 0);
  }

  protected override concerns(instr: Instr): boolean {
    const { op, type } = instr;
    if (op === "div" || op === "rem") return isLong(type) || isSoft(type) || (this.exactDivide && type.kind === "f32");
    if (op !== "convert") return super.concerns(instr);
    const types = [type, instr.args[0].type];
    if (this.roundsTwice(instr.args[0].type, type) && upperBound(instr.args[0]) >= 2 ** 31) return true;
    return types.some(isSoft) || (types.some(isLong) && types.some(isFloat));
  }

  protected lower(instr: Instr, args: readonly Value[]): Value | undefined {
    const from = instr.args[0] && laneOf(instr.args[0].type);
    const result = this.typeFor(instr.type);
    const { op } = instr;
    const reciprocal = op === "div" && from.kind === "f64" ? exactReciprocal(instr.args[1]) : undefined;
    if (reciprocal) {
      const factor = this.constantFor(constant(from, reciprocal));
      return this.byLane(result, [args[0]], (x) => this.library("__f64_mul", x, factor));
    }
    const { halfArithmetic } = this.linker.settings.target.capabilities;
    if (halfArithmetic && suitsHalfPairs(instr)) return onHalfPairs(this, instr, args);
    if (isCompare(instr)) return this.byLane(result, args, (x, y) => this.test(instr.op, from, x, y), false);
    switch (op) {
      case "neg":
        return this.negate(args[0]);
      case "convert":
        if (from.kind === "u64" && result.kind === "f32" && isTopBits(instr.args[0])) {
          return this.convert(this.convert(args[0], withKind(result, "i32")), result);
        }
        if (this.roundsTwice(from, result)) {
          const half = (bits: Value): Value => this.convert(this.convert(bits, withKind(result, "i32")), result);
          const upper = this.binary("mul", half(this.binary("shr", args[0], 16)), 65536);
          return this.binary("add", upper, half(this.binary("and", args[0], 0xffff)));
        }
        return this.byLane(result, args, (x) => this.cast(x, from, laneOf(instr.type)));
      case "add":
      case "sub":
      case "mul":
      case "div":
      case "rem":
        return this.byLane(result, args, (x, y) => {
          if (from === F32) return this.library("__divide_exact", x, y);
          if (from.kind === "f16") return this.throughFloat(op, [x, y], args);
          return op === "sub"
            ? this.library("__f64_add", x, this.negate(y))
            : this.library(`__${from.kind}_${op}`, x, y);
        });
      default:
        return undefined;
    }
  }

  private roundsTwice(from: Type, to: Type): boolean {
    return this.linker.settings.target.quirks.roundsWordsTwice && from.kind === "u32" && to.kind === "f32";
  }

  private library(name: string, ...args: Value[]): Value {
    return this.linker.callLibrary(this, name, args);
  }

  /** A software adapter takes long over each call site, so there the lanes of a vector share one. */
  private byLane(type: Type, args: readonly Value[], apply: (...lanes: Value[]) => Value, costly = true): Value {
    const loops = costly && this.linker.settings.target.tuning.loopsOverSoftLanes && type.lanes > 2;
    const laneAt = (lane: Value | number): Value => apply(...args.map((arg) => this.extract(arg, lane)));
    return vectorOf(this, type, laneAt, loops ? { unroll: 1 } : undefined);
  }

  private negate(bits: Value): Value {
    return this.binary("xor", bits, 1n << BigInt(laneBits(bits.type) - 1));
  }

  private fromHalf(bits: Value): Value {
    return this.library("__f16_to_f32", bits);
  }

  /** A float has over twice a half's digits, so rounding through it is exact. */
  private throughFloat(op: BinaryOp, lanes: readonly Value[], vectors: readonly Value[]): Value {
    // Drivers simplify `x - x`, `x / x`, `x * 0` and `x + 0` as if there were no NaN and one zero.
    const [x, y] = lanes.map((lane, side) => {
      const value = lane.op === "const" ? constant(F32, halfFromBits(Number(lane.value))) : this.fromHalf(lane);
      const isRepeated = side === 0 && vectors[0] === vectors[1];
      return isRepeated || hasConstantLane(vectors[side]) ? this.fence(value) : value;
    });
    return this.toHalf(this.binary(op, x, y));
  }

  private toHalf(value: Value): Value {
    return this.library("__f32_to_f16", value, NEAREST_EVEN);
  }

  private test(op: CompareOp, type: Type, x: Value, y: Value): Value {
    if (type.kind === "f16") {
      const left = this.fromHalf(x);
      return this.compare(op, left, x === y ? left : this.fromHalf(y));
    }
    if (op === "ne") return this.not(this.test("eq", type, x, y));
    if (op === "gt" || op === "ge") return this.test(op === "gt" ? "lt" : "le", type, y, x);
    return this.library(`__f64_${op}`, x, y);
  }

  private cast(value: Value, from: Type, to: Type): Value {
    if (from === to) return value;
    if (from.kind === "bool") return this.select(value, this.valueFor(constant(to, 1)), this.valueFor(constant(to, 0)));
    if (from.kind === "f16") return this.cast(this.fromHalf(value), F32, to);
    if (to.kind === "f16" && from.kind !== "f64") return this.toHalf(this.cast(value, from, F32));
    if (laneBits(from) < 64 && laneBits(to) < 64) return this.convert(value, to);
    if (laneBits(from) < 32)
      return this.cast(this.convert(value, isSigned(from) ? I32 : U32), isSigned(from) ? I32 : U32, to);
    if (laneBits(to) < 32 && !isFloat(to)) return this.convert(this.cast(value, from, typeOf("i32")), to);
    const rounds = isFloat(to) && laneBits(from) === 64;
    return this.library(`__${from.kind}_to_${to.kind}`, value, ...(rounds ? [NEAREST_EVEN] : []));
  }
}
