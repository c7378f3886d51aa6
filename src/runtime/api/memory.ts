// The public types of buffers, images and samplers.

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export interface TypedArrayConstructor<T extends TypedArray = TypedArray> {
  readonly prototype: T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer): TypedArray;
}

/** The kind of a typed array, whatever buffer it sits on. */
export type ArrayKind<T extends TypedArray> = Extract<TypedArray, Pick<T, typeof Symbol.toStringTag>>;

/** A number, or one to three numbers with x first. */
export type Size = number | readonly number[];

export type Access = "read-write" | "read-only" | "write-only";

export interface BufferOptions {
  /** What kernels may do with it. */
  access?: Access;
  /** What the queue's reads, writes and maps may do with it. */
  hostAccess?: Access | "none";
  /** Called when it is set as a kernel's argument. A returned text refuses that, and says why. */
  checkParameter?(parameter: KernelArgInfo): string | undefined;
}

export interface KernelArgInfo {
  readonly name: string;
  /** With no qualifiers: `float*`, `int4`, `image2d_t`. */
  readonly type: string;
  /** `global`, `constant`, `local`, or `private` for a value. */
  readonly addressSpace: string;
  /** A value's size. */
  readonly byteLength: number;
  readonly kind: "value" | "buffer" | "local" | "image" | "sampler";
  /** Like `type`, but with the name of a typedef where the source has one. */
  readonly typeName: string;
  /** Only for a pointer: what it points to is `const` or `volatile`, or it is itself `restrict`. */
  readonly qualifiers?: { readonly const: boolean; readonly volatile: boolean; readonly restrict: boolean };
  /** Only for an image. */
  readonly access?: "read_only" | "write_only" | "read_write";
}

export interface Releasable extends Disposable {
  /** Ends this handle. Work that is already enqueued still runs, and a second call does nothing. */
  release(): void;
}

/** A typed view of GPU memory. Offsets and lengths count elements. */
export interface DeviceBuffer<T extends TypedArray = TypedArray> extends Releasable {
  readonly type: TypedArrayConstructor<T>;
  readonly length: number;
  readonly byteLength: number;
  /** Usable as a vertex, index or indirect buffer too. */
  readonly gpuBuffer: GPUBuffer;
  /** Where this view starts in `gpuBuffer`. */
  readonly byteOffset: number;
  /** A handle of its own on part of the same memory, at any element. */
  subBuffer(offset: number, length: number): DeviceBuffer<T>;
  /** A handle of its own on the same bytes. */
  as<U extends TypedArray>(type: TypedArrayConstructor<U>): DeviceBuffer<U>;
}

/** UTF-8 strings, each ended by a NUL. String `i` starts at `chars[offsets[i]]`, and a last offset marks the end. */
export interface DeviceStrings extends Releasable {
  readonly chars: DeviceBuffer<Uint8Array>;
  readonly offsets: DeviceBuffer<Uint32Array>;
}

/** Where a box of elements lies in a flat array. Without pitches, its rows and slices are tightly packed. */
export interface Placement {
  origin?: Size;
  rowPitch?: number;
  slicePitch?: number;
}

export interface Rect {
  size: Size;
  source?: Placement;
  destination?: Placement;
}

export interface MapSettings {
  /** `write-only` downloads nothing and starts as zeros, and `read-only` uploads nothing. */
  access?: Access;
  offset?: number;
  length?: number;
}

export type ChannelOrder =
  "R" | "A" | "RG" | "RA" | "RGB" | "RGBA" | "BGRA" | "ARGB" | "ABGR" | "INTENSITY" | "LUMINANCE" | "sRGBA" | "sBGRA";
export type ChannelType =
  | "UNORM_INT8"
  | "UNORM_INT16"
  | "UNORM_SHORT_565"
  | "UNORM_SHORT_555"
  | "UNORM_INT_101010"
  | "SNORM_INT8"
  | "SNORM_INT16"
  | "SIGNED_INT8"
  | "SIGNED_INT16"
  | "SIGNED_INT32"
  | "UNSIGNED_INT8"
  | "UNSIGNED_INT16"
  | "UNSIGNED_INT32"
  | "HALF_FLOAT"
  | "FLOAT";

/** The sizes given decide the kind: 1D, 2D or 3D, and an array of them with `layers`. */
export interface ImageFormat {
  order: ChannelOrder;
  type: ChannelType;
  width: number;
  height?: number;
  depth?: number;
  layers?: number;
  /** Makes a 1D image that is this buffer's own memory, from its start, for an `image1d_buffer_t` parameter. */
  buffer?: DeviceBuffer;
}

export interface DeviceImage extends Readonly<ImageFormat>, Releasable {
  readonly byteLength: number;
  /** An image made on a buffer has none, and throws. */
  readonly gpuTexture: GPUTexture;
}

/** A box of pixels. Layers count as the dimension after the last. By default it runs to the image's far corner. */
export interface ImageRegion {
  origin?: Size;
  size?: Size;
}

export interface SamplerSettings {
  normalizedCoords: boolean;
  addressing: "NONE" | "CLAMP" | "CLAMP_TO_EDGE" | "REPEAT" | "MIRRORED_REPEAT";
  filter: "NEAREST" | "LINEAR";
}

export type Sampler = Readonly<SamplerSettings>;

/** The size of a `__local` pointer argument. */
export interface LocalMemory {
  readonly localBytes: number;
}
