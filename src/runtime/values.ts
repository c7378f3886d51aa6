// Moves C values between JavaScript and bytes, following the compiler's layouts.

import { readScalar, writeScalar } from "../compiler/ir/scalars.js";
import { isFloat, isSigned, laneBits, laneBytes, type ScalarKind, typeOf } from "../compiler/ir/types.js";
import type { HostType } from "../compiler/program.js";
import { checkSettings } from "../compiler/usage.js";
import type { HostValue, StructType } from "./api/program.js";
import { bytesOf, describe, invalid, isList, isTypedArray } from "./checks.js";
import { UNPACK } from "./forms.js";

/** Throws the error for a value that does not fit. `path` leads to it from the outermost value. */
export type Refuse = (path: string, problem: string) => never;

const isText = (type: HostType): boolean =>
  type.kind === "array" && type.element.kind === "scalar" && type.element.scalar === "i8";

export function packScalar(
  view: DataView,
  at: number,
  kind: ScalarKind,
  value: unknown,
  path: string,
  refuse: Refuse,
): void {
  const type = typeOf(kind === "bool" ? "u8" : kind);
  const given = typeof value === "boolean" && kind === "bool" ? Number(value) : value;
  if (typeof given !== "number" && typeof given !== "bigint") refuse(path, `is ${describe(value)}. Pass a number.`);
  if (isFloat(type)) {
    writeScalar(view, at, type, Number(given));
    return;
  }
  if (typeof given === "number" && !Number.isInteger(given)) refuse(path, `is ${given}. Pass a whole number.`);
  const bits = kind === "bool" ? 1 : laneBits(type);
  const least = isSigned(type) ? -(2 ** (bits - 1)) : 0;
  const end = least + 2 ** bits;
  if (given < least || given >= end) {
    refuse(path, `is ${given}, which is out of range. Pass a number from ${BigInt(least)} to ${BigInt(end) - 1n}.`);
  }
  writeScalar(view, at, type, bits === 64 ? BigInt(given) : Number(given));
}

/** Writes over bytes that are zero. Padding stays so. */
export function packValue(
  view: DataView,
  at: number,
  type: HostType,
  value: unknown,
  path: string,
  refuse: Refuse,
): void {
  const bytes = (): Uint8Array => new Uint8Array(view.buffer, view.byteOffset + at, type.size);
  const elements = (count: number): ArrayLike<unknown> =>
    isList(value) && value.length === count
      ? value
      : refuse(path, `is ${describe(value)}. Pass an array of ${count}, or a Uint8Array of ${type.size} bytes.`);

  if (value instanceof Uint8Array && value.length === type.size) {
    bytes().set(value);
  } else if (type.kind === "scalar") {
    packScalar(view, at, type.scalar, value, path, refuse);
  } else if (type.kind === "vector") {
    const [lanes, step] = [elements(type.lanes), laneBytes(typeOf(type.scalar))];
    for (let i = 0; i < type.lanes; i++)
      packScalar(view, at + i * step, type.scalar, lanes[i], `${path}[${i}]`, refuse);
  } else if (type.kind === "array" && type.element.size === 1 && typeof value === "string") {
    const text = new TextEncoder().encode(value);
    if (text.length > type.size) refuse(path, `takes ${text.length} bytes as UTF-8. Shorten it to ${type.size}.`);
    bytes().set(text);
  } else if (type.kind === "array") {
    const [items, { element }] = [elements(type.length), type];
    for (let i = 0; i < type.length; i++)
      packValue(view, at + i * element.size, element, items[i], `${path}[${i}]`, refuse);
  } else {
    packFields(view, at, type, value, path, refuse);
  }
}

type RecordType = Extract<HostType, { kind: "struct" | "union" }>;

function packFields(view: DataView, at: number, type: RecordType, value: unknown, path: string, refuse: Refuse): void {
  const names = (): string => type.fields.map(({ name }) => name).join(", ");
  if (typeof value !== "object" || value === null || isList(value) || value instanceof Promise) {
    refuse(path, `is ${describe(value)}. Pass an object with ${names()}, or a Uint8Array of ${type.size} bytes.`);
  }
  let { fields } = type;
  if (type.kind === "union") {
    // An unpacked union has every member. The largest holds all of its bytes.
    const given = fields.filter(({ name }) => name === "" || name in value);
    fields = given.sort((a, b) => b.type.size - a.type.size).slice(0, 1);
    if (fields.length === 0) refuse(path, `sets no member of the union. Set one of ${names()}.`);
  }
  for (const { name, offset, type: fieldType } of fields) {
    if (name === "") packValue(view, at + offset, fieldType, value, path, refuse);
    else packValue(view, at + offset, fieldType, Reflect.get(value, name), `${path}.${name}`, refuse);
  }
}

function unpackValue(view: DataView, at: number, type: HostType, strings: boolean): HostValue {
  switch (type.kind) {
    case "scalar":
      return type.scalar === "bool" ? view.getUint8(at) !== 0 : readScalar(view, at, typeOf(type.scalar));
    case "vector": {
      const lane = typeOf(type.scalar);
      return Array.from({ length: type.lanes }, (_, i) => readScalar(view, at + i * laneBytes(lane), lane));
    }
    case "array": {
      const { element, length } = type;
      if (!strings || !isText(type))
        return Array.from({ length }, (_, i) => unpackValue(view, at + i * element.size, element, strings));
      const bytes = new Uint8Array(view.buffer, view.byteOffset + at, length);
      return new TextDecoder().decode(bytes.slice(0, bytes.includes(0) ? bytes.indexOf(0) : length));
    }
    default:
      return Object.fromEntries(
        type.fields.flatMap(({ name, offset, type: fieldType }) => {
          const value = unpackValue(view, at + offset, fieldType, strings);
          return name === "" ? Object.entries(value) : [[name, value]];
        }),
      );
  }
}

export function structTypeOf<T extends object>(name: string, type: HostType): StructType<T> {
  const refuse: Refuse = (path, problem) => {
    throw invalid(`${name}: ${path} ${problem}`);
  };
  const { size } = type;
  const fields = "fields" in type ? type.fields : [];
  return {
    byteLength: size,
    fields: fields.map((field) => ({ name: field.name, byteOffset: field.offset, byteLength: field.type.size })),
    pack(values) {
      if (!Array.isArray(values)) refuse("the value to pack", `is ${describe(values)}. Pass an array of objects.`);
      const view = new DataView(new ArrayBuffer(values.length * size));
      for (let i = 0; i < values.length; i++) packValue(view, i * size, type, values[i], `values[${i}]`, refuse);
      return bytesOf(view);
    },
    unpack(data, settings) {
      const strings = checkSettings(settings, "unpack: the settings", UNPACK).strings ?? true;
      if (!isTypedArray(data) || data.byteLength % size !== 0) {
        refuse("the data to unpack", `is ${describe(data)}. Pass a typed array with a multiple of ${size} bytes.`);
      }
      const view = new DataView(data.buffer, data.byteOffset, data.byteLength);
      return Array.from({ length: data.byteLength / size }, (_, i) => unpackValue(view, i * size, type, strings) as T);
    },
  };
}
