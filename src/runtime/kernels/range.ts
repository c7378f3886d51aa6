// Checks a launch's range and turns it into a local size and a grid of groups.

import { CLError, type CLErrorCode } from "../../compiler/errors.js";
import type { LaunchShape } from "../../compiler/launch.js";
import type { Triple } from "../../compiler/program.js";
import { checkAwaited, checkSettings } from "../../compiler/usage.js";
import type { Size } from "../api/memory.js";
import type { IndirectRange, Range } from "../api/program.js";
import { BufferView } from "../buffers/buffer.js";
import { describe, isCount, isList } from "../checks.js";
import { volumeOf } from "../engine/boxes.js";
import type { Engine } from "../engine/engine.js";
import { RANGE } from "../forms.js";
import { overrides } from "../testing.js";
import { chooseLocalSize } from "./local-size.js";
import type { LaunchPart } from "./parts.js";

/** What a kernel asks of its ranges. Kernels that share this object share what is known of their speed. */
export interface Grouping {
  readonly name: string;
  readonly requiredLocalSize?: Triple;
  readonly usesGroups: boolean;
  /** Hand-written WGSL sees the dispatch as it is: rounded up to whole groups, with no offset and no folding. */
  readonly plainGrid?: boolean;
  /** Whether the groups at the far edges may be smaller, as from OpenCL C 2.0 on. */
  readonly unevenGroups?: boolean;
  /** May give another local size that divides `global`, where the library chooses for a kernel that uses groups. */
  settleLocalSize?(ideal: Triple, global: Triple): Triple;
}

type Vector = [number, number, number];

/** A launch with this many work-items still fills a large GPU with a quarter of the invocations. */
const LARGE_LAUNCH = 2 ** 20;
const ID_LIMIT = 2 ** 32;

/** A `Size` as it was given. */
class GivenSize {
  /** 0 when none was given, and -1 until a valid one has been. */
  dimensions = -1;
  readonly values: Vector = [0, 0, 0];

  is(size: unknown): boolean {
    const { dimensions, values } = this;
    if (size === undefined) return dimensions === 0;
    if (typeof size === "number") return dimensions === 1 && size === values[0];
    if (!Array.isArray(size) || size.length !== dimensions || dimensions === 0) return false;
    for (let axis = 0; axis < dimensions; axis++) if (size[axis] !== values[axis]) return false;
    return true;
  }
}

function dimensionsOf(size: Size | undefined): number {
  if (size === undefined) return 0;
  return isList(size) ? size.length : 1;
}

export class LaunchRange {
  workDim = 1;
  local: Triple = [1, 1, 1];
  /** The dispatch, once `fit` has been called. */
  readonly groups: Vector = [1, 1, 1];
  /** Where the global size comes from, when the GPU supplies it. */
  sizes: BufferView | undefined;
  items = 0;
  /** Whether the groups at the far edges are smaller, and the kernel can tell. */
  uneven = false;
  /** The groups that the next dispatches run, while a launch is being made in parts. */
  part: LaunchPart | undefined;
  private ragged = false;
  private folded = false;
  private coarsenable = false;
  private hasOffset = false;
  private readonly givenGlobal = new GivenSize();
  private readonly givenLocal = new GivenSize();
  private readonly givenOffset = new GivenSize();
  readonly global = this.givenGlobal.values;
  readonly offset = this.givenOffset.values;
  private valid = false;

  constructor(
    private readonly engine: Engine,
    private readonly kernel: Grouping,
  ) {}

  /** Whether `range` says what the last one did. */
  is(range: Range | IndirectRange): boolean {
    if (!this.valid || range?.global === undefined) return false;
    this.checkKeys(range);
    const sameGlobal = this.sizes ? range.global === this.sizes : this.givenGlobal.is(range.global);
    return sameGlobal && this.givenLocal.is(range.local) && this.givenOffset.is(range.offset);
  }

  set(range: Range | IndirectRange): void {
    this.valid = false;
    this.readSizes(range);
    const { global, offset, kernel } = this;
    this.items = global[0] * global[1] * global[2];
    this.hasOffset = offset[0] + offset[1] + offset[2] > 0;

    const wanted = this.checkLocal();
    if (kernel.usesGroups && wanted) this.local = wanted;
    else if (this.items > 0) this.local = this.chooseLocal();
    this.planGrid();
    this.uneven = this.ragged && kernel.usesGroups && !kernel.plainGrid && !this.sizes;
    if (this.uneven) this.ragged = false;

    const large = this.items >= LARGE_LAUNCH || overrides.everyLaunchIsLarge === true;
    this.coarsenable = large && !kernel.usesGroups && !this.sizes && !this.hasOffset && global[0] % 4 === 0;
    this.valid = true;
  }

