// The queue's rectangular transfers. Rows travel to and from the host tightly packed, through a scratch buffer.

import type { Triple } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import { checkSettings } from "../../compiler/usage.js";
import type { DeviceBuffer, Rect, TypedArray } from "../api/memory.js";
import { bytesOf, checkCount, checkSize, invalid } from "../checks.js";
import { type BoxLayout, copyRows, tightLayout, volumeOf } from "../engine/boxes.js";
import type { Engine } from "../engine/engine.js";
import { PLACEMENT, RECT } from "../forms.js";
import { checkData, checkHostAccess, checkPair } from "./transfers.js";

/** A rectangular transfer in bytes. */
class Box {
  readonly size: Triple;
  private readonly elements: Triple;

  constructor(
    private readonly command: string,
    private readonly rect: Rect,
    private readonly elementBytes: number,
  ) {
    this.elements = checkSize(checkSettings(rect, `${command}: the rectangle`, RECT).size, 1, `${command}: the size`);
    this.size = [this.elements[0] * elementBytes, this.elements[1], this.elements[2]];
  }

  /** Checks that one side lies in `length` elements from `byteOffset`. `end` is the elements that it needs. */
  place(side: "source" | "destination", length: number, byteOffset = 0): BoxLayout & { end: number } {
    const [width, height, depth] = this.elements;
    const what = `${this.command}: the ${side}`;
    const { origin = 0, ...pitches } = checkSettings(this.rect[side], what, PLACEMENT);
    const [x, y, z] = checkSize(origin, 0, `${what}'s origin`);
    // As in OpenCL, a pitch of 0 asks for tight packing.
    const rowPitch = checkCount(pitches.rowPitch ?? 0, `${what}'s rowPitch`) || width;
    const slicePitch = checkCount(pitches.slicePitch ?? 0, `${what}'s slicePitch`) || rowPitch * height;
    const sliceSpan = (height - 1) * rowPitch + width;
    if (rowPitch < width || slicePitch < sliceSpan) {
      throw invalid(`${what}'s pitches make its rows overlap. They count elements, and must cover the size.`);
    }
    const start = x + y * rowPitch + z * slicePitch;
    const end = volumeOf(this.size) === 0 ? 0 : start + (depth - 1) * slicePitch + sliceSpan;
    if (end > length) throw invalid(`${what} needs ${end} elements, but has ${length}. Check its origin and pitches.`);
    const scale = this.elementBytes;
    return { offset: byteOffset + start * scale, rowPitch: rowPitch * scale, slicePitch: slicePitch * scale, end };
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
  given?: T | (() => T),
): Promise<T> {
  const into = typeof given === "function" ? given() : given;
  const view = checkHostAccess(engine, buffer, "readBufferRect", "read-only");
  if (into !== undefined) checkData("readBufferRect", into, view);
  const elementBytes = view.type.BYTES_PER_ELEMENT;
  const box = new Box("readBufferRect", rect, elementBytes);
  const from = box.place("source", view.length, view.byteOffset);
  const to = box.place("destination", into?.length ?? engine.info.limits.maxBufferBytes / elementBytes);
  const { size } = box;
  const fixed = into ?? (new view.type(new ArrayBuffer(to.end * elementBytes)) as T);
  const byteLength = volumeOf(size);
  const take = (rows: Uint8Array): T => {
    const result = typeof given === "function" ? given() : fixed;
    if (byteLength > 0) copyRows(rows, tightLayout(size), bytesOf(result), to, size);
    return result;
  };
  engine.stats.bytesDownloaded += byteLength;
  if (byteLength === size[0]) return engine.mover.read(view.memory, from.offset, byteLength, take);
  const scratch = engine.mover.scratch(byteLength);
  engine.mover.copyBox(view.memory, from, scratch, tightLayout(size), size);
  return engine.mover.read(scratch, 0, byteLength, take);
}

export function copyBufferRect(engine: Engine, source: DeviceBuffer, destination: DeviceBuffer, rect: Rect): void {
  const [from, to] = checkPair(engine, source, destination, "copyBufferRect");
  const box = new Box("copyBufferRect", rect, from.type.BYTES_PER_ELEMENT);
  const fromLayout = box.place("source", from.length, from.byteOffset);
  const toLayout = box.place("destination", to.length, to.byteOffset);
  engine.mover.copyBox(from.memory, fromLayout, to.memory, toLayout, box.size);
}
