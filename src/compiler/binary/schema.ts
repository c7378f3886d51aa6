// How a compiled program is stored. The types tie each codec to the IR, so a change there fails to compile here.
// These codecs also read format version 1: add a choice or an operation at the end of its list, and a field by `since`.

import type { Diagnostic, Position } from "../errors.js";
import type { Case, Func, Instr, InstrOf, Label, LaunchInstr, Local, Param, Scalar, Variable } from "../ir/nodes.js";
import { type Type, typeNamed } from "../ir/types.js";
import { LIMITS } from "../limits.js";
import type {
  ArgumentInfo,
  CodeOptions,
  HostField,
  HostType,
  KernelInfo,
  LanguageVersion,
  PointerQualifiers,
  Triple,
} from "../program.js";
import {
  bytes,
  type Codec,
  checked,
  count,
  integer,
  later,
  linked,
  list,
  mapped,
  oneOf,
  optional,
  record,
  shared,
  since,
  text,
  union,
} from "./codec.js";
import { crc32, damaged } from "./stream.js";

/**
 * Raise this when stored IR comes to mean something else in the same shape: when a built-in's `signature` is spelt
 * differently, say, or a fault in the front end is fixed. A change of shape needs nothing.
 */
const REVISION = 3;

/** What `IR_VERSION` was in the release that wrote format version 1. */
export const IR_OF_FORMAT_1 = 996265264;

/** The front end makes `builtin` calls, and only linking turns them into these. */
type LinkedOp = "atomic" | "intrinsic" | "workItem" | "subgroupQuery" | "barrier" | "collective" | "image";

export interface StoredProgram {
  /** Every function, with callees first. */
  readonly funcs: readonly Func[];
  readonly kernels: readonly KernelInfo[];
  readonly globals?: Variable;
  readonly types: readonly { readonly name: string; readonly type: HostType }[];
  readonly options: CodeOptions;
  readonly warnings: readonly Diagnostic[];
  readonly buildLog: string;
}

const flag = oneOf(false, true);
const name = shared(text);
const size = checked(count, (value) => value < 2 ** 32, "a size");
const align = checked(size, (value) => value > 0 && (value & (value - 1)) === 0, "an alignment");
const space = oneOf("private", "local", "constant", "global", "generic");
const at = optional(record<Position>({ file: name, line: count, column: count }));
const type: Codec<Type> = mapped(
  name,
  (value) => value.name,
  (stored) => typeNamed(stored) ?? damaged("a type is unknown"),
);

// JavaScript prints the shortest text that reads back as the same number.
const scalar: Codec<Scalar> = mapped(
  name,
  (value: Scalar) => (typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : `${value}`),
  (stored) => (/^-?\d{1,20}n$/.test(stored) ? BigInt(stored.slice(0, -1)) : Number(stored)),
);

const local = shared(record<Local>({ name, type }), true);
const label = shared(record<Label>({ name }), true);
const pointer = record<{ readonly offset: number; readonly target: Variable }>({
  offset: size,
  target: later("variable", () => variable),
});
/** Program-scope variables are mostly zero, so the zeros at the end of their block are left out. */
const withoutFinalZeros = (value: Variable): Variable =>
  value.space === "global" && value.bytes
    ? { ...value, bytes: value.bytes.subarray(0, value.bytes.findLastIndex(Boolean) + 1) }
    : value;

function withFinalZeros(value: Variable): Variable {
  if (value.space !== "global" || !value.bytes) return value;
  if (value.size > 2 * LIMITS.staticBytes) damaged("a variable is too large");
  const whole = new Uint8Array(value.size);
  whole.set(value.bytes);
  return { ...value, bytes: whole };
}

const storedVariable = record<Omit<Variable, "argument" | "shared">>({
  name,
  space,
  size,
  align,
  bytes: optional(bytes),
  pointers: optional(list(pointer)),
  at,
});
const variable: Codec<Variable> = linked(
  checked(
    mapped(storedVariable, withoutFinalZeros, withFinalZeros),
    (value) =>
      value.bytes?.length === (value.space === "constant" || value.space === "global" ? value.size : undefined) &&
      (value.pointers ?? []).every(({ offset }) => offset + 4 <= value.size),
    "a variable",
  ),
);

