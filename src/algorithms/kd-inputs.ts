// Checks the points, queries and ids that a k-d tree is given, and uploads those that come from the host.

import type { Context, DeviceBuffer } from "../index.js";
import { Algorithm, type Scratch } from "./algorithm.js";
import type { Ids, Points, RealArray } from "./api.js";
import { checkElements, countElements, invalid, UINT } from "./checks.js";
import { type PointFormat, realArray } from "./kd-layout.js";

/** The first `count` points or ids of a buffer. */
export interface Counted {
  readonly buffer: DeviceBuffer;
  readonly count: number;
}

/** The name of the typed array that `data` is, or is a buffer of. */
const arrayName = (data: Points<RealArray> | Ids): string | undefined =>
  ArrayBuffer.isView(data) ? data[Symbol.toStringTag] : data?.type?.name;

export class TreeInputs extends Algorithm {
  private readonly uploadedPoints: Scratch<RealArray>;
  private readonly uploadedIds = this.scratch(Uint32Array);

  constructor(
    context: Context,
    private readonly format: PointFormat,
  ) {
    super(context);
    this.uploadedPoints = this.scratch<RealArray>(realArray(format));
  }

  points(points: Points<RealArray>, what: string): Counted {
    const [given, wanted] = [arrayName(points), realArray(this.format).name];
    if (given === "Float32Array" || given === "Float64Array") {
      const type = given === "Float64Array" ? "double" : "float";
      const remedy = `Convert their values, or create the tree with type: "${type}".`;
      if (given !== wanted) throw invalid(`${what} are in a ${given}, but this tree takes a ${wanted}. ${remedy}`);
    } else {
      throw invalid(`${what} must be a ${wanted} or a buffer of one.`);
    }
    const count = this.countPoints(points, what);
    return { buffer: this.onDevice(points, this.uploadedPoints, what), count };
  }

  ids(ids: Ids, what: string): Counted {
    if (!ArrayBuffer.isView(ids) && !Array.isArray(ids)) checkElements(ids, UINT, `${what}' buffer`);
    else if (arrayName(ids) !== "Uint32Array") throw invalid(`${what} must be a Uint32Array or a buffer of one.`);
    return { buffer: this.onDevice(ids, this.uploadedIds, what), count: ids.length };
  }

  private countPoints({ length, byteOffset }: Points<RealArray>, what: string): number {
    const { dimensions, stride } = this.format;
    const count = Math.ceil(length / stride);
    // A view that starts at a field of the first struct lacks that much of the last stride.
    const skipped = byteOffset / realArray(this.format).BYTES_PER_ELEMENT;
    if (count * stride - length <= Math.min(skipped, stride - dimensions)) return count;
    const unit = stride === dimensions ? `${dimensions} dimensions` : `stride of ${stride}`;
    throw invalid(
      `${what} have ${length} numbers, which is not a multiple of the tree's ${unit}. ` +
        "Create the tree with the stride from one point to the next, which is 4 for float3.",
    );
  }

  private onDevice<T extends RealArray | Uint32Array>(
    data: T | DeviceBuffer<T>,
    scratch: Scratch<T>,
    what: string,
  ): DeviceBuffer {
    if (!ArrayBuffer.isView(data)) {
      countElements(data, UINT, what);
      return data;
    }
    const buffer = scratch.reserve(data.length);
    this.context.queue.writeBuffer(buffer, data);
    return buffer;
  }
}
