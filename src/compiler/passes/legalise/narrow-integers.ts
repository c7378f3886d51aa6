// Holds each 8- and 16-bit integer in 32 bits, extended by its sign, and wraps after whatever may overflow.

import { constant } from "../../ir/builder.js";
import type { Const, Func, Instr, Value } from "../../ir/nodes.js";
import { Retyper } from "../../ir/retype.js";
import { isFloat, isInteger, isSigned, laneBits, type Type, withKind } from "../../ir/types.js";

export const lowerNarrowIntegers = (func: Func): Func => new NarrowIntegers().run(func);

class NarrowIntegers extends Retyper {
  protected typeFor(type: Type): Type {
    return isInteger(type) && laneBits(type) < 32 ? withKind(type, isSigned(type) ? "i32" : "u32") : type;
  }

  protected constantFor({ type, value }: Const): Value {
    return constant(this.typeFor(type), value);
  }

  protected lower(instr: Instr, args: readonly Value[]): Value | undefined {
    const { op, type } = instr;
    const [value] = args;
    switch (op) {
      case "bitcast":
      case "convert": {
        const from = instr.args[0].type;
        if (!this.changes(instr)) return this.convert(value, type);
        const whole = isFloat(from) ? this.convert(value, withKind(type, "i32")) : value;
        const converted = this.convert(whole, this.typeFor(type));
        const fits = from.kind === "bool" || (laneBits(from) < laneBits(type) && (isSigned(type) || !isSigned(from)));
        return fits ? converted : this.wrap(converted, type);
      }
      case "shl":
      case "shr": {
        const shifted = this.binary(op, value, this.binary("and", args[1], laneBits(type) - 1));
        return op === "shl" ? this.wrap(shifted, type) : shifted;
      }
      case "add":
      case "sub":
      case "mul":
      case "div":
        return this.wrap(this.binary(op, value, args[1]), type);
      case "neg":
      case "not":
        return this.wrap(this.unary(op, value), type);
      default:
        return undefined;
    }
  }

  private wrap(value: Value, type: Type): Value {
    const spare = 32 - laneBits(type);
    if (isSigned(type)) return this.binary("shr", this.binary("shl", value, spare), spare);
    return this.binary("and", value, 0xffffffff >>> spare);
  }
}
