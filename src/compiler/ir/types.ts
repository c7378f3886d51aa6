// The IR's types. There are no aggregates: structs and arrays live in memory and move one leaf at a time.

export type IntegerKind = "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "i64" | "u64";
type FloatKind = "f16" | "f32" | "f64";
export type ScalarKind = "bool" | IntegerKind | FloatKind;
/** A `generic` pointer may point into any of the others. No variable is `generic`. */
export type AddressSpace = "private" | "local" | "constant" | "global" | "generic";
export type Kind = ScalarKind | "pointer" | "image" | "void";

/** Types are interned, so `===` compares them. Samplers and events are `u32`. */
export interface Type {
  /** Such as `f32`, `u8x4` or `global*`. */
  readonly name: string;
  readonly kind: Kind;
  /** 1, 2, 3, 4, 8 or 16. */
  readonly lanes: number;
  /** Only for pointers, which are untyped and 32 bits wide. */
  readonly space?: AddressSpace;
}

const BYTES: Record<Kind, number> = {
  bool: 1,
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  f16: 2,
  i32: 4,
  u32: 4,
  f32: 4,
  i64: 8,
  u64: 8,
  f64: 8,
  pointer: 4,
  image: 0,
  void: 0,
};

const byLanes = new Map<Kind, Type[]>();
const byName = new Map<string, Type>();
function intern(type: Type): Type {
  byName.set(type.name, type);
  return type;
}
for (const kind of Object.keys(BYTES) as Kind[]) {
  const types: Type[] = [];
  for (const lanes of [1, 2, 3, 4, 8, 16])
    types[lanes] = intern({ name: lanes > 1 ? `${kind}x${lanes}` : kind, kind, lanes });
  byLanes.set(kind, types);
}
for (const space of ["private", "local", "constant", "global", "generic"] as const) {
  intern({ name: `${space}*`, kind: "pointer", lanes: 1, space });
}

export const typeOf = (kind: Kind, lanes = 1): Type => (byLanes.get(kind) as Type[])[lanes];
export const typeNamed = (name: string): Type | undefined => byName.get(name);
export const pointerTo = (space: AddressSpace): Type => byName.get(`${space}*`) as Type;

export const VOID = typeOf("void");
export const IMAGE = typeOf("image");
export const BOOL = typeOf("bool");
export const I32 = typeOf("i32");
export const U32 = typeOf("u32");
export const F32 = typeOf("f32");

export const laneOf = (type: Type): Type => (type.lanes === 1 ? type : typeOf(type.kind));
export const withKind = (type: Type, kind: Kind): Type => typeOf(kind, type.lanes);
export const laneBytes = (type: Type): number => BYTES[type.kind];
export const laneBits = (type: Type): number => 8 * BYTES[type.kind];
/** The bytes that a load or store touches: a vector of three touches three lanes. */
export const accessBytes = (type: Type): number => BYTES[type.kind] * type.lanes;

export const isFloat = ({ kind }: Type): boolean => kind === "f32" || kind === "f64" || kind === "f16";
export const isSigned = ({ kind }: Type): boolean =>
  kind === "i32" || kind === "i64" || kind === "i8" || kind === "i16";
export const isUnsigned = ({ kind }: Type): boolean => kind[0] === "u";
export const isInteger = (type: Type): boolean => isSigned(type) || isUnsigned(type);
export const isNumber = (type: Type): boolean => isInteger(type) || isFloat(type);

export const integerKind = (bytes: number, signed: boolean): IntegerKind =>
  `${signed ? "i" : "u"}${8 * bytes}` as IntegerKind;
/** The unsigned type with the same lanes and width. */
export const unsignedOf = (type: Type): Type => withKind(type, integerKind(laneBytes(type), false));
/** Whether a vector is too large for WGSL. */
export const isWide = (type: Type): boolean => type.lanes > 4 || (type.lanes > 1 && laneBytes(type) === 8);
/** A scalar `i32` or `u32`. */
export const isWord = (type: Type | undefined): boolean => type === I32 || type === U32;
/** An integer with lanes of 64 bits. */
export const isLong = ({ kind }: Type): boolean => kind === "i64" || kind === "u64";
