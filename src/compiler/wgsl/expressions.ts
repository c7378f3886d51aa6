// Prints values as WGSL expressions, with the brackets that its grammar demands and no others.

import { upperBound } from "../ir/bounds.js";
import { u32 } from "../ir/builder.js";
import { isCompare, OPPOSITE } from "../ir/fold.js";
import type { BinaryOp, Const, Instr, InstrOf, Local, Storage, Value } from "../ir/nodes.js";
import { foldBitcast } from "../ir/scalars.js";
import { F32, isFloat, isUnsigned, U32, withKind } from "../ir/types.js";
import { constantOf, isConstant, sameValue } from "../ir/walk.js";
import { entry } from "../maps.js";
import { hasLiteral, literal, typeName } from "./literals.js";
import type { Namer } from "./names.js";
import { isLone, type Resources } from "./resources.js";

/** How tightly an expression binds. WGSL lets only sums and products, and runs of one bit operator, go unbracketed. */
type Binding = "primary" | "unary" | "product" | "sum" | "shift" | "compare" | "&" | "|" | "^";
type Printed = readonly [text: string, binding: Binding];

const SYMBOLS = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  rem: "%",
  and: "&",
  or: "|",
  xor: "^",
  shl: "<<",
  shr: ">>",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
} as const;

/** WGSL checks a constant argument of these against their domain, even when the others are not constant. */
const CHECKS_CONSTANTS = /^(ldexp|smoothstep|extractBits|insertBits|subgroupShuffle)/;

const ATOMICS = {
  add: "Add",
  sub: "Sub",
  min: "Min",
  max: "Max",
  and: "And",
  or: "Or",
  xor: "Xor",
  exchange: "Exchange",
};

/** `f16x2+`, `f16x2-` and `f16x2*` compute on words that each hold two halves. */
export const isOnHalfPairs = (instr: Instr): boolean => instr.op === "intrinsic" && instr.fn.startsWith("f16x2");

const call = (name: string, args: readonly string[]): Printed => [`${name}(${args.join(", ")})`, "primary"];
const bracketed = ([text, binding]: Printed, ...allowed: Binding[]): string =>
  binding === "primary" || binding === "unary" || allowed.includes(binding) ? text : `(${text})`;
/** As one of several arguments: `f(a < b, c > d)` would start a template list. */
const asArgument = ([text, binding]: Printed): string =>
  binding === "compare" || binding === "shift" ? `(${text})` : text;

export class Expressions {
  private readonly names = new Map<Value | Local | Storage, string>();

  constructor(
    private readonly resources: Resources,
    private readonly namer: Namer,
  ) {}

  nameOf(thing: Value | Local | Storage): string {
    return entry(this.names, thing, () =>
      this.namer.claim(thing.name ?? ("op" in thing && thing.op === "paramWord" ? thing.label : "t")),
    );
  }

  /** A value by its name if it has been given one, and otherwise written out. */
  text(value: Value): string {
    return this.printed(value)[0];
  }

  argument(value: Value): string {
    return asArgument(this.printed(value));
  }

  negation(condition: Value): string {
    if (this.names.has(condition)) return `!${this.text(condition)}`;
    if (condition.op === "not") return this.text(condition.args[0]);
    if (isCompare(condition) && !isFloat(condition.args[0].type))
      return this.define({ ...condition, op: OPPOSITE[condition.op] })[0];
    return `!${bracketed(this.printed(condition))}`;
  }

  element(storage: Storage, index: Value): string {
    const { name, start } =
      storage.kind === "function" ? { name: this.nameOf(storage), start: 0 } : this.resources.array(storage);
    if (isLone(storage)) return name;
    if (index.op === "const") {
      // WGSL refuses a constant index that is out of range, even in code that never runs.
      const last = (storage.length || 2 ** 29) - 1;
      return `${name}[${start + Math.min(Number(index.value) >>> 0, last)}]`;
    }
    if (storage.kind !== "table" || !this.resources.isShared(storage)) return `${name}[${this.text(index)}]`;
    const within = `min(${index.type === U32 ? this.argument(index) : `u32(${this.text(index)})`}, ${storage.length - 1}u)`;
    return `${name}[${start ? `${start}u + ` : ""}${within}]`;
  }

