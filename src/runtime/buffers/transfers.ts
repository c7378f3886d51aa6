// The queue's buffer commands: their checks, and the step from elements to bytes.

import { CLError } from "../../compiler/errors.js";
import type { ScalarKind } from "../../compiler/ir/types.js";
import { checkSettings } from "../../compiler/usage.js";
import type { Access, DeviceBuffer, MapSettings, TypedArray, TypedArrayConstructor } from "../api/memory.js";
import type { CommandEvent, MappedRegion } from "../api/queue.js";
import { bytesOf, checkChoice, describe, invalid, isFloatArray, isTypedArray, typeOfArray } from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { MAP } from "../forms.js";
import { packScalar } from "../values.js";
import { ACCESSES, type BufferView, checkBuffer } from "./buffer.js";

/** Checks a buffer that the host is about to read or write. */
export function checkHostAccess<T extends TypedArray>(
  engine: Engine,
  buffer: DeviceBuffer<T>,
  command: string,
  wanted: Access,
): BufferView<T> {
  engine.checkOutsideLoop(command);
  const view = checkBuffer(engine, buffer, `${command}: the buffer`);
  const { hostAccess } = view.flags;
  if (hostAccess === "read-write" || hostAccess === wanted) return view;
  const message = `${command}: the buffer's hostAccess is "${hostAccess}". Create it without that, or copy it to another.`;
  throw new CLError("CL_INVALID_OPERATION", message);
}

/** Integers of one width may differ in sign. Any other difference would reinterpret the bytes. */
function checkSameElements(command: string, given: TypedArrayConstructor, wanted: TypedArrayConstructor): void {
  if (given.BYTES_PER_ELEMENT === wanted.BYTES_PER_ELEMENT && isFloatArray(given) === isFloatArray(wanted)) return;
  throw invalid(
    `${command}: ${given.name} elements do not match a ${wanted.name} buffer. Convert them, or use ` +
      `buffer.as(${given.name}) to move the bytes as they are.`,
  );
}

export function checkData(command: string, data: TypedArray, view: BufferView): Uint8Array {
  if (!isTypedArray(data)) throw invalid(`${command}: the data is ${describe(data)}. Pass a ${view.type.name}.`);
  checkSameElements(command, typeOfArray(data), view.type);
  return bytesOf(data);
}

export function writeBuffer(
  engine: Engine,
  buffer: DeviceBuffer,
  data: TypedArray,
  offset: number,
  command = "writeBuffer",
): void {
  const view = checkHostAccess(engine, buffer, command, "write-only");
  const bytes = checkData(command, data, view);
  engine.mover.write(view.memory, view.locate(command, offset, data.length), bytes);
  engine.stats.bytesUploaded += bytes.length;
}

/** The elements from `offset` on, unless `length` says otherwise. */
const lengthFrom = (view: BufferView, offset: number, length: number | undefined): number =>
  length === undefined ? Math.max(view.length - Number(offset), 0) : length;

export async function readBuffer<T extends TypedArray>(
  engine: Engine,
  buffer: DeviceBuffer<T>,
  offset: number,
  length: number | undefined,
  command = "readBuffer",
): Promise<T> {
  const view = checkHostAccess(engine, buffer, command, "read-only");
  const count = lengthFrom(view, offset, length);
  const start = view.locate(command, offset, count);
  const byteLength = count * view.type.BYTES_PER_ELEMENT;
  const bytes = engine.mover.read(view.memory, start, byteLength, (mapped) => mapped.slice().buffer);
  engine.stats.bytesDownloaded += byteLength;
  return new view.type(await bytes) as T;
}

/** The region is a copy, which `unmap` writes back. `event` is what that returns. */
export async function mapBuffer<T extends TypedArray>(
  engine: Engine,
  buffer: DeviceBuffer<T>,
  given: MapSettings | undefined,
  event: CommandEvent,
): Promise<MappedRegion<T>> {
  const settings = checkSettings(given, "mapBuffer: the settings", MAP);
  const { access = "read-write", offset = 0 } = settings;
  checkChoice(access, ACCESSES, "mapBuffer: the access");
  const view = checkHostAccess(engine, buffer, "mapBuffer", access);
  const length = lengthFrom(view, offset, settings.length);
  view.locate("mapBuffer", offset, length);
  const blank = async (): Promise<T> => new view.type(new ArrayBuffer(length * view.type.BYTES_PER_ELEMENT)) as T;
  const data = await (access === "write-only"
    ? engine.faults.unlessLost(blank())
    : readBuffer(engine, view, offset, length, "mapBuffer"));
  let mapped = true;
  const unmap = (): CommandEvent => {
    if (mapped && access !== "read-only") writeBuffer(engine, view, data, offset, "unmap");
    mapped = false;
    return event;
  };
  return { data, unmap, [Symbol.dispose]: unmap };
}

export function checkPair(
  engine: Engine,
  source: DeviceBuffer,
  destination: DeviceBuffer,
  command: string,
): BufferView[] {
  const from = checkBuffer(engine, source, `${command}: the source`);
  const to = checkBuffer(engine, destination, `${command}: the destination`);
  checkSameElements(command, from.type, to.type);
  return [from, to];
}

export function copyBuffer(engine: Engine, source: DeviceBuffer, destination: DeviceBuffer): void {
  const [from, to] = checkPair(engine, source, destination, "copyBuffer");
  engine.mover.copy(from.memory, from.byteOffset, to.memory, to.locate("copyBuffer", 0, from.length), from.byteLength);
}

function scalarPattern(type: TypedArrayConstructor, value: number | bigint): Uint8Array {
  const bytes = type.BYTES_PER_ELEMENT;
  const letter = isFloatArray(type) ? "f" : type.name.includes("Uint") ? "u" : "i";
  const view = new DataView(new ArrayBuffer(bytes));
  packScalar(view, 0, `${letter}${8 * bytes}` as ScalarKind, value, "the pattern", (path, problem) => {
    throw invalid(`fillBuffer: ${path} ${problem}`);
  });
  return bytesOf(view);
}

export function fillBuffer(engine: Engine, buffer: DeviceBuffer, pattern: number | bigint | TypedArray): void {
  const view = checkBuffer(engine, buffer, "fillBuffer: the buffer");
  const isScalar = typeof pattern === "number" || typeof pattern === "bigint";
  const bytes = isScalar ? scalarPattern(view.type, pattern) : checkData("fillBuffer", pattern, view);
  if (view.byteLength % bytes.length !== 0) {
    throw invalid(
      `fillBuffer: a pattern of ${bytes.length / view.type.BYTES_PER_ELEMENT} elements does not divide a buffer of ` +
        `${view.length}. Fill a subBuffer whose length it divides.`,
    );
  }
  engine.mover.fill(view.memory, view.byteOffset, view.byteLength, bytes);
}