const body = list(later("instr", () => instr));
const access = { align, volatile: optional(flag), at };
const plain = <const Op extends string>(...ops: Op[]): Record<Op, Record<never, never>> =>
  Object.fromEntries(ops.map((op) => [op, {}])) as Record<Op, Record<never, never>>;

const instr: Codec<Instr> = shared(
  union<
    | Exclude<Instr, LaunchInstr | Param | { op: "fence" } | { op: LinkedOp }>
    | Omit<Param, "varies">
    | Omit<InstrOf<"fence">, "ifConstant">,
    "op",
    "type" | "args" | "name"
  >(
    "op",
    { type, args: body, name: optional(name) },
    {
      ...plain("add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge"),
      ...plain("neg", "not", "select", "convert", "bitcast", "construct", "extract", "insert", "fence", "return"),
      const: { value: scalar },
      param: { index: count },
      address: { variable },
      offset: { stride: integer },
      get: { local },
      set: { local },
      load: access,
      store: access,
      call: { callee: later("func", () => func), at },
      builtin: { fn: name, signature: name, at },
      printf: { format: name, at },
      if: { whenTrue: body, whenFalse: body },
      block: { label, body },
      loop: { label, body, unroll: optional(count) },
      switch: { cases: list(record<Case>({ values: list(integer), body })), otherwise: body },
      break: { target: label },
    },
  ) as Codec<Instr>,
  true,
);

const param = checked(instr, (value) => value.op === "param", "a parameter") as Codec<Instr> & Codec<Param>;
const func: Codec<Func> = shared(
  record<Omit<Func, "library" | "procedure" | "subGroupSize">>({
    name,
    params: list<Param>(param),
    result: type,
    body,
    inline: optional(flag),
    at,
  }),
);

/** Callees must come before their callers, or writing would recurse as deep as the calls do. */
export const FUNCS = list(func);

const scalarKind = oneOf("bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64");
const innerType = later("hostType", () => hostType);
const aggregate = { name, fields: list(record<HostField>({ name, offset: size, type: innerType })) };
const hostType: Codec<HostType> = shared(
  union<HostType, "kind", "size" | "align">(
    "kind",
    { size, align },
    {
      scalar: { scalar: scalarKind },
      vector: { scalar: scalarKind, lanes: oneOf<number>(2, 3, 4, 8, 16) },
      array: { element: innerType, length: size },
      struct: aggregate,
      union: aggregate,
    },
  ),
);

const triple: Codec<Triple> = mapped(
  checked(list(size), (sizes) => sizes.length === 3 && !sizes.includes(0), "a work-group size"),
  (value: Triple) => value,
  ([x, y, z]): Triple => [x, y, z],
);

const argument = record<ArgumentInfo>({
  name,
  type: name,
  addressSpace: space,
  byteLength: size,
  kind: oneOf("value", "buffer", "local", "image", "sampler"),
  layout: optional(hostType),
  readOnly: flag,
  access: since(2, optional(oneOf("read_only", "write_only", "read_write"))),
  typeName: since(2, optional(name)),
  qualifiers: since(2, optional(record<PointerQualifiers>({ const: flag, volatile: flag, restrict: flag }))),
});

export const PROGRAM = record<StoredProgram>({
  funcs: FUNCS,
  kernels: list(
    record<KernelInfo>({
      name,
      func: later("func", () => func),
      args: list(argument),
      requiredLocalSize: optional(triple),
      usesGroups: flag,
      requiredSubGroupSize: since(2, optional(align)),
      usesGlobals: since(2, flag, false),
      attributes: since(2, name, ""),
    }),
  ),
  globals: since(2, optional(variable)),
  types: list(record({ name, type: innerType })),
  options: record<CodeOptions>({
    fastMath: flag,
    unsafeMath: flag,
    exactDivideSqrt: flag,
    checkBounds: flag,
    languageVersion: since(2, oneOf<LanguageVersion>(100, 110, 120, 200, 300), 120),
    uniformGroups: since(2, flag, true),
    addressBits: since(2, oneOf(32, 64), 32),
    doubles: since(2, oneOf("exact", "pairs"), "exact"),
  }),
  warnings: list(
    record<Diagnostic>({
      severity: oneOf("error", "warning", "note"),
      file: name,
      line: count,
      column: count,
      message: name,
    }),
  ),
  buildLog: text,
});

/** Changes by itself with any operation, field or choice above. */
export const IR_VERSION = crc32(new TextEncoder().encode(`${REVISION} ${PROGRAM.shape}`));