  private printed(value: Value): Printed {
    const name = this.names.get(value);
    return name ? [name, "primary"] : this.define(value);
  }

  /** Keeps WGSL from evaluating a constant itself, since it refuses overflow, infinities and the like. */
  private hidden(value: Value): Printed {
    return call(this.resources.identity(value.type), [this.text(value)]);
  }

  private operands(instr: Instr): Printed[] {
    const hideFirst = instr.op !== "construct" && instr.args.every(isConstant);
    return instr.args.map((arg, index) => (hideFirst && !index ? this.hidden(arg) : this.printed(arg)));
  }

  private list(operands: readonly Printed[]): string[] {
    return operands.length > 1 ? operands.map(asArgument) : [operands[0][0]];
  }

  define(instr: Instr): Printed {
    const { type, args } = instr;
    switch (instr.op) {
      case "const":
        return this.constant(instr);
      case "get":
        return [this.nameOf(instr.local), "primary"];
      case "add":
      case "sub":
      case "mul":
      case "div":
      case "rem":
        return this.arithmetic(instr);
      case "and":
      case "or":
      case "xor": {
        const [left, right] = this.operands(instr);
        if (instr.op === "xor" && type.kind === "bool") return [`${bracketed(left)} != ${bracketed(right)}`, "compare"];
        const symbol = SYMBOLS[instr.op];
        return [`${bracketed(left, symbol)} ${symbol} ${bracketed(right)}`, symbol];
      }
      case "shl":
      case "shr":
        return [`${bracketed(this.operands(instr)[0])} ${SYMBOLS[instr.op]} ${this.shiftCount(args[1])}`, "shift"];
      case "eq":
      case "ne":
      case "lt":
      case "le":
      case "gt":
      case "ge": {
        const [left, right] = this.operands(instr).map((operand) => bracketed(operand, "product", "sum"));
        // Drivers make `!=` false for NaN.
        if (instr.op === "ne" && isFloat(args[0].type)) return [`!(${left} == ${right})`, "unary"];
        return [`${left} ${SYMBOLS[instr.op]} ${right}`, "compare"];
      }
      case "neg":
      case "not": {
        const [operand] = this.operands(instr);
        if (instr.op === "neg" && isUnsigned(type)) return [`${typeName(type)}(0) - ${bracketed(operand)}`, "sum"];
        const symbol = instr.op === "neg" ? "-" : type.kind === "bool" ? "!" : "~";
        return [symbol + (operand[1] === "primary" ? operand[0] : `(${operand[0]})`), "unary"];
      }
      case "select":
        return call("select", this.list(this.operands(instr).reverse()));
      case "convert":
        return call(typeName(type), this.list(this.operands(instr)));
      case "bitcast":
        return call(`bitcast<${typeName(type)}>`, this.list(this.operands(instr)));
      case "construct":
        return this.vector(instr);
      case "extract": {
        const [text, binding] = this.printed(args[0]);
        const vector = binding === "primary" ? text : `(${text})`;
        return [
          args[1].op === "const" ? `${vector}.${"xyzw"[Number(args[1].value)]}` : `${vector}[${this.text(args[1])}]`,
          "primary",
        ];
      }
      case "insert":
        return call(
          this.resources.laneSetter(type),
          args.map((arg) => this.argument(arg)),
        );
      case "intrinsic": {
        if (isOnHalfPairs(instr)) {
          const [left, right] = this.operands(instr).map(([text]) => `bitcast<vec2h>(${text})`);
          return call("bitcast<u32>", [`${left} ${instr.fn.at(-1)} ${right}`]);
        }
        const checks = CHECKS_CONSTANTS.test(instr.fn);
        const operands = this.operands(instr).map((operand, index) =>
          checks && index === 1 && isConstant(args[1]) ? this.hidden(args[1]) : operand,
        );
        return call(instr.fn, this.list(operands));
      }
      case "call":
        return call(
          this.resources.functionName(instr.callee),
          args.map((arg) => this.argument(arg)),
        );
      case "read": {
        const element = this.element(instr.storage, args[0]);
        // A small table is a WGSL constant, and so is its element at a constant index.
        if (instr.storage.kind === "table" && args[0].op === "const")
          return call(this.resources.identity(type), [element]);
        return instr.storage.atomic ? call("atomicLoad", [`&${element}`]) : [element, "primary"];
      }
      case "update": {
        const operands = args.slice(1).map((arg) => this.argument(arg));
        if (instr.fn !== "compareExchange")
          return call(`atomic${ATOMICS[instr.fn]}`, [`&${this.element(instr.storage, args[0])}`, ...operands]);
        return call(this.resources.compareExchange(instr.storage), [`u32(${this.text(args[0])})`, ...operands]);
      }
      case "length":
        return call("arrayLength", [`&${this.resources.array(instr.storage).name}`]);
      case "uniformRead":
        return call("workgroupUniformLoad", [`&${this.element(instr.storage, u32(0))}`]);
      case "texture":
        return call(instr.fn, [this.resources.texture(instr.texture), ...args.map((arg) => this.argument(arg))]);
      case "input":
        return [this.resources.input(instr.builtin, type), "primary"];
      case "paramWord":
        return [this.resources.param(instr.word, instr.label, type), "primary"];
      case "recordTag":
        return [
          `${this.resources.param({ kind: "logTag" }, "log_tag", U32)} + ${this.resources.record(instr.record)}u`,
          "sum",
        ];
      default:
        throw new Error(`no WGSL for ${instr.op}`);
    }
  }