  /** Everything in `shape()` but the local sizes, as one number. */
  get flags(): number {
    const { workDim, hasOffset, ragged, folded, coarsenable, sizes, gated, part } = this;
    const grid = +hasOffset | (+ragged << 1) | (part ? 0 : (+folded << 2) | (+coarsenable << 3));
    const control = (sizes ? 1 : 0) | (+gated << 1);
    return workDim | (grid << 2) | (control << 6);
  }

  /** The most groups in one dispatch, once `fit` has been called. */
  get mostGroups(): number {
    return this.sizes ? Number.POSITIVE_INFINITY : volumeOf(this.part?.count ?? this.groups);
  }

  private get gated(): boolean {
    return !this.sizes && this.engine.control.gates(this.items);
  }

  shape(): Omit<LaunchShape, "args"> {
    const { workDim, hasOffset, ragged, folded, coarsenable, gated, part } = this;
    const localSize: Triple = [...this.local];
    const shape = { workDim, hasOffset, ragged, gated, localSize };
    if (part) return { ...shape, localSize: part.local, enqueuedLocalSize: localSize };
    return { ...shape, folded, coarsenable, indirect: !!this.sizes };
  }

  /** Sets `groups` for a shader that runs this many work-items in each invocation. */
  fit(itemsPerInvocation: number, local = this.local, folded = this.folded): void {
    const { groups, global } = this;
    groups[0] = Math.ceil(global[0] / (local[0] * itemsPerInvocation));
    groups[1] = Math.ceil(global[1] / local[1]);
    groups[2] = Math.ceil(global[2] / local[2]);
    if (!folded) return;
    const { maxGroups } = this.engine;
    const total = groups[0] * groups[1] * groups[2];
    groups[1] = Math.ceil(total / maxGroups);
    groups[0] = Math.ceil(total / groups[1]);
    groups[2] = 1;
  }

  private chooseLocal(): Triple {
    const { kernel, global } = this;
    const ideal = chooseLocalSize(global, this.workDim, kernel.usesGroups, this.engine.info.limits);
    return kernel.usesGroups ? (kernel.settleLocalSize?.(ideal, global) ?? ideal) : ideal;
  }

  private checkKeys(range: Range | IndirectRange): void {
    // Every launch comes here, so the usual keys are passed without a call.
    for (const key in range) {
      if (key !== "global" && key !== "local" && key !== "offset") {
        checkSettings(range, `Kernel '${this.kernel.name}': the range`, RANGE);
      }
    }
  }

  private readSizes(range: Range | IndirectRange): void {
    if (typeof range === "object" && !isList(range)) this.checkKeys(checkAwaited(range, "The range"));
    if (range?.global === undefined) {
      this.refuse("CL_INVALID_GLOBAL_WORK_SIZE", "the range has no global size. Pass one such as { global: 1024 }.");
    }
    this.sizes = range.global instanceof BufferView ? this.checkSizes(range.global) : undefined;
    // Sizes that the GPU supplies are planned for as if they were large.
    const planned = this.sizes ? new Array(this.sizes.length).fill(1024) : (range.global as Size);
    this.workDim = dimensionsOf(planned);
    if (this.workDim < 1 || this.workDim > 3) {
      this.refuse("CL_INVALID_WORK_DIMENSION", `the global size has ${this.workDim} dimensions. Give one to three.`);
    }
    this.read(this.givenGlobal, planned, 1, "global size", "CL_INVALID_GLOBAL_WORK_SIZE");
    this.read(this.givenLocal, range.local, 1, "local size", "CL_INVALID_WORK_GROUP_SIZE");
    this.read(this.givenOffset, range.offset, 0, "offset", "CL_INVALID_GLOBAL_OFFSET");
  }

