// C's types: what they are, how they lie in memory, and how diagnostics spell them.

import { normalize } from "../ir/scalars.js";
import {
  type AddressSpace,
  IMAGE,
  isFloat,
  isSigned,
  laneBytes,
  pointerTo,
  type ScalarKind,
  type Type,
  typeOf,
  U32,
  VOID,
} from "../ir/types.js";
import { entry } from "../maps.js";
import type { ImageAccess } from "../program.js";

export type ScalarName =
  "bool" | "char" | "uchar" | "short" | "ushort" | "int" | "uint" | "long" | "ulong" | "half" | "float" | "double";
export type ImageName =
  "image1d_t" | "image1d_array_t" | "image1d_buffer_t" | "image2d_t" | "image2d_array_t" | "image3d_t";
export type { ImageAccess };

/** A scalar (one lane) or a vector. These are interned, so `===` compares them. An enum is an `int` or a `uint`. */
export interface NumericType {
  readonly kind: "numeric";
  /** Such as `uint` or `float4`. */
  readonly name: string;
  readonly scalar: ScalarName;
  readonly lanes: number;
  readonly ir: Type;
}

/** A type with what a declaration says about the object that has it. */
export interface Qualified {
  readonly type: CType;
  readonly space?: AddressSpace;
  readonly const?: boolean;
  readonly volatile?: boolean;
  readonly restrict?: boolean;
  /** `atomic_int` is an `int` with this. */
  readonly atomic?: boolean;
  /** The typedef's name by which the source gave the type. */
  readonly alias?: string;
  /** From an `aligned` attribute on a typedef. */
  readonly align?: number;
  /** Written as `size_t`, which is `uint` here and wider on most drivers. */
  readonly sizeType?: boolean;
  /** Written as `size_t` or one of its kin, such as `intptr_t`, with 32 bits. */
  readonly addressSized?: boolean;
}

/** The qualifiers are those of what is pointed to. */
export interface PointerType {
  readonly kind: "pointer";
  readonly target: CType;
  readonly space: AddressSpace;
  readonly const: boolean;
  readonly volatile: boolean;
  readonly atomic?: boolean;
  readonly addressSized?: boolean;
  readonly align?: number;
  /** The bytes that it takes in memory, if they are not 4. */
  readonly size?: number;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: CType;
  /** Absent in `int[]`. */
  readonly length?: number;
}

export interface Member extends Qualified {
  /** Empty for an anonymous struct or union. */
  readonly name: string;
  readonly offset: number;
}

/** A struct or union. Identity is what counts, and its definition fills it in. */
export interface RecordType {
  readonly kind: "struct" | "union";
  /** Such as `struct node`, or the first typedef's name for one with no tag. */
  name: string;
  /** Absent while the type is incomplete. */
  members?: readonly Member[];
  size: number;
  align: number;
}

interface ImageType {
  readonly kind: "image";
  readonly name: ImageName;
  readonly access: ImageAccess;
}

export interface OpaqueType {
  readonly kind: "void" | "sampler" | "event";
  readonly name: string;
}

export interface FunctionType {
  readonly kind: "function";
  readonly result: CType;
  readonly params: readonly CType[];
  /** Which of them, and whether the result, are written as a `size_t` of 32 bits. */
  readonly sizeParams: readonly boolean[];
  readonly sizeResult: boolean;
}

export type CType = NumericType | PointerType | ArrayType | RecordType | ImageType | OpaqueType | FunctionType;

const KINDS: Record<ScalarName, ScalarKind> = {
  bool: "bool",
  char: "i8",
  uchar: "u8",
  short: "i16",
  ushort: "u16",
  int: "i32",
  uint: "u32",
  long: "i64",
  ulong: "u64",
  half: "f16",
  float: "f32",
  double: "f64",
};
export const LANE_COUNTS: readonly number[] = [1, 2, 3, 4, 8, 16];

const byName = new Map<string, NumericType>();
const byIr = new Map<Type, NumericType>();
for (const scalar of Object.keys(KINDS) as ScalarName[]) {
  for (const lanes of scalar === "bool" ? [1] : LANE_COUNTS) {
    const name = lanes > 1 ? scalar + lanes : scalar;
    const type: NumericType = { kind: "numeric", name, scalar, lanes, ir: typeOf(KINDS[scalar], lanes) };
    byName.set(name, type);
    byIr.set(type.ir, type);
  }
}

/** The scalar or vector type called `name`, such as `uchar4`. */
export const numericNamed = (name: string): NumericType | undefined => byName.get(name);
export const numericNames = (): Iterable<string> => byName.keys();
/** The C type whose values have this IR type. There is none for a vector of `bool`. */
export const numericOf = (type: Type): NumericType => byIr.get(type) as NumericType;
export const numeric = (scalar: ScalarName, lanes = 1): NumericType => numericOf(typeOf(KINDS[scalar], lanes));

export const C_VOID: OpaqueType = { kind: "void", name: "void" };
export const SAMPLER: OpaqueType = { kind: "sampler", name: "sampler_t" };
export const EVENT: OpaqueType = { kind: "event", name: "event_t" };
export const C_BOOL = numeric("bool");
export const CHAR = numeric("char");
export const INT = numeric("int");
/** Also `size_t`, unless addresses have 64 bits. */
export const UINT = numeric("uint");
export const LONG = numeric("long");
export const ULONG = numeric("ulong");
export const FLOAT = numeric("float");
export const DOUBLE = numeric("double");

