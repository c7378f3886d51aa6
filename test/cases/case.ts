// Reads a case (README.md has the format) and sets it up through the library's public API. It uses no Node API.

import {
  type Context,
  type DeviceBuffer,
  type DeviceImage,
  type KernelArg,
  localMemory,
  type Range,
} from "../../src/index.js";
import { mismatch, type Rule, type ScalarName, type Values } from "./values.js";

type ImageSettings = Parameters<Context["createImage"]>[0];

export interface BufferSpec {
  readonly type: ScalarName;
  readonly length: number;
  readonly init?: string | readonly (string | number)[];
  readonly parent?: string;
  readonly offset?: number;
  /** With `buffer`, the image is that buffer's memory. */
  readonly image?: Omit<ImageSettings, "buffer"> & { readonly buffer?: string };
}

type Lane = number | string;
type ArgumentSpec = string | Readonly<Record<string, Lane | readonly Lane[]>>;

export interface Case {
  readonly source: string;
  readonly options?: string;
  /** Options that a native driver would refuse. */
  readonly libraryOptions?: string;
  /** The case also passes if a warning or a refusal matches this pattern. */
  readonly orSays?: string;
  readonly headers?: Record<string, string>;
  readonly buffers: Readonly<Record<string, BufferSpec>>;
  readonly steps: readonly (Range & { kernel: string; args: readonly ArgumentSpec[]; repeat?: number })[];
  readonly check: Readonly<Record<string, Rule>>;
}

export interface PreparedCase {
  readonly buildLog: string;
  enqueue(): void;
  /** Gives the buffers their first contents again. */
  restore(): void;
  read(name: string): Promise<ArrayBufferView>;
  /** Throws at the first difference from the expected bytes. */
  check(expectedOf: (name: string) => ArrayBufferView): Promise<void>;
  release(): void;
}

export function parseCase(source: string): Case {
  const written: Case = { source, ...JSON.parse(source.split("/*case")[1].split("case*/")[0]) };
  return { ...written, options: [written.options, written.libraryOptions].filter(Boolean).join(" ") };
}

export function valueArgument(spec: Exclude<ArgumentSpec, string>): KernelArg {
  const [[kind, value]] = Object.entries(spec);
  if (kind === "local") return localMemory(Number(value));
  if (kind === "bytes") return Uint8Array.from(String(value).match(/../g) ?? [], (hex) => Number.parseInt(hex, 16));
  const lane = (x: Lane): number | bigint =>
    kind.includes("long") ? BigInt(x) : Number(String(x).replace("inf", "Infinity"));
  return typeof value === "object" ? value.map(lane) : lane(value);
}

/** `dataOf` gives a buffer's first contents. */
export async function prepareCase(
  context: Context,
  test: Case,
  dataOf: (name: string, spec: BufferSpec) => Values,
): Promise<PreparedCase> {
  const { queue } = context;
  const program = await context.buildProgram(test.source, { options: test.options, headers: test.headers });
  const buffers: Record<string, DeviceBuffer> = {};
  const images: Record<string, DeviceImage> = {};
  for (const [name, spec] of Object.entries(test.buffers)) {
    if (spec.parent) buffers[name] = buffers[spec.parent].subBuffer(spec.offset ?? 0, spec.length);
    else if (spec.image?.buffer) {
      images[name] = context.createImage({ ...spec.image, buffer: buffers[spec.image.buffer] } as ImageSettings);
    } else if (spec.image) images[name] = context.createImage(spec.image as ImageSettings, dataOf(name, spec));
    else buffers[name] = context.createBuffer(dataOf(name, spec));
  }
  const steps = test.steps.map(({ kernel: name, args, repeat = 1, global, local, offset }) => {
    const kernel = program.createKernel(name);
    kernel.setArgs(
      ...args.map((arg) => (typeof arg === "string" ? (buffers[arg] ?? images[arg]) : valueArgument(arg))),
    );
    return { kernel, repeat, range: { global, local, offset } };
  });
  const read = (name: string) => (name in images ? queue.readImage(images[name]) : queue.readBuffer(buffers[name]));
  return {
    buildLog: program.buildLog,
    read,
    enqueue() {
      for (const { kernel, repeat, range } of steps) {
        for (let i = 0; i < repeat; i++) queue.enqueueKernel(kernel, range);
      }
    },
    restore() {
      for (const [name, spec] of Object.entries(test.buffers)) {
        if (!spec.parent && !spec.image) queue.writeBuffer(buffers[name], dataOf(name, spec));
      }
    },
    async check(expectedOf) {
      for (const [name, rule] of Object.entries(test.check)) {
        const problem = mismatch(test.buffers[name].type, rule, await read(name), expectedOf(name));
        if (problem) throw new Error(name + problem);
      }
    },
    release() {
      for (const memory of [...Object.values(images), ...Object.values(buffers)]) memory.release();
    },
  };
}