  /** Finds whether the groups overhang the range, and whether a dimension has more than a dispatch can. */
  private planGrid(): void {
    const { global, offset, local, kernel } = this;
    const { maxGroups } = this.engine;
    const indirect = this.sizes !== undefined;
    let groups = 1;
    this.ragged = indirect && !kernel.usesGroups;
    this.folded = indirect;
    for (let axis = 0; axis < 3; axis++) {
      if (global[axis] + offset[axis] > ID_LIMIT) {
        this.refuse("CL_INVALID_GLOBAL_OFFSET", "the offset takes ids past 2^32, which size_t cannot hold. Lower it.");
      }
      const count = Math.ceil(global[axis] / local[axis]);
      this.ragged ||= global[axis] % local[axis] !== 0;
      this.folded ||= count > maxGroups;
      groups *= count;
    }
    if (groups >= ID_LIMIT / 2) {
      this.refuse("CL_INVALID_GLOBAL_WORK_SIZE", `${groups} work-groups is 2^31 or more. Split the launch.`);
    }
    if (!kernel.plainGrid) return;
    if (this.hasOffset) this.refuse("CL_INVALID_GLOBAL_OFFSET", "WGSL takes no offset. Pass one as a uniform.");
    if (this.folded && !indirect) {
      const problem = `WGSL takes at most ${maxGroups} groups in a dimension. Use larger groups, or more dimensions.`;
      this.refuse("CL_INVALID_GLOBAL_WORK_SIZE", problem);
    }
  }

  private refuse(code: CLErrorCode, problem: string): never {
    throw new CLError(code, `Kernel '${this.kernel.name}': ${problem}`);
  }

  private checkSizes(sizes: BufferView): BufferView {
    if (/^(Ui|I)nt32Array$/.test(sizes.type.name) && sizes.length >= 1 && sizes.length <= 3) return sizes;
    return this.refuse(
      "CL_INVALID_WORK_DIMENSION",
      `the global size is a ${sizes.type.name} buffer of ${sizes.length}. Pass a Uint32Array buffer of 1 to 3 counts.`,
    );
  }

  private read(into: GivenSize, size: Size | undefined, rest: number, what: string, code: CLErrorCode): void {
    const dimensions = dimensionsOf(size);
    if (size !== undefined && dimensions !== this.workDim) {
      const problem = `the ${what} has ${dimensions} dimensions. Give ${this.workDim}, as for the global size.`;
      this.refuse("CL_INVALID_WORK_DIMENSION", problem);
    }
    into.values.fill(rest);
    for (let axis = 0; axis < dimensions; axis++) {
      const value = isList(size) ? size[axis] : size;
      if (!isCount(value) || value >= ID_LIMIT) {
        this.refuse(code, `the ${what} is ${describe(value)}. Pass a whole number from 0 to 2^32 - 1.`);
      }
      into.values[axis] = value;
    }
    into.dimensions = dimensions;
  }

  /** The local size that the caller or the kernel asks for, if either does. */
  private checkLocal(): Triple | undefined {
    const required = this.kernel.requiredLocalSize;
    const wanted = this.givenLocal.dimensions > 0 ? this.givenLocal.values : required;
    if (!wanted) return undefined;
    if (required?.some((size, axis) => size !== wanted[axis])) {
      this.refuseLocal(wanted, `is not the required ${required.join(" x ")}. Pass that, or leave it out.`);
    }
    if (wanted[0] * wanted[1] * wanted[2] === 0) this.refuseLocal(wanted, "is empty. Pass 1 or more, or leave it out.");
    // Any other kernel runs in groups of the library's choosing.
    if (this.kernel.usesGroups) this.checkGroups(wanted);
    return wanted;
  }

  private checkGroups(local: Triple): void {
    const { maxWorkGroupSize, maxWorkItemSizes } = this.engine.info.limits;
    if (local[0] * local[1] * local[2] > maxWorkGroupSize) {
      this.refuseLocal(local, `is over this device's limit of ${maxWorkGroupSize} work-items. Use smaller groups.`);
    }
    for (let axis = 0; axis < 3; axis++) {
      if (local[axis] > maxWorkItemSizes[axis]) {
        const problem = `is over this device's limits of ${maxWorkItemSizes.join(" x ")}. Use smaller groups.`;
        this.refuseLocal(local, problem, "CL_INVALID_WORK_ITEM_SIZE");
      }
      const mayOverhang = axis < this.workDim && (this.sizes !== undefined || this.kernel.unevenGroups);
      if (this.kernel.plainGrid || mayOverhang || this.global[axis] % local[axis] === 0) continue;
      this.refuseLocal(
        local,
        `does not divide the global size ${this.global.slice(0, this.workDim).join(" x ")}. Round the global size ` +
          "up, leave the local size out, or build with -cl-std=CL2.0, which allows smaller groups at the edges.",
      );
    }
  }

  private refuseLocal(size: Triple, problem: string, code: CLErrorCode = "CL_INVALID_WORK_GROUP_SIZE"): never {
    const shown = size.filter((value, axis) => axis < this.workDim || value > 1);
    return this.refuse(code, `the local size ${shown.join(" x ")} ${problem}`);
  }
}
