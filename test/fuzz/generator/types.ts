// The generator's own model of OpenCL C's types and their layout. It shares nothing with the compiler's.

export const INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"] as const;
export type Scalar = (typeof INTEGERS)[number] | "float" | "double";
export type Space = "private" | "local" | "global" | "constant";

export interface Numeric {
  readonly kind: "numeric";
  readonly name: string;
  readonly scalar: Scalar;
  readonly lanes: number;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
  readonly length: number;
}

/** Its fields are named `f0`, `f1` and so on. */
export interface RecordType {
  readonly kind: "struct" | "union";
  readonly name: string;
  readonly fields: readonly Type[];
  readonly packed: boolean;
}

export type Named = Numeric | RecordType;
export type Type = Named | ArrayType;

export const LANES = [1, 2, 3, 4, 8, 16];

export const numeric = (scalar: Scalar, lanes = 1): Numeric => ({
  kind: "numeric",
  name: lanes > 1 ? `${scalar}${lanes}` : scalar,
  scalar,
  lanes,
});
export const arrayOf = (element: Type, length: number): ArrayType => ({ kind: "array", element, length });

export const INT = numeric("int");
export const UINT = numeric("uint");

export const isInteger = ({ scalar }: Numeric): boolean => scalar !== "float" && scalar !== "double";
export const isUnsigned = ({ scalar }: Numeric): boolean => scalar[0] === "u";
export const laneSize = ({ scalar }: Numeric): number =>
  scalar === "float" ? 4 : scalar === "double" ? 8 : 2 ** (INTEGERS.indexOf(scalar) >> 1);

/** The integer type with the same lanes and width. */
export const integerLike = (type: Numeric, unsigned: boolean): Numeric =>
  numeric(INTEGERS[2 * Math.log2(laneSize(type)) + Number(unsigned)], type.lanes);

export function alignOf(type: Type): number {
  if (type.kind === "numeric") return sizeOf(type);
  if (type.kind === "array") return alignOf(type.element);
  return type.packed ? 1 : Math.max(...type.fields.map(alignOf));
}

const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

function offsetsOf({ kind, fields, packed }: RecordType): number[] {
  let end = 0;
  return fields.map((field) => {
    const offset = kind === "union" ? 0 : roundUp(end, packed ? 1 : alignOf(field));
    end = offset + sizeOf(field);
    return offset;
  });
}

export function sizeOf(type: Type): number {
  if (type.kind === "numeric") return laneSize(type) * (type.lanes === 3 ? 4 : type.lanes);
  if (type.kind === "array") return sizeOf(type.element) * type.length;
  return roundUp(Math.max(...offsetsOf(type).map((offset, i) => offset + sizeOf(type.fields[i]))), alignOf(type));
}

/** The numbers in a type, with their offsets. A union counts as its first member. */
export function leavesOf(type: Type, base = 0): { type: Numeric; offset: number }[] {
  if (type.kind === "numeric") return [{ type, offset: base }];
  if (type.kind === "array") {
    return Array.from({ length: type.length }, (_, i) =>
      leavesOf(type.element, base + i * sizeOf(type.element)),
    ).flat();
  }
  const offsets = offsetsOf(type);
  return type.fields
    .slice(0, type.kind === "union" ? 1 : undefined)
    .flatMap((field, i) => leavesOf(field, base + offsets[i]));
}

/** Whether it has no padding, so that every byte has a defined value. */
export const isDense = (type: Type): boolean =>
  leavesOf(type).reduce((sum, leaf) => sum + laneSize(leaf.type) * leaf.type.lanes, 0) === sizeOf(type);

/** Whether its bytes may be read and written as another such type. A float must stay a small integer. */
export const isPunnable = (type: Type): boolean =>
  isDense(type) && leavesOf(type).every((leaf) => leaf.type.scalar !== "float");

export function declarator(type: Type, name: string): string {
  return type.kind === "array" ? declarator(type.element, `${name}[${type.length}]`) : `${type.name} ${name}`;
}

export const sameType = (a: Type, b: Type): boolean => declarator(a, "") === declarator(b, "");
