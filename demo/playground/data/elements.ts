// The type of a buffer's elements, as a row of numbers with names, and those numbers as bytes and as text.
/// <reference lib="esnext.float16" />

import type { HostType } from "cleat/compiler";

export type Scalar = Extract<HostType, { kind: "scalar" }>["scalar"];
export type Value = number | bigint;

/** Each scalar's name in OpenCL C, its name in `DataView`'s methods, and its size. */
export const SCALARS = {
  bool: { name: "bool", access: "Uint8", size: 1 },
  u8: { name: "uchar", access: "Uint8", size: 1 },
  i8: { name: "char", access: "Int8", size: 1 },
  u16: { name: "ushort", access: "Uint16", size: 2 },
  i16: { name: "short", access: "Int16", size: 2 },
  u32: { name: "uint", access: "Uint32", size: 4 },
  i32: { name: "int", access: "Int32", size: 4 },
  u64: { name: "ulong", access: "BigUint64", size: 8 },
  i64: { name: "long", access: "BigInt64", size: 8 },
  f16: { name: "half", access: "Float16", size: 2 },
  f32: { name: "float", access: "Float32", size: 4 },
  f64: { name: "double", access: "Float64", size: 8 },
} as const satisfies Record<Scalar, unknown>;

/** One number within an element. */
export interface Column {
  /** Such as `position.x` or `counts[2]`. It is empty if the element is a scalar. */
  readonly name: string;
  readonly offset: number;
  readonly scalar: Scalar;
  /** A later member of a union. It is shown, but as in C only the first member is given a value. */
  readonly overlaps?: boolean;
}

export interface ElementType {
  /** As the source spells it. */
  readonly name: string;
  readonly size: number;
  readonly columns: readonly Column[];
  readonly layout?: HostType;
  /** The value of a channel at full brightness, where an image's format sets it. */
  readonly white?: number;
}

/** Bytes to make a buffer or an image from. */
export interface Data {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Its number of elements, or its width and height. */
  readonly size: readonly number[];
}

/** A struct with more numbers than this is shown and entered as bytes. */
export const MOST_COLUMNS = 4096;

export const isFloat = (scalar: Scalar): boolean => scalar.startsWith("f");

export function countColumns(type: HostType): number {
  if (type.kind === "scalar") return 1;
  if (type.kind === "vector") return type.lanes;
  if (type.kind === "array") return type.length * countColumns(type.element);
  return type.fields.reduce((sum, field) => sum + countColumns(field.type), 0);
}

function columnsOf(type: HostType, name: string, offset: number, overlaps: boolean): Column[] {
  const member = (field: string): string => (name ? `${name}.${field}` : field);
  switch (type.kind) {
    case "scalar":
      return [{ name, offset, scalar: type.scalar, overlaps }];
    case "vector":
      return Array.from({ length: type.lanes }, (_, lane) => ({
        name: member(type.lanes <= 4 ? "xyzw"[lane] : `s${lane.toString(16)}`),
        offset: offset + lane * SCALARS[type.scalar].size,
        scalar: type.scalar,
        overlaps,
      }));
    case "array":
      return Array.from({ length: type.length }).flatMap((_, index) =>
        columnsOf(type.element, `${name}[${index}]`, offset + index * type.element.size, overlaps),
      );
    default:
      return type.fields.flatMap((field, index) => {
        const shares = type.fields.slice(0, index).some((before) => before.offset + before.type.size > field.offset);
        return columnsOf(field.type, member(field.name), offset + field.offset, overlaps || shares);
      });
  }
}

export const elementType = (name: string, layout: HostType): ElementType => ({
  name,
  layout,
  size: layout.size,
  columns: columnsOf(layout, "", 0, false),
});

export function scalarType(scalar: Scalar): ElementType {
  const { name, size } = SCALARS[scalar];
  return elementType(name, { kind: "scalar", scalar, size, align: size });
}

/** The columns that take a value when an element is entered. */
export const enteredColumns = ({ columns }: ElementType): Column[] => columns.filter(({ overlaps }) => !overlaps);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const readValue = (view: DataView, start: number, { offset, scalar }: Column): Value =>
  view[`get${SCALARS[scalar].access}`](start + offset, true);

function checkedInteger(value: Value, scalar: Scalar): Value {
  const { name, size } = SCALARS[scalar];
  if (typeof value === "number" && !Number.isInteger(value)) {
    throw new Error(`${value} is not a whole number, which the type ${name} needs.`);
  }
  const bits = scalar === "bool" ? 1 : 8 * size;
  const least = scalar.startsWith("i") ? -(2 ** (bits - 1)) : 0;
  const end = least + 2 ** bits;
  if (value >= least && value < end) return size === 8 ? BigInt(value) : Number(value);
  throw new Error(`${value} does not fit the type ${name}, which holds ${BigInt(least)} to ${BigInt(end) - 1n}.`);
}

export function writeValue(view: DataView, start: number, { offset, scalar }: Column, value: Value): void {
  const stored = isFloat(scalar) ? Number(value) : checkedInteger(value, scalar);
  view[`set${SCALARS[scalar].access}`](start + offset, stored as never, true);
}

/** Lays out the values of whole elements, in the order of their entered columns. */
export function packValues(element: ElementType, values: readonly Value[]): Data {
  const columns = enteredColumns(element);
  const length = values.length / columns.length;
  const bytes = new Uint8Array(length * element.size);
  const view = viewOf(bytes);
  for (const [at, value] of values.entries()) {
    writeValue(view, Math.floor(at / columns.length) * element.size, columns[at % columns.length], value);
  }
  return { bytes, size: [length] };
}

/** A whole number in full, and any other with the fewest digits that tell it from its neighbours in its type. */
export function formatValue(value: Value, scalar: Scalar): string {
  if (Object.is(value, -0)) return "-0";
  if (typeof value === "bigint" || !Number.isFinite(value)) return String(value);
  if (Number.isInteger(value) && Math.abs(value) < 1e21) return String(BigInt(value));
  if (scalar === "f64") return String(value);
  const round = scalar === "f16" ? Math.f16round : Math.fround;
  for (let digits = 1; ; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (round(shorter) === value) return String(shorter);
  }
}
