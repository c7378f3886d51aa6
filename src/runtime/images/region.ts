// A checked box of an image's pixels, and its way to and from a buffer.

import type { Triple } from "../../compiler/program.js";
import { checkSettings } from "../../compiler/usage.js";
import type { ImageRegion } from "../api/memory.js";
import type { BufferView } from "../buffers/buffer.js";
import { checkSize, invalid } from "../checks.js";
import type { Allocation } from "../engine/allocation.js";
import { type BoxLayout, tightLayout, volumeOf } from "../engine/boxes.js";
import type { Engine } from "../engine/engine.js";
import { COPY_REGION, REGION } from "../forms.js";
import { type AnyImage, BufferImage, paddedLayout } from "./image.js";

export class Region {
  readonly origin: Triple;
  readonly size: Triple;
  /** The size with its width in bytes. */
  readonly box: Triple;
  readonly byteLength: number;
  /** Where the pixels lie in the buffer that they pass through. */
  readonly padded: BoxLayout & { byteLength: number };

  constructor(
    readonly image: AnyImage,
    readonly command: string,
    region: ImageRegion = {},
  ) {
    const { origin = 0, size } = checkSettings(
      region,
      `${command}: the region`,
      command === "copyImage" ? COPY_REGION : REGION,
    );
    const start = checkSize(origin, 0, `${command}: the origin`);
    this.origin = start;
    const rest = image.size.map((extent, axis) => Math.max(extent - start[axis], 0));
    this.size = checkSize(size ?? rest, 1, `${command}: the size`);
    if (this.size.some((extent, axis) => start[axis] + extent > image.size[axis])) {
      throw invalid(
        `${command}: ${this.size.join(" x ")} pixels at (${start.join(", ")}) do not fit in an image of ` +
          `${image.size.join(" x ")}. Check the origin and size.`,
      );
    }
    this.box = [this.size[0] * image.format.pixelBytes, this.size[1], this.size[2]];
    this.byteLength = volumeOf(this.box);
    const tight = { ...tightLayout(this.box), byteLength: this.byteLength };
    this.padded = image instanceof BufferImage ? tight : paddedLayout(image.format, this.size);
  }

  get place(): GPUTexelCopyTextureInfo {
    return { texture: this.image.gpuTexture, origin: [...this.origin] };
  }

  scratch({ mover }: Engine): Allocation {
    return mover.scratch(this.padded.byteLength);
  }

  copyTo({ mover }: Engine, memory: Allocation): void {
    const { image } = this;
    if (image instanceof BufferImage) mover.copy(image.memory, this.startIn(image), memory, 0, this.byteLength);
    else this.copyTextureTo(memory);
  }

  copyFrom({ mover }: Engine, memory: Allocation): void {
    const { image } = this;
    if (image instanceof BufferImage) mover.copy(memory, 0, image.memory, this.startIn(image), this.byteLength);
    else this.copyTextureFrom(memory);
  }

  copyTextureTo({ buffer, core }: Allocation): void {
    core.batch.encode().copyTextureToBuffer(this.place, this.inBuffer(buffer), this.size);
    core.batch.commit();
  }

  copyTextureFrom({ buffer, core }: Allocation): void {
    core.batch.encode().copyBufferToTexture(this.inBuffer(buffer), this.place, this.size);
    core.batch.commit();
  }

  /** Checks that a buffer can hold the region, and gives its layout there. */
  layoutIn(view: BufferView): BoxLayout {
    if (view.byteLength >= this.byteLength) return tightLayout(this.box, view.byteOffset);
    throw invalid(
      `${this.command}: the pixels take ${this.byteLength} bytes, and the buffer has ${view.byteLength}. Use a larger one.`,
    );
  }

  private startIn({ view, format }: BufferImage): number {
    return view.byteOffset + this.origin[0] * format.pixelBytes;
  }

  private inBuffer(buffer: GPUBuffer): GPUTexelCopyBufferInfo {
    return { buffer, bytesPerRow: this.padded.rowPitch, rowsPerImage: this.size[1] };
  }
}
