// A launch's shape as integers: one for each argument, then seven for the range. Comparing two allocates nothing.

import type { ArgumentShape, LaunchShape } from "../../compiler/launch.js";
import { BufferView } from "../buffers/buffer.js";
import type { Image } from "../images/image.js";
import type { Arguments } from "./arguments.js";
import type { LaunchRange } from "./range.js";

const NULL = -1;
// A buffer's integer holds its alignment in the low five bits and its granule in the next five.
const GRANULE_SHIFT = 5;
const AT_START = 1 << 10;
const PACKED = 1 << 11;
const BINDING_SHIFT = 12;
// An image's holds its format above this bit.
const THROUGH_BUFFER = 1;

/** The largest power of two up to 16 that divides `bytes`. */
const alignmentOf = (bytes: number): number => (bytes | 16) & -(bytes | 16);

export class Signature {
  readonly codes: Int32Array;

  constructor(
    private readonly values: Arguments,
    private readonly range: LaunchRange,
    private readonly storageTextures: number,
  ) {
    this.codes = new Int32Array(values.infos.length + 7);
  }

  /** Describes the present arguments and range, and sets the parameter words of the buffers and images. */
  update(): void {
    const { codes, range } = this;
    const { settings, infos } = this.values;
    const count = settings.length;
    let freeTextures = this.storageTextures;
    for (let index = 0; index < count; index++) {
      const setting = settings[index];
      if (typeof setting === "number") {
        codes[index] = Math.min(setting, 2 ** 31 - 1);
      } else if (!setting) {
        codes[index] = NULL;
      } else if (setting instanceof BufferView) {
        this.setBuffer(index, setting);
      } else {
        const direct =
          infos[index].readOnly || (!this.isAlsoRead(index) && setting.format.storable && freeTextures-- > 0);
        this.setImage(index, setting, direct);
      }
    }
    codes[count] = range.flags;
    for (let axis = 0; axis < 3; axis++) {
      codes[count + 1 + axis] = range.local[axis];
      codes[count + 4 + axis] = range.part?.local[axis] ?? 0;
    }
  }

  /** Moves a buffer argument to a binding that it shares with other allocations. */
  pack(index: number, binding: number, byteOffset: number): void {
    this.codes[index] = (binding << BINDING_SHIFT) | PACKED | (16 << GRANULE_SHIFT) | alignmentOf(byteOffset);
    this.values.words[this.values.starts[index]] = byteOffset;
  }

  isPacked(index: number): boolean {
    return (this.codes[index] & PACKED) !== 0;
  }

  shape(): LaunchShape {
    const { infos, settings } = this.values;
    const args = infos.map(({ kind }, index): ArgumentShape => {
      const code = this.codes[index];
      if (kind === "value") return { kind };
      if (kind === "local") return { kind, bytes: settings[index] as number };
      if (kind === "sampler") return { kind, bits: code };
      if (kind === "image") {
        const { order, type } = settings[index] as Image;
        return { kind, order, channelType: type, throughBuffer: (code & THROUGH_BUFFER) !== 0 };
      }
      if (code === NULL) return { kind: "null" };
      return {
        kind,
        binding: code >> BINDING_SHIFT,
        atStart: (code & AT_START) !== 0,
        alignment: code & 31,
        granule: (code >> GRANULE_SHIFT) & 31,
        packed: this.isPacked(index),
      };
    });
    return { args, ...this.range.shape() };
  }

  private setBuffer(index: number, { byteOffset, byteLength, memory }: BufferView): void {
    const { words, starts } = this.values;
    const granule = alignmentOf(memory.size) << GRANULE_SHIFT;
    const binding = this.firstSharing(index) << BINDING_SHIFT;
    this.codes[index] = binding | (byteOffset === 0 ? AT_START : 0) | granule | alignmentOf(byteOffset);
    words[starts[index]] = byteOffset;
    words[starts[index] + 1] = byteLength;
  }

  private setImage(index: number, { format, size }: Image, direct: boolean): void {
    const { words, starts } = this.values;
    this.codes[index] = 2 * format.id + (direct ? 0 : THROUGH_BUFFER);
    words.set(size, starts[index]);
  }

  private firstSharing(index: number): number {
    const { settings } = this.values;
    const { memory } = settings[index] as BufferView;
    for (let other = 0; other < index; other++) {
      const setting = settings[other];
      if (typeof setting === "object" && setting?.memory === memory) return other;
    }
    return index;
  }

  /** WebGPU cannot bind a texture that is written a second time. */
  private isAlsoRead(index: number): boolean {
    const { settings, infos } = this.values;
    let read = false;
    for (let other = 0; other < settings.length; other++) {
      if (other === index || settings[other] !== settings[index]) continue;
      if (!infos[other].readOnly) {
        const problem = `is the same image as '${infos[other].name}', and both are written. Pass two images.`;
        this.values.refuse("CL_INVALID_ARG_VALUE", index, problem);
      }
      read = true;
    }
    return read;
  }
}
