// The queue's buffer commands: their checks, and the step from elements to bytes.

import { CLError } from "../../compiler/errors.js";
import type { ScalarKind } from "../../compiler/ir/types.js";
import type { Triple } from "../../compiler/program.js";
import type { Access, DeviceBuffer, Placement, Rect, TypedArray, TypedArrayConstructor } from "../api/memory.js";
import {
  bytesOf,
  checkCount,
  checkObject,
  checkSize,
  describe,
  isTypedArray,
  roundUp,
  typeOfArray,
} from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { type Layout, tightLayout, volumeOf } from "../engine/mover.js";
import { packScalar } from "../values.js";
import { type BufferView, checkBuffer } from "./buffer.js";

const invalid = (message: string): CLError => new CLError("CL_INVALID_VALUE", message);
const isFloatArray = (type: TypedArrayConstructor): boolean => type.name.startsWith("Float");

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

function checkData(command: string, data: TypedArray, view: BufferView): Uint8Array {
  if (!isTypedArray(data)) throw invalid(`${command}: the data is ${describe(data)}. Pass a ${view.type.name}.`);
  checkSameElements(command, typeOfArray(data), view.type);
  return bytesOf(data);
}

export function writeBuffer(
  engine: Engine,
  buffer: DeviceBuffer,
  data: TypedArray,
  offset: number,
  command: string,
): void {
  const view = checkHostAccess(engine, buffer, command, "write-only");
  const bytes = checkData(command, data, view);
  engine.mover.write(view.memory, view.locate(command, offset, data.length), bytes);
  engine.stats.bytesUploaded += bytes.length;
}

/** The elements from `offset` on, unless `length` says otherwise. */
export const lengthFrom = (view: BufferView, offset: number, length: number | undefined): number =>
  length === undefined ? Math.max(view.length - Number(offset), 0) : length;

export async function readBuffer<T extends TypedArray>(
  engine: Engine,
  buffer: DeviceBuffer<T>,
  offset: number,
  length: number | undefined,
  command: string,
): Promise<T> {
  const view = checkHostAccess(engine, buffer, command, "read-only");
  const count = lengthFrom(view, offset, length);
  const start = view.locate(command, offset, count);
  const byteLength = count * view.type.BYTES_PER_ELEMENT;
  const bytes = engine.mover.read(view.memory, start, byteLength);
  engine.stats.bytesDownloaded += byteLength;
  return new view.type(await bytes) as T;
}

function checkPair(engine: Engine, source: DeviceBuffer, destination: DeviceBuffer, command: string): BufferView[] {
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

/** A rectangular transfer in bytes. */
class Box {
  readonly size: Triple;
  private readonly elements: Triple;

  constructor(
    private readonly command: string,
    private readonly rect: Rect,
    private readonly elementBytes: number,
  ) {
    this.elements = checkSize(checkObject(rect, `${command}: the rectangle`).size, 1, `${command}: the size`);
    this.size = [this.elements[0] * elementBytes, this.elements[1], this.elements[2]];
  }

  /** Checks that one side lies in `length` elements from `byteOffset`. `end` is the elements that it needs. */
  place(side: "source" | "destination", length: number, byteOffset = 0): Layout & { end: number } {
    const [width, height, depth] = this.elements;
    const what = `${this.command}: the ${side}`;
    const { origin = 0, rowPitch = width, slicePitch = rowPitch * height }: Placement = this.rect[side] ?? {};
    const [x, y, z] = checkSize(origin, 0, `${what}'s origin`);
    const sliceSpan = (height - 1) * checkCount(rowPitch, `${what}'s rowPitch`) + width;
    if (rowPitch < width || checkCount(slicePitch, `${what}'s slicePitch`) < Math.min(sliceSpan, rowPitch * height)) {
      throw invalid(`${what}'s pitches make its rows overlap. They count elements, and must cover the size.`);
    }
    const start = x + y * rowPitch + z * slicePitch;
    const end = volumeOf(this.size) === 0 ? 0 : start + (depth - 1) * slicePitch + sliceSpan;
    if (end > length) throw invalid(`${what} needs ${end} elements, but has ${length}. Check its origin and pitches.`);
    const scale = this.elementBytes;
    return { offset: byteOffset + start * scale, rowPitch: rowPitch * scale, slicePitch: slicePitch * scale, end };
  }
}

/** Copies a box of bytes on the host. */
export function copyRows(source: Uint8Array, from: Layout, destination: Uint8Array, to: Layout, size: Triple): void {
  for (let slice = 0; slice < size[2]; slice++) {
    for (let row = 0; row < size[1]; row++) {
      const start = from.offset + row * from.rowPitch + slice * from.slicePitch;
      destination.set(source.subarray(start, start + size[0]), to.offset + row * to.rowPitch + slice * to.slicePitch);
    }
  }
}

export function writeBufferRect(engine: Engine, buffer: DeviceBuffer, data: TypedArray, rect: Rect): void {
  const view = checkHostAccess(engine, buffer, "writeBufferRect", "write-only");
  const bytes = checkData("writeBufferRect", data, view);
  const box = new Box("writeBufferRect", rect, view.type.BYTES_PER_ELEMENT);
  const [from, to] = [box.place("source", data.length), box.place("destination", view.length, view.byteOffset)];
  const { size } = box;
  const rows = new Uint8Array(roundUp(volumeOf(size), 4));
  if (rows.length === 0) return;
  copyRows(bytes, from, rows, tightLayout(size), size);
  const scratch = engine.mover.scratch(rows.length);
  engine.mover.write(scratch, 0, rows);
  engine.mover.copyBox(scratch, tightLayout(size), view.memory, to, size);
  engine.stats.bytesUploaded += volumeOf(size);
}

export async function readBufferRect<T extends TypedArray>(
  engine: Engine,
  buffer: DeviceBuffer<T>,
  rect: Rect,
  into?: T,
): Promise<T> {
  const view = checkHostAccess(engine, buffer, "readBufferRect", "read-only");
  if (into !== undefined) checkData("readBufferRect", into, view);
  const elementBytes = view.type.BYTES_PER_ELEMENT;
  const box = new Box("readBufferRect", rect, elementBytes);
  const from = box.place("source", view.length, view.byteOffset);
  const to = box.place("destination", into?.length ?? engine.info.limits.maxBufferBytes / elementBytes);
  const { size } = box;
  const result = into ?? (new view.type(new ArrayBuffer(to.end * elementBytes)) as T);
  const scratch = engine.mover.scratch(volumeOf(size));
  engine.mover.copyBox(view.memory, from, scratch, tightLayout(size), size);
  engine.stats.bytesDownloaded += volumeOf(size);
  const rows = new Uint8Array(await engine.mover.read(scratch, 0, volumeOf(size)));
  if (rows.length > 0) copyRows(rows, tightLayout(size), bytesOf(result), to, size);
  return result;
}

export function copyBufferRect(engine: Engine, source: DeviceBuffer, destination: DeviceBuffer, rect: Rect): void {
  const [from, to] = checkPair(engine, source, destination, "copyBufferRect");
  const box = new Box("copyBufferRect", rect, from.type.BYTES_PER_ELEMENT);
  const fromLayout = box.place("source", from.length, from.byteOffset);
  engine.mover.copyBox(
    from.memory,
    fromLayout,
    to.memory,
    box.place("destination", to.length, to.byteOffset),
    box.size,
  );
}
