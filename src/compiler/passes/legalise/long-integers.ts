// Replaces each 64-bit integer by a pair of words. Halves that are constant or unused then fold away by themselves.

import { WORD_PAIR } from "../../ir/bits.js";
import { u32 } from "../../ir/builder.js";
import type { CompareOp, Const, Func, Instr, Value } from "../../ir/nodes.js";
import { Retyper } from "../../ir/retype.js";
import { I32, isSigned, laneBytes, type Type, U32 } from "../../ir/types.js";
import { sweep } from "../optimise/sweep.js";
import { highWord, lowWord, type Product, takesAddend } from "./word-products.js";

export function lowerLongIntegers(func: Func): Func {
  const lowering = new LongIntegers();
  const lowered = lowering.run(func);
  // A product that was made again with an addend would make its loop seem too costly to unroll.
  return lowering.hasRemade ? sweep(lowered) : lowered;
}

type Pair = readonly Value[];

/** A product of two words, with terms that add to its high word alone. */
interface LongProduct {
  readonly product: Product;
  readonly above: readonly Value[];
  readonly low: Value;
}

class LongIntegers extends Retyper {
  hasRemade = false;
  /** The products so far, by their high words. */
  private readonly products = new Map<Value, LongProduct>();

  protected typeFor(type: Type): Type {
    return laneBytes(type) === 8 ? WORD_PAIR : type;
  }

  protected constantFor(old: Const): Value {
    const value = BigInt(old.value);
    return this.construct([this.constant(U32, value), this.constant(U32, value >> 32n)]);
  }

  protected lower(instr: Instr, args: readonly Value[]): Value | undefined {
    const { op } = instr;
    const signed = isSigned(instr.args[0]?.type ?? instr.type);
    const pair = (index: number): Pair => this.lanes(args[index]);
    switch (op) {
      case "bitcast":
        return args[0];
      case "convert": {
        if (this.changes(instr.args[0])) return this.changes(instr) ? args[0] : this.convert(pair(0)[0], instr.type);
        const low = this.convert(args[0], U32);
        return this.construct([low, signed ? this.shiftSigned(low, 31) : u32(0)]);
      }
      case "select":
        return this.construct(pair(1).map((half, index) => this.select(args[0], half, pair(2)[index])));
      case "not":
        return this.construct(pair(0).map((half) => this.not(half)));
      case "and":
      case "or":
      case "xor":
        return this.construct(pair(0).map((half, index) => this.binary(op, half, pair(1)[index])));
      case "neg":
        return this.construct(this.subtract([u32(0), u32(0)], pair(0)));
      case "add":
        return this.construct(
          this.addToProduct(pair(0), pair(1)) ?? this.addToProduct(pair(1), pair(0)) ?? this.add(pair(0), pair(1)),
        );
      case "sub":
        return this.construct(this.subtract(pair(0), pair(1)));
      case "mul":
        return this.construct(this.multiply(pair(0), pair(1)));
      case "shl":
      case "shr":
        return this.construct(this.shift(op, pair(0), pair(1)[0], signed));
      case "eq":
      case "ne":
      case "lt":
      case "le":
      case "gt":
      case "ge":
        return this.test(op, pair(0), pair(1), signed);
      default:
        return undefined;
    }
  }

  private add([low, high]: Pair, other: Pair): Pair {
    const sum = this.binary("add", low, other[0]);
    const carry = this.convert(this.compare("lt", sum, other[0]), U32);
    return [sum, this.binary("add", this.binary("add", high, other[1]), carry)];
  }

  private subtract([low, high]: Pair, other: Pair): Pair {
    const borrow = this.convert(this.compare("lt", low, other[0]), U32);
    return [this.binary("sub", low, other[0]), this.binary("sub", this.binary("sub", high, other[1]), borrow)];
  }

  private multiply([low, high]: Pair, other: Pair): Pair {
    const above = [this.binary("mul", low, other[1]), this.binary("mul", high, other[0])];
    const [x, y] = low.op === "const" ? [other[0], low] : [low, other[0]];
    return this.wordsOf({ x, y, addends: [] }, above);
  }

  private wordsOf(product: Product, above: readonly Value[]): Pair {
    const low = lowWord(this, product);
    const high = above.reduce((sum, term) => this.binary("add", sum, term), highWord(this, product));
    this.products.set(high, { product, above, low });
    return [low, high];
  }

  /** Gives `undefined` unless the first is a product that has room for another addend. */
  private addToProduct([low, high]: Pair, other: Pair): Pair | undefined {
    const known = this.products.get(high);
    if (known?.low !== low || !takesAddend(known.product)) return undefined;
    const { product, above } = known;
    this.hasRemade = true;
    return this.wordsOf({ ...product, addends: [...product.addends, other[0]] }, [...above, other[1]]);
  }

  private shiftSigned(word: Value, count: Value | number): Value {
    const amount = typeof count === "number" ? count : this.convert(count, I32);
    return this.convert(this.binary("shr", this.convert(word, I32), amount), U32);
  }

  private shift(op: "shl" | "shr", [low, high]: Pair, count: Value, signed: boolean): Pair {
    const [source, receiver, back] = op === "shl" ? ([low, high, "shr"] as const) : ([high, low, "shl"] as const);
    const arithmetic = signed && op === "shr";
    const within = this.binary("and", count, 31);
    // The bits that cross over. Shifting twice gives none for a count of 0.
    let crossing: Value;
    if (within.op === "const") crossing = within.value ? this.binary(back, source, 32 - Number(within.value)) : u32(0);
    else crossing = this.binary(back, this.binary(back, source, 1), this.binary("xor", within, 31));
    const moved = arithmetic ? this.shiftSigned(source, within) : this.binary(op, source, within);
    const received = this.binary("or", this.binary(op, receiver, within), crossing);
    const whole = this.compare("ne", this.binary("and", count, 32), 0);
    const halves = [
      this.select(whole, moved, received),
      this.select(whole, arithmetic ? this.shiftSigned(source, 31) : u32(0), moved),
    ];
    return op === "shl" ? halves.reverse() : halves;
  }

  private test(op: CompareOp, [low, high]: Pair, other: Pair, signed: boolean): Value {
    const onLow = this.compare(op, low, other[0]);
    if (op === "eq" || op === "ne")
      return this.binary(op === "eq" ? "and" : "or", onLow, this.compare(op, high, other[1]));
    const type = signed ? I32 : U32;
    const onHigh = (test: CompareOp): Value =>
      this.compare(test, this.convert(high, type), this.convert(other[1], type));
    // Against a low word of zero, the high words decide `<` and `>=` alone.
    if (onLow.op === "const" && Boolean(onLow.value) === (op === "le" || op === "ge")) return onHigh(op);
    const isDecided = onHigh(op === "lt" || op === "le" ? "lt" : "gt");
    return this.binary("or", isDecided, this.binary("and", this.compare("eq", high, other[1]), onLow));
  }
}
