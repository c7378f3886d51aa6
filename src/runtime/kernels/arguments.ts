// A kernel's arguments. They stay set until they are changed, and are checked as they are set.

import { CLError, type CLErrorCode } from "../../compiler/errors.js";
import type { ParamWord } from "../../compiler/ir/host-words.js";
import type { ArgumentInfo } from "../../compiler/program.js";
import { checkSurplus } from "../../compiler/usage.js";
import type { LocalMemory } from "../api/memory.js";
import { BufferView } from "../buffers/buffer.js";
import { checkCount, describe, isCount } from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { BufferImage, type Image, isImage } from "../images/image.js";
import { SamplerObject } from "../images/sampler.js";
import { packValue, type Refuse } from "../values.js";
import { Parameter } from "./parameter.js";

export function localMemory(bytes: number): LocalMemory;
export function localMemory(bytes: number, type?: unknown): LocalMemory {
  // An index may follow, from an array's `map`.
  if (typeof type !== "number") checkSurplus([type], "localMemory(length * type.BYTES_PER_ELEMENT)");
  return { localBytes: checkCount(bytes, "localMemory: the size", "CL_INVALID_ARG_SIZE") };
}

/** A number is the bytes of local memory or a sampler's bits, and 0 for a value, which lives in `words`. */
export type Setting = BufferView | Image | null | number;

// All that a shader may ask for as a parameter has a fixed place in `words`. The arguments follow these.
const ZERO = 0;
export const LOG_TAG = 1;
export const GLOBAL_SIZE = 2;
export const GLOBAL_OFFSET = 5;
export const FIRST_GROUP = 8;
const FIRST_ARGUMENT = 11;
const MEMORY_WORDS = 3;

/** The index in `words` at which each argument starts, and then their length. */
export function wordStarts(args: readonly ArgumentInfo[]): number[] {
  const starts = [FIRST_ARGUMENT];
  for (const { kind, byteLength } of args) {
    starts.push(starts[starts.length - 1] + (kind === "value" ? Math.ceil(byteLength / 4) : MEMORY_WORDS));
  }
  return starts;
}

export function wordIndex(word: ParamWord, starts: readonly number[]): number {
  switch (word.kind) {
    case "argument": {
      const index = starts[word.index] + word.byteOffset / 4;
      return index < starts[word.index + 1] ? index : ZERO;
    }
    case "bufferOffset":
      return starts[word.index];
    case "bufferSize":
      return starts[word.index] + 1;
    case "imageSize":
      return starts[word.index] + word.dimension;
    case "globalSize":
      return GLOBAL_SIZE + word.dimension;
    case "globalOffset":
      return GLOBAL_OFFSET + word.dimension;
    case "firstGroup":
      return FIRST_GROUP + word.dimension;
    case "logTag":
      return LOG_TAG;
    case "zero":
      return ZERO;
  }
}

export interface ArgumentListener {
  /** A buffer, image, sampler or local size has changed. */
  settingChanged(): void;
  valueChanged(index: number): void;
}

export class Arguments {
  readonly starts: readonly number[];
  readonly words: Uint32Array;
  readonly settings: (Setting | undefined)[];
  /** New arguments wait here until all of a call's have been accepted. */
  private readonly draftSettings: Setting[];
  private readonly draftWords: Uint32Array;
  private readonly draftFloats: Float32Array;
  private readonly draftView: DataView;
  private readonly names: readonly string[];
  /** The scalar kind of each scalar argument. */
  private readonly scalars: readonly (string | undefined)[];