export const pointer = (
  target: CType,
  space: AddressSpace,
  qualifiers: Pick<Qualified, "const" | "volatile" | "atomic" | "addressSized"> = {},
  align?: number,
): PointerType => ({
  kind: "pointer",
  target,
  space,
  const: !!qualifiers.const,
  volatile: !!qualifiers.volatile,
  atomic: qualifiers.atomic,
  addressSized: qualifiers.addressSized,
  align,
});

export const isRecord = (type: CType): type is RecordType => type.kind === "struct" || type.kind === "union";
export const isAggregate = (type: CType): type is RecordType | ArrayType => isRecord(type) || type.kind === "array";
export const isVector = (type: CType): boolean => type.kind === "numeric" && type.lanes > 1;
/** Whether this is a scalar or vector of integers. `bool` counts. */
export const isIntegral = (type: CType): boolean => type.kind === "numeric" && !isFloat(type.ir);
export const isInteger = (type: CType): boolean => isIntegral(type) && !isVector(type);
/** As C means it: one number, or a pointer. */
export const isScalar = (type: CType): boolean =>
  type.kind === "pointer" || (type.kind === "numeric" && !isVector(type));
export const isFloating = (type: CType): boolean => type.kind === "numeric" && isFloat(type.ir);
export const isSignedInteger = (type: CType): boolean => type.kind === "numeric" && isSigned(type.ir);

export const elementOf = (type: NumericType): NumericType => numeric(type.scalar);
export const innermost = (type: CType): CType => (type.kind === "array" ? innermost(type.element) : type);

/** Makes a test for whether a type has such a member at any depth. Types can double at each level, so it remembers. */
export function memberSearch(matches: (member: Member) => boolean): (type: CType) => boolean {
  const answers = new WeakMap<RecordType, boolean>();
  return function search(outer): boolean {
    const type = innermost(outer);
    return (
      isRecord(type) &&
      entry(answers, type, () => !!type.members?.some((member) => matches(member) || search(member.type)))
    );
  };
}

/** Whether an integer type has this value. */
export const holds = (type: NumericType, value: bigint): boolean => BigInt(normalize(type.ir, value)) === value;

/** The IR type of a value. A struct or union is handled through a private pointer. */
export function irType(type: CType): Type {
  switch (type.kind) {
    case "numeric":
      return type.ir;
    case "pointer":
      return pointerTo(type.space);
    case "image":
      return IMAGE;
    case "sampler":
    case "event":
      return U32;
    case "void":
    case "function":
      return VOID;
    default:
      return pointerTo("private");
  }
}

export function isComplete(type: CType): boolean {
  if (type.kind === "array") return type.length !== undefined;
  return isRecord(type) ? !!type.members : type.kind !== "void" && type.kind !== "function";
}

/** `void` has a size of 1, for pointer arithmetic. */
export function sizeOf(type: CType): number {
  if (type.kind === "numeric") return laneBytes(type.ir) * (type.lanes === 3 ? 4 : type.lanes);
  if (type.kind === "array") return (type.length ?? 0) * sizeOf(type.element);
  if (isRecord(type)) return type.size;
  if (type.kind === "pointer") return type.size ?? 4;
  return type.kind === "void" ? 1 : 4;
}

export function alignOf(type: CType): number {
  if (type.kind === "array") return alignOf(type.element);
  return isRecord(type) ? type.align : sizeOf(type);
}

export const declaredAlignment = ({ type, align }: Qualified): number => align ?? alignOf(type);

/** The alignment that is left `offset` bytes into something aligned to `align`. */
export const alignAt = (align: number, offset: number): number => (offset ? Math.min(align, offset & -offset) : align);

/** C's compatibility. An array of unknown length matches any length. */
export function sameType(a: CType, b: CType): boolean {
  if (a === b) return true;
  if (a.kind === "pointer" && b.kind === "pointer") {
    const sameQualifiers = a.const === b.const && a.volatile === b.volatile && a.atomic === b.atomic;
    return a.space === b.space && sameQualifiers && sameType(a.target, b.target);
  }
  if (a.kind === "array" && b.kind === "array") {
    return (a.length ?? b.length) === (b.length ?? a.length) && sameType(a.element, b.element);
  }
  if (a.kind === "function" && b.kind === "function") return sameType(a.result, b.result) && sameParams(a, b);
  return a.kind === "image" && b.kind === "image" && a.name === b.name && a.access === b.access;
}

export const sameParams = (a: FunctionType, b: FunctionType): boolean =>
  a.params.length === b.params.length && a.params.every((param, i) => sameType(param, b.params[i]));

/** The type as source would write it, such as `const __global float *`. */
export function spell(type: CType, declarator = ""): string {
  if (type.kind === "pointer") {
    const { target } = type;
    const qualifiers = `${type.const ? "const " : ""}${type.volatile ? "volatile " : ""}`;
    const space = type.space === "private" ? "" : `__${type.space} `;
    if (target.kind === "pointer") return spell(target, `${qualifiers}${space}*${declarator}`);
    const wrapped = target.kind === "array" || target.kind === "function";
    return (
      qualifiers +
      space +
      (type.atomic ? "atomic_" : "") +
      spell(target, wrapped ? `(*${declarator})` : `*${declarator}`)
    );
  }
  if (type.kind === "array") return spell(type.element, `${declarator}[${type.length ?? ""}]`);
  if (type.kind === "function") {
    return spell(type.result, `${declarator}(${type.params.map((param) => spell(param)).join(", ") || "void"})`);
  }
  const name = type.kind === "image" ? `__${type.access} ${type.name}` : type.name;
  return declarator && declarator[0] !== "[" ? `${name} ${declarator}` : name + declarator;
}
