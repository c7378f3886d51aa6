// Kernel objects and their arguments.

import { type Kernel, type KernelArg, type KernelArgInfo, localMemory, type Program } from "../../index.js";
import { CL } from "../constants.js";
import { type ErrorName, invalid, refuse } from "../errors.js";
import { ApiBuffer } from "../memory/buffer.js";
import { ApiImage } from "../memory/image.js";
import type { MemoryObject } from "../memory/memory-object.js";
import { ApiSampler } from "../memory/sampler.js";
import { ApiObject, checkSameContext } from "../objects.js";
import type { Session } from "../session.js";
import { ApiProgram } from "./program.js";

const HANDLE_BYTES = 4;

/** A kernel's arguments at one moment. */
export interface Arguments {
  readonly values: (KernelArg | undefined)[];
  /** The buffer or image behind each value that is one. */
  readonly objects: (MemoryObject | undefined)[];
}

/**
 * For each name, the runtime's kernel that was last released. Libraries make a kernel for every launch, and one that
 * is used again keeps its bindings, and the count of launches that earns it a faster shader.
 */
const released = new WeakMap<Program, Map<string, Kernel>>();

function takeKernel(executable: Program, name: string): Kernel {
  const idle = released.get(executable);
  const kernel = idle?.get(name) ?? executable.createKernel(name);
  idle?.delete(name);
  return kernel;
}

export class ApiKernel extends ApiObject {
  static readonly noun = "kernel";
  static readonly invalid = "CL_INVALID_KERNEL";

  private readonly current: Arguments;
  private readonly executable: Program;
  private spare: Kernel | undefined;

  constructor(
    private readonly session: Session,
    readonly program: ApiProgram,
    readonly kernel: Kernel,
  ) {
    super(session.objects, program);
    program.kernelCount++;
    this.executable = program.executable;
    this.current = { values: kernel.args.map(() => undefined), objects: kernel.args.map(() => undefined) };
  }

  /** That of its `__local` variables, and of the `__local` arguments that are set. */
  get localMemoryBytes(): number {
    const sizes = this.current.values.map((value) => (value as { localBytes?: number } | null)?.localBytes ?? 0);
    return sizes.reduce((sum, bytes) => sum + bytes, this.kernel.localMemoryBytes);
  }

  parameter(index: number): KernelArgInfo {
    const { name, args } = this.kernel;
    return (
      args[index] ?? refuse("CL_INVALID_ARG_INDEX", `Kernel '${name}' has ${args.length} arguments, and no ${index}.`)
    );
  }

  setArg(index: number, size: number, pointer: number): void {
    const { kind, byteLength } = this.parameter(index);
    if (kind === "local") {
      if (pointer !== 0) this.refuseArg("CL_INVALID_ARG_VALUE", index, "is local memory. Pass its size, and NULL.");
      this.store(index, localMemory(size));
      return;
    }
    const wanted = kind === "value" ? byteLength : HANDLE_BYTES;
    if (pointer === 0 && (kind === "value" || kind === "image"))
      this.refuseArg("CL_INVALID_ARG_VALUE", index, "is given as NULL.");
    if (size !== wanted) this.refuseArg("CL_INVALID_ARG_SIZE", index, `takes ${wanted} bytes, but was given ${size}.`);
    if (kind === "value") this.store(index, this.readValue(index, pointer));
    else this.setObject(index, pointer && this.session.heap.word(pointer));
  }

  /** The runtime cannot tell, since its kernel may still have an earlier owner's arguments. */
  checkAllSet(): void {
    const index = this.current.values.indexOf(undefined);
    if (index >= 0) this.refuseArg("CL_INVALID_KERNEL_ARGS", index, "is not set. Call clSetKernelArg first.");
  }

  snapshot(): Arguments {
    const { values, objects } = this.current;
    return { values: [...values], objects: [...objects] };
  }

  /** A kernel with the arguments of an earlier moment. It is good until the next call. */
  withArguments({ values }: Arguments): Kernel {
    this.spare ??= this.executable.createKernel(this.kernel.name);
    this.spare.setArgs(...(values as KernelArg[]));
    return this.spare;
  }