  constructor(
    private readonly engine: Engine,
    private readonly kernelName: string,
    readonly infos: readonly ArgumentInfo[],
    private readonly listener: ArgumentListener,
  ) {
    this.starts = wordStarts(infos);
    this.words = new Uint32Array(this.starts[infos.length]);
    this.settings = infos.map(() => undefined);
    this.draftSettings = infos.map(() => null);
    this.draftWords = this.words.slice();
    this.draftFloats = new Float32Array(this.draftWords.buffer);
    this.draftView = new DataView(this.draftWords.buffer);
    this.names = infos.map(({ name }) => name);
    this.scalars = infos.map(({ kind, layout }) =>
      kind === "value" && layout?.kind === "scalar" ? layout.scalar : undefined,
    );
  }

  set(key: unknown, value: unknown): void {
    const index = typeof key === "string" ? this.names.indexOf(key) : key;
    if (!isCount(index) || index >= this.names.length) {
      throw new CLError(
        "CL_INVALID_ARG_INDEX",
        `Kernel '${this.kernelName}' has no argument ${describe(key)}. ${this.listing()}`,
      );
    }
    this.draftSettings[index] = this.parse(index, value);
    this.accept(index);
  }

  setAll(values: readonly unknown[]): void {
    if (values.length !== this.infos.length) {
      throw new CLError(
        values.length > this.infos.length ? "CL_INVALID_ARG_INDEX" : "CL_INVALID_KERNEL_ARGS",
        `Kernel '${this.kernelName}' was given ${values.length} arguments. ${this.listing()} Pass all, or use setArg.`,
      );
    }
    for (let index = 0; index < values.length; index++) this.draftSettings[index] = this.parse(index, values[index]);
    for (let index = 0; index < values.length; index++) this.accept(index);
  }

  /** Checks that every argument is set and can still be used. */
  checkReady(): void {
    for (let index = 0; index < this.settings.length; index++) {
      const setting = this.settings[index];
      if (setting === undefined)
        this.refuse("CL_INVALID_KERNEL_ARGS", index, "is not set. Call setArg or setArgs first.");
      if (typeof setting === "object" && setting?.released) setting.check(this.engine, this.label(index));
    }
  }

  /** Checks a buffer's `access` against what the kernel does with it. */
  checkAccess(index: number, written: boolean): void {
    const { access } = (this.settings[index] as BufferView).flags;
    if (access !== (written ? "read-only" : "write-only")) return;
    const problem = `is a ${access} buffer, which the kernel ${written ? "may write" : "reads"}. Create it without that access.`;
    this.refuse("CL_INVALID_ARG_VALUE", index, problem);
  }

  /** A copy of a value argument's bytes. */
  valueBytes(index: number): Uint8Array {
    return new Uint8Array(this.words.buffer, 4 * this.starts[index], this.infos[index].byteLength).slice();
  }

  refuse(code: CLErrorCode, index: number, problem: string): never {
    throw new CLError(code, `${this.label(index)} ${problem}`);
  }

  private label(index: number): string {
    const { type, name } = this.infos[index];
    return `Kernel '${this.kernelName}': argument ${index} (${type} ${name})`;
  }

  private listing(): string {
    return `It takes ${this.infos.length}: (${this.infos.map(({ type, name }) => `${type} ${name}`).join(", ")}).`;
  }

  private accept(index: number): void {
    const setting = this.draftSettings[index];
    if (setting !== this.settings[index]) {
      this.settings[index] = setting;
      this.listener.settingChanged();
    }
    if (this.infos[index].kind !== "value" || setting !== 0) return;
    const { words, draftWords, starts } = this;
    let changed = false;
    for (let i = starts[index]; i < starts[index + 1]; i++) {
      if (words[i] !== draftWords[i]) changed = true;
      words[i] = draftWords[i];
    }
    if (changed) this.listener.valueChanged(index);
  }

