// A launch's shape as integers: one for each argument, seven for the range, and one more for each image. Comparing two
// allocates nothing.

import type { ArgumentShape, BufferShape, LaunchShape } from "../../compiler/launch.js";
import { BufferView } from "../buffers/buffer.js";
import { type Image, PixelView } from "../images/image.js";
import type { Arguments } from "./arguments.js";
import type { LaunchRange } from "./range.js";

const NULL = -1;
// A buffer's integer holds its alignment in the low five bits and its granule in the next five.
const GRANULE_SHIFT = 5;
const AT_START = 1 << 10;
const PACKED = 1 << 11;
const BINDING_SHIFT = 12;
// A texture's says how it is written. An image on a buffer has a buffer's.
const DIRECT = -2;
const THROUGH_BUFFER = -3;
const RANGE_CODES = 7;

/** The largest power of two up to 16 that divides `bytes`. */
export const alignmentOf = (bytes: number): number => (bytes | 16) & -(bytes | 16);

const bufferShapeOf = (code: number): BufferShape => ({
  kind: "buffer",
  binding: code >> BINDING_SHIFT,
  atStart: (code & AT_START) !== 0,
  alignment: code & 31,
  granule: (code >> GRANULE_SHIFT) & 31,
  packed: (code & PACKED) !== 0,
});

export class Signature {
  readonly codes: Int32Array;

  constructor(
    private readonly values: Arguments,
    private readonly range: LaunchRange,
    private readonly storageTextures: number,
  ) {
    const images = values.infos.filter(({ kind }) => kind === "image");
    this.codes = new Int32Array(values.infos.length + RANGE_CODES + images.length);
  }

  /** Describes the present arguments and range, and sets the parameter words of the buffers and images. */
  update(): void {
    const { codes, range } = this;
    const { settings, infos } = this.values;
    const count = settings.length;
    let freeTextures = this.storageTextures;
    let nextImage = count + RANGE_CODES;
    for (let index = 0; index < count; index++) {
      const setting = settings[index];
      if (typeof setting === "number") {
        codes[index] = Math.min(setting, 2 ** 31 - 1);
      } else if (!setting) {
        codes[index] = NULL;
      } else if (setting instanceof BufferView) {
        this.setBuffer(index, setting);
        if (setting instanceof PixelView) codes[nextImage++] = setting.image.format.id;
      } else {
        const direct =
          infos[index].readOnly ||
          (!this.isAlsoRead(index) &&
            setting.format.storable &&
            infos[index].access !== "read_write" &&
            freeTextures-- > 0);
        codes[index] = direct ? DIRECT : THROUGH_BUFFER;
        codes[nextImage++] = setting.format.id;
        this.values.words.set(setting.size, this.values.starts[index]);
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
      if (kind !== "image") return code === NULL ? { kind: "null" } : bufferShapeOf(code);
      const setting = settings[index] as Image | PixelView;
      const { order, type: channelType } = setting instanceof PixelView ? setting.image : setting;
      if (setting instanceof PixelView) return { kind, order, channelType, view: bufferShapeOf(code) };
      return { kind, order, channelType, throughBuffer: code === THROUGH_BUFFER };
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