  copyArguments(from: ApiKernel): void {
    const { values, objects } = from.snapshot();
    for (const [index, value] of values.entries()) {
      const object = objects[index];
      const isStale = object && !this.session.objects.find(object.handle);
      if (value !== undefined && !isStale) this.store(index, value, object);
    }
  }

  override release(): void {
    super.release();
    if (this.references > 0) return;
    const { executable, kernel } = this;
    this.program.kernelCount--;
    released.set(executable, (released.get(executable) ?? new Map()).set(kernel.name, kernel));
  }

  /** The runtime takes the commonest types faster as numbers. A NaN goes as bytes, which keep its payload. */
  private readValue(index: number, pointer: number): KernelArg {
    const { heap } = this.session;
    const { type, byteLength } = this.kernel.args[index];
    if (type === "int") return heap.word(pointer) | 0;
    if (type === "uint") return heap.word(pointer);
    const value = type === "float" ? heap.float(pointer) : Number.NaN;
    return Number.isNaN(value) ? heap.bytes(pointer, byteLength).slice() : value;
  }

  private setObject(index: number, handle: number): void {
    const { objects } = this.session;
    const { kind, access } = this.kernel.args[index];
    if (kind === "buffer" && handle === 0) this.store(index, null);
    else if (kind === "buffer") {
      const buffer = this.inContext(objects.get(ApiBuffer, handle));
      this.store(index, buffer.bytes, buffer);
    } else if (kind === "sampler") this.store(index, this.inContext(objects.get(ApiSampler, handle)).sampler);
    else {
      const image = this.inContext(objects.get(ApiImage, handle));
      const forbidding =
        (access === "write_only" ? 0 : CL.MEM_WRITE_ONLY) | (access === "read_only" ? 0 : CL.MEM_READ_ONLY);
      if (image.flags & forbidding)
        this.refuseArg("CL_INVALID_ARG_VALUE", index, `is ${access}, which the image's flags rule out.`);
      this.store(index, image.pixels, image);
    }
  }

  private inContext<T extends ApiObject>(object: T): T {
    checkSameContext(this, object);
    return object;
  }

  private store(index: number, value: KernelArg, object?: MemoryObject): void {
    this.kernel.setArg(index, value);
    this.current.values[index] = value;
    this.current.objects[index] = object;
  }

  private refuseArg(code: ErrorName, index: number, problem: string): never {
    const { type, name } = this.kernel.args[index];
    return refuse(code, `Kernel '${this.kernel.name}': argument ${index} (${type} ${name}) ${problem}`);
  }
}

const createKernel = (session: Session, program: ApiProgram, name: string): ApiKernel =>
  new ApiKernel(session, program, takeKernel(program.executable, name));

export function clCreateKernel(session: Session, program: number, name: number): number {
  return createKernel(session, session.objects.get(ApiProgram, program), session.heap.string(name)).handle;
}

export function clCreateKernelsInProgram(
  session: Session,
  handle: number,
  capacity: number,
  destination: number,
  countResult: number,
): void {
  const program = session.objects.get(ApiProgram, handle);
  const { heap } = session;
  const { kernelNames } = program.executable;
  heap.setWord(countResult, kernelNames.length);
  if (destination === 0) return;
  if (capacity < kernelNames.length) invalid(`There are ${kernelNames.length} kernels, but room for ${capacity}.`);
  heap.check(destination, 4 * kernelNames.length);
  for (const [index, name] of kernelNames.entries()) {
    heap.setWord(destination + 4 * index, createKernel(session, program, name).handle);
  }
}

export function clCloneKernel(session: Session, handle: number): number {
  const original = session.objects.get(ApiKernel, handle);
  const clone = createKernel(session, original.program, original.kernel.name);
  clone.copyArguments(original);
  return clone.handle;
}

export function clRetainKernel(session: Session, kernel: number): void {
  session.objects.get(ApiKernel, kernel).retain();
}

export function clReleaseKernel(session: Session, kernel: number): void {
  session.objects.get(ApiKernel, kernel).release();
}

export function clSetKernelArg(session: Session, kernel: number, index: number, size: number, pointer: number): void {
  session.objects.get(ApiKernel, kernel).setArg(index, size, pointer);
}
