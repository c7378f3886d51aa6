// Codecs: each writes one type of value, reads it back, and refuses what is not of that type.

import { entry } from "../maps.js";
import { damaged, Reader, Writer } from "./stream.js";

export interface Codec<T> {
  /** Describes the encoding. Two codecs with one shape read each other's bytes. */
  readonly shape: string;
  // Properties and not methods, so that a codec must match its type exactly.
  readonly write: (writer: Writer, value: T) => void;
  readonly read: (reader: Reader) => T;
}

export type Fields<T> = { readonly [Key in keyof Required<T>]: Codec<T[Key]> };

export function encode<T>(codec: Codec<T>, value: T): Uint8Array {
  const writer = new Writer();
  codec.write(writer, value);
  return writer.finish();
}

/** `version` is that of the format, for bytes from an earlier release. */
export function decode<T>(codec: Codec<T>, encoded: Uint8Array, version = Number.POSITIVE_INFINITY): T {
  const reader = new Reader(encoded, version);
  const value = codec.read(reader);
  reader.finish();
  return value;
}

export const count: Codec<number> = {
  shape: "count",
  write: (writer, value) => writer.count(value),
  read: (reader) => reader.count(),
};

export const bytes: Codec<Uint8Array> = {
  shape: "bytes",
  write(writer, value) {
    writer.count(value.length);
    writer.raw(value);
  },
  read: (reader) => reader.raw(reader.count()),
};

/** Writes a value as another. `from` may refuse. */
export function mapped<T, Stored>(
  codec: Codec<Stored>,
  to: (value: T) => Stored,
  from: (stored: Stored) => T,
): Codec<T> {
  return {
    shape: `mapped(${codec.shape})`,
    write: (writer, value) => codec.write(writer, to(value)),
    read: (reader) => from(codec.read(reader)),
  };
}

export function checked<T>(codec: Codec<T>, holds: (value: T) => boolean, what: string): Codec<T> {
  return { ...codec, read: (reader) => [codec.read(reader)].find(holds) ?? damaged(`${what} is not valid`) };
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const text: Codec<string> = mapped(
  bytes,
  (value) => encoder.encode(value),
  (stored) => decoder.decode(stored),
);

export const integer: Codec<number> = mapped(
  count,
  (value) => (value < 0 ? -2 * value - 1 : 2 * value),
  (stored) => (stored % 2 === 1 ? -(stored + 1) / 2 : stored / 2),
);

export function oneOf<const T>(...values: T[]): Codec<T> {
  return {
    shape: `oneOf(${values})`,
    write: (writer, value) => writer.count(values.indexOf(value)),
    read: (reader) => values[reader.count()] ?? damaged("a choice is out of range"),
  };
}

export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return {
    shape: `optional(${codec.shape})`,
    write(writer, value) {
      writer.count(value === undefined ? 0 : 1);
      if (value !== undefined) codec.write(writer, value);
    },
    read: (reader) => (reader.count() === 0 ? undefined : codec.read(reader)),
  };
}

/** A field that formats before `version` lack. There it reads as `before`. */
export function since<T>(
  version: number,
  codec: Codec<T>,
  ...[before]: undefined extends T ? [] : [NoInfer<T>]
): Codec<T> {
  return { ...codec, read: (reader) => (reader.version < version ? (before as T) : codec.read(reader)) };
}

export function list<T>(codec: Codec<T>): Codec<readonly T[]> {
  return {
    shape: `list(${codec.shape})`,
    write(writer, values) {
      writer.count(values.length);
      for (const value of values) codec.write(writer, value);
    },
    // Each item takes at least a byte, so a false length fails before it can use much memory.
    read(reader) {
      const values: T[] = [];
      for (let left = reader.count(); left > 0; left--) values.push(codec.read(reader));
      return values;
    },
  };
}

export function record<T>(fields: Fields<T>): Codec<T> {
  const keys = Object.keys(fields) as (keyof T & string)[];
  return {
    shape: `{${keys.map((key) => `${key}:${fields[key].shape}`)}}`,
    write(writer, value) {
      for (const key of keys) fields[key].write(writer, value[key]);
    },
    read(reader) {
      const value = {} as T;
      for (const key of keys) value[key] = fields[key].read(reader);
      return value;
    },
  };
}

/** The members of a union whose tag can be `Tag`. */
type Member<T, Key extends keyof T, Tag> = T extends unknown ? (Tag extends T[Key] ? T : never) : never;

/** A discriminated union: its tag, the fields that all members have, and then the member's own. */
export function union<T, Key extends keyof T, Common extends keyof T>(
  key: Key,
  common: Fields<Pick<T, Common>>,
  members: { readonly [Tag in T[Key] & string]: Fields<Omit<Member<T, Key, Tag>, Key | Common>> },
): Codec<T> {
  const tags = Object.keys(members) as (T[Key] & string)[];
  const tag = oneOf(...tags);
  const codecs = new Map(
    tags.map((each) => {
      const fixed: Codec<string> = { shape: each, write: () => {}, read: () => each };
      return [each, record({ [key]: fixed, ...common, ...members[each] } as unknown as Fields<T>)];
    }),
  );
  const codecFor = (each: T[Key] & string): Codec<T> => codecs.get(each) ?? damaged(`a binary cannot hold '${each}'`);
  return {
    shape: `union(${[...codecs.values()].map((codec) => codec.shape)})`,
    write(writer, value) {
      const each = value[key] as T[Key] & string;
      tag.write(writer, each);
      codecFor(each).write(writer, value);
    },
    read: (reader) => codecFor(tag.read(reader)).read(reader),
  };
}

/** Stands for a codec that is defined later. */
export function later<T>(shape: string, get: () => Codec<T>): Codec<T> {
  return { shape, write: (writer, value) => get().write(writer, value), read: (reader) => get().read(reader) };
}

/**
 * Keeps identity: a value is written in full after a 0 the first time, and as its number after that. It gets its
 * number once it is complete, so no bytes can describe a cycle.
 *
 * With `latestFirst`, the numbers count back from the last value written. That is shorter, and compresses better, for
 * values that are used soon after they are made. Format version 1 always counts from the first.
 */
export function shared<T>(codec: Codec<T>, latestFirst = false): Codec<T> {
  return {
    shape: `shared(${codec.shape},${latestFirst})`,
    write(writer, value) {
      const numbers = entry(writer.numbers, codec, () => new Map<unknown, number>());
      const number = numbers.get(value);
      writer.count(number && latestFirst ? numbers.size + 1 - number : (number ?? 0));
      if (number !== undefined) return;
      codec.write(writer, value);
      numbers.set(value, numbers.size + 1);
    },
    read(reader) {
      const objects = entry(reader.objects, codec, (): unknown[] => []) as T[];
      const written = reader.count();
      const countsBack = written && latestFirst && reader.version > 1;
      const number = countsBack ? objects.length + 1 - written : written || objects.push(codec.read(reader));
      return objects[number - 1] ?? damaged("a reference leads nowhere");
    },
  };
}

/** Like `shared`, but the contents follow everything else, so objects may form cycles and chains of any length. */
export function linked<T extends object>(codec: Codec<T>): Codec<T> {
  return shared({
    shape: `linked(${codec.shape})`,
    write: (writer, value) => void writer.postponed.push(() => codec.write(writer, value)),
    read(reader) {
      const value = {} as T;
      reader.postponed.push(() => Object.assign(value, codec.read(reader)));
      return value;
    },
  });
}
