// Buffer handles: typed views of an allocation.

import { CLError } from "../../compiler/errors.js";
import { checkSettings, checkSurplus } from "../../compiler/usage.js";
import type { BufferOptions, DeviceBuffer, TypedArray, TypedArrayConstructor } from "../api/memory.js";
import {
  bytesOf,
  checkChoice,
  checkCount,
  checkOptional,
  describe,
  invalid,
  isTypedArray,
  typeOfArray,
} from "../checks.js";
import { Allocation, Handle } from "../engine/allocation.js";
import type { Engine } from "../engine/engine.js";
import { BUFFER } from "../forms.js";

export const ACCESSES = ["read-write", "read-only", "write-only"] as const;

type Flags = BufferOptions & Required<Pick<BufferOptions, "access" | "hostAccess">>;

export class BufferView<T extends TypedArray = TypedArray> extends Handle<Allocation> implements DeviceBuffer<T> {
  readonly byteLength: number;

  constructor(
    memory: Allocation,
    readonly type: TypedArrayConstructor<T>,
    readonly byteOffset: number,
    readonly length: number,
    readonly flags: Flags,
  ) {
    super(memory);
    this.byteLength = length * type.BYTES_PER_ELEMENT;
  }

  get [Symbol.toStringTag](): string {
    return "buffer";
  }

  get gpuBuffer(): GPUBuffer {
    this.check(this.memory.core, "The buffer");
    return this.memory.buffer;
  }

  subBuffer(offset: number, length: number, ...surplus: unknown[]): DeviceBuffer<T> {
    checkSurplus(surplus, "subBuffer(offset, length), which keeps its parent's type and options");
    this.check(this.memory.core, "subBuffer: the buffer");
    return new BufferView(this.memory, this.type, this.locate("subBuffer", offset, length), length, this.flags);
  }

  as<U extends TypedArray>(type: TypedArrayConstructor<U>, ...surplus: unknown[]): DeviceBuffer<U> {
    checkSurplus(surplus, "as(type).subBuffer(offset, length)", [0]);
    this.check(this.memory.core, "as: the buffer");
    const length = this.byteLength / checkType(type, "as").BYTES_PER_ELEMENT;
    if (!Number.isInteger(length)) {
      throw invalid(
        `as: ${this.byteLength} bytes are not a whole number of ${type.name} elements. Take a subBuffer first.`,
      );
    }
    return new BufferView(this.memory, type, this.byteOffset, length, this.flags);
  }

  /** Checks a range of elements, and gives its byte offset in the allocation. */
  locate(command: string, offset: number, length: number): number {
    if (checkCount(offset, `${command}: the offset`) + checkCount(length, `${command}: the length`) > this.length) {
      throw invalid(
        `${command}: ${length} elements at offset ${offset} do not fit in a buffer of ${this.length}. ` +
          "Offsets and lengths count elements, not bytes.",
      );
    }
    return this.byteOffset + offset * this.type.BYTES_PER_ELEMENT;
  }
}

/** The view behind a user's handle, if it can be used in this context. */
export function checkBuffer<T extends TypedArray>(
  engine: Engine,
  buffer: DeviceBuffer<T>,
  what: string,
): BufferView<T> {
  if (!(buffer instanceof BufferView)) {
    throw new CLError("CL_INVALID_MEM_OBJECT", `${what} is ${describe(buffer)}. Pass a buffer from createBuffer.`);
  }
  buffer.check(engine, what);
  return buffer;
}

function checkType<T extends TypedArray>(type: TypedArrayConstructor<T>, command: string): TypedArrayConstructor<T> {
  if (typeof type === "function" && type.BYTES_PER_ELEMENT > 0) return type;
  throw invalid(`${command} needs a typed array class such as Float32Array, but was given ${describe(type)}.`);
}

function checkFlags(options: BufferOptions | undefined): Flags {
  const {
    access = "read-write",
    hostAccess = "read-write",
    checkParameter,
  } = checkSettings(options, "A buffer's options", BUFFER);
  checkOptional(checkParameter, "function", "A buffer's checkParameter");
  return {
    checkParameter,
    access: checkChoice(access, ACCESSES, "A buffer's access"),
    hostAccess: checkChoice(hostAccess, [...ACCESSES, "none"] as const, "A buffer's hostAccess"),
  };
}

export function checkBufferSize(engine: Engine, byteLength: number, command: string): void {
  const { maxBufferBytes } = engine.info.limits;
  if (byteLength <= maxBufferBytes) return;
  throw new CLError(
    "CL_INVALID_BUFFER_SIZE",
    `${command}: ${byteLength} bytes is over this device's limit of ${maxBufferBytes}. Split the data over several buffers.`,
  );
}

export function createBuffer<T extends TypedArray>(
  engine: Engine,
  type: TypedArrayConstructor<T>,
  length: number,
  options?: BufferOptions,
  contents?: Uint8Array,
): BufferView<T> {
  engine.checkOpen();
  const elementBytes = checkType(type, "createBuffer").BYTES_PER_ELEMENT;
  const byteLength = checkCount(length, "createBuffer: the length", "CL_INVALID_BUFFER_SIZE") * elementBytes;
  checkBufferSize(engine, byteLength, "createBuffer");
  const flags = checkFlags(options);
  const memory = new Allocation(engine, byteLength, contents);
  memory.count(byteLength);
  engine.allocations.set(memory.buffer, memory);
  engine.stats.bytesUploaded += contents?.length ?? 0;
  return new BufferView(memory, type, 0, length, flags);
}

export function uploadBuffer<T extends TypedArray>(engine: Engine, data: T, options?: BufferOptions): BufferView<T> {
  if (!isTypedArray(data)) {
    throw invalid(`createBuffer needs a typed array, or its class and a length, but was given ${describe(data)}.`);
  }
  return createBuffer(engine, typeOfArray(data) as TypedArrayConstructor<T>, data.length, options, bytesOf(data));
}

/** Every wrapping of one `GPUBuffer` shares an allocation, so that a launch can tell when arguments alias. */
export function wrapBuffer<T extends TypedArray>(
  engine: Engine,
  gpuBuffer: GPUBuffer,
  type: TypedArrayConstructor<T>,
  options?: BufferOptions,
): BufferView<T> {
  engine.checkOpen();
  const { size, usage, mapState } = gpuBuffer ?? {};
  if (!(usage & GPUBufferUsage.STORAGE) || size === 0 || size % 4 !== 0 || mapState !== "unmapped") {
    const message = "wrapBuffer needs an unmapped GPUBuffer with STORAGE usage and a size that is a multiple of 4.";
    throw new CLError("CL_INVALID_MEM_OBJECT", message);
  }
  checkBufferSize(engine, size, "wrapBuffer");
  const length = Math.floor(size / checkType(type, "wrapBuffer").BYTES_PER_ELEMENT);
  const known = engine.allocations.get(gpuBuffer);
  const memory = known?.live ? known : new Allocation(engine, gpuBuffer);
  engine.allocations.set(gpuBuffer, memory);
  return new BufferView(memory, type, 0, length, checkFlags(options));
}