  private parse(index: number, value: unknown): Setting {
    switch (this.infos[index].kind) {
      case "value":
        // A WGSL uniform takes either.
        if (value instanceof BufferView && this.infos[index].addressSpace === "constant")
          return this.parseBuffer(index, value);
        if (typeof value !== "number" || !this.parseWord(index, value)) this.parseValue(index, value);
        return 0;
      case "buffer":
        return value === null ? null : this.parseBuffer(index, value);
      case "local":
        return this.parseLocal(index, value);
      case "image":
        return this.parseImage(index, value);
      case "sampler":
        if (value instanceof SamplerObject) return value.bits;
        return this.refuse("CL_INVALID_SAMPLER", index, `is ${describe(value)}. Pass a sampler from createSampler.`);
    }
  }

  /** The quick way for the commonest values. */
  private parseWord(index: number, value: number): boolean {
    const scalar = this.scalars[index];
    if (scalar === "f32") {
      this.draftFloats[this.starts[index]] = value;
      return true;
    }
    this.draftWords[this.starts[index]] = value;
    return scalar === "i32" ? (value | 0) === value : scalar === "u32" && value >>> 0 === value;
  }

  private parseValue(index: number, value: unknown): void {
    const { layout, byteLength } = this.infos[index];
    const start = this.starts[index];
    const isByteVector = layout?.kind === "vector" && layout.size < 2 * layout.lanes;
    if (value instanceof Uint8Array && value.length !== byteLength && !isByteVector) {
      this.refuse(
        "CL_INVALID_ARG_SIZE",
        index,
        `is a Uint8Array of ${value.length} bytes. Pass exactly ${byteLength}.`,
      );
    }
    const refuse: Refuse = (path, problem) =>
      this.refuse("CL_INVALID_ARG_VALUE", index, path ? `at ${path} ${problem}` : problem);
    this.draftWords.fill(0, start, this.starts[index + 1]);
    if (layout) packValue(this.draftView, 4 * start, layout, value, "", refuse);
  }

  private parseLocal(index: number, value: unknown): number {
    const bytes = (value as LocalMemory | undefined)?.localBytes;
    if (!isCount(bytes)) this.refuse("CL_INVALID_ARG_VALUE", index, `is ${describe(value)}. Pass localMemory(bytes).`);
    if (bytes === 0) this.refuse("CL_INVALID_ARG_SIZE", index, "is 0 bytes of local memory. Ask for at least 1.");
    return bytes;
  }

  private parseBuffer(index: number, value: unknown): BufferView {
    if (!(value instanceof BufferView)) {
      this.refuse("CL_INVALID_MEM_OBJECT", index, `is ${describe(value)}. Pass a buffer from createBuffer, or null.`);
    }
    if (value.released || value.memory.core !== this.engine) value.check(this.engine, this.label(index));
    const { layout } = this.infos[index];
    const scalar = layout && "scalar" in layout ? layout.scalar : undefined;
    if (scalar === "f64" ? value.type === Float32Array : scalar === "f32" && value.type === Float64Array) {
      const wanted = scalar === "f64" ? "Float64Array" : "Float32Array";
      const problem = `is a ${value.type.name} buffer. Pass a ${wanted} buffer, or buffer.as(${wanted}) to reinterpret its bytes.`;
      this.refuse("CL_INVALID_ARG_VALUE", index, problem);
    }
    const objection = value.flags.checkParameter?.(new Parameter(this.infos[index]));
    if (objection) this.refuse("CL_INVALID_ARG_VALUE", index, objection);
    return value;
  }

  private parseImage(index: number, value: unknown): Image | BufferView {
    if (!isImage(value)) {
      this.refuse("CL_INVALID_MEM_OBJECT", index, `is ${describe(value)}. Pass an image from createImage.`);
    }
    if (value.released || value.memory.core !== this.engine) value.check(this.engine, this.label(index));
    const { type } = this.infos[index];
    if (value instanceof BufferImage && type === value.kind) return value.view;
    if (value instanceof BufferImage || value.kind !== type.replace("_buffer", "")) {
      this.refuse(
        "CL_INVALID_MEM_OBJECT",
        index,
        `is an ${value.kind}. Create the image with the sizes that this kind has.`,
      );
    }
    return value;
  }
}