  private constant(value: Const): Printed {
    if (hasLiteral(value))
      return [literal(value), Number(value.value) < 0 && value.value !== -(2 ** 31) ? "unary" : "primary"];
    return call("bitcast<f32>", [this.hidden(u32(Number(foldBitcast(F32, U32, value.value))))[0]]);
  }

  private arithmetic(instr: InstrOf<BinaryOp>): Printed {
    const operands = this.operands(instr);
    const divisor = instr.args[1];
    const lanes = divisor.op === "construct" ? divisor.args : [divisor];
    if ((instr.op === "div" || instr.op === "rem") && lanes.some((lane) => constantOf(lane) === 0))
      operands[1] = this.hidden(divisor);
    const [left, right] = operands;
    const symbol = SYMBOLS[instr.op];
    if (symbol === "+" || symbol === "-")
      return [`${bracketed(left, "product", "sum")} ${symbol} ${bracketed(right, "product")}`, "sum"];
    return [`${bracketed(left, "product")} ${symbol} ${bracketed(right)}`, "product"];
  }

  /** Unsigned and below 32, since shader compilers disagree on larger counts. */
  private shiftCount(count: Value): string {
    const unsigned = typeName(withKind(count.type, "u32"));
    const spread = (amount: number): string => (count.type.lanes > 1 ? `${unsigned}(${amount})` : `${amount}u`);
    const known = constantOf(count);
    if (known !== undefined) return spread(Number(known) & 31);
    const printed = isUnsigned(count.type)
      ? this.printed(count)
      : call(unsigned, [isConstant(count) ? this.hidden(count)[0] : this.text(count)]);
    return upperBound(count) < 32 ? bracketed(printed) : `(${bracketed(printed)} & ${spread(31)})`;
  }

  private vector({ type, args }: Instr): Printed {
    const [first] = args;
    const isSplat = args.every((lane) => sameValue(lane, first));
    return call(typeName(type), isSplat ? [this.text(first)] : args.map((lane) => this.argument(lane)));
  }
}
