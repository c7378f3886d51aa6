// Works out a buffer's type, size and first contents from its setup and the first parameter that it is given to.

import { formatBytes, formatCount } from "../../ui/format.js";
import {
  countColumns,
  type Data,
  type ElementType,
  elementType,
  MOST_COLUMNS,
  SCALARS,
  type Scalar,
  scalarType,
} from "../data/elements.js";
import { type DataFiles, fileNameOf, MOST_BYTES } from "../data/files.js";
import { parseValues } from "../data/literals.js";
import { CHANNEL_ORDERS, CHANNEL_TYPES, type PlainChannelType, pixelType } from "../data/pictures.js";
import { formatSizes, parseSizes, product } from "../data/sizes.js";
import type { BufferSetup } from "../project/project.js";
import type { Parameter } from "../translate.js";
import { defaultExpression } from "./fill-kernels.js";
import { type BufferPlan, isImage, type Problems } from "./plan.js";

/** A buffer whose size may still have to come from a launch. */
export type UnsizedBuffer = Omit<BufferPlan, "size"> & { readonly size?: readonly number[] };

/** The scalars that a buffer can be made of where the parameter does not say. */
export const PLAIN_SCALARS = (Object.keys(SCALARS) as Scalar[]).filter((scalar) => scalar !== "bool");

/** The type that a parameter points to, unless the user has to choose one, as for `void*`. */
export function targetOf({ type, layout }: Parameter): ElementType | undefined {
  const isKnown = layout && layout.kind !== "array" && layout.size > 0 && countColumns(layout) <= MOST_COLUMNS;
  return isKnown ? elementType(type.replace(/\*$/, ""), layout) : undefined;
}

export function imageDimensions({ type }: Parameter): number {
  return Number(type["image".length]) + Number(type.includes("array"));
}

/** Pads sizes with ones, or folds the last ones together, until there are `count`. */
export function withDimensions(sizes: readonly number[], count: number): number[] {
  return Array.from({ length: count }, (_, at) => (at < count - 1 ? (sizes[at] ?? 1) : product(sizes.slice(at))));
}

/** The channel type that suits the function which the source calls on an image. */
function likelyChannelType(source: string, { name }: Parameter): PlainChannelType {
  const [, suffix] = [...source.matchAll(/_image(\w+)\s*\(\s*(\w+)/g)].find((call) => call[2] === name) ?? [];
  return suffix === "ui" ? "UNSIGNED_INT32" : suffix === "i" ? "SIGNED_INT32" : "FLOAT";
}

function typeOf(setup: BufferSetup, parameter: Parameter, source: string): Pick<BufferPlan, "element" | "image"> {
  if (!isImage(parameter)) {
    const chosen = PLAIN_SCALARS.find((scalar) => SCALARS[scalar].name === setup.type);
    return { element: targetOf(parameter) ?? scalarType(chosen ?? "u8") };
  }
  const order = CHANNEL_ORDERS.find((each) => each === setup.order) ?? "RGBA";
  const chosen = (Object.keys(CHANNEL_TYPES) as PlainChannelType[]).find((each) => each === setup.type);
  const type = order === "BGRA" ? "UNORM_INT8" : (chosen ?? likelyChannelType(source, parameter));
  return { element: pixelType(order, type), image: { order, type } };
}

function parseBufferSize(text: string): number[] {
  if (/,(?!\d{3}\b)/.test(text)) throw new Error(`"${text}" is a list. Values go in the box "Starts as".`);
  return parseSizes(text);
}

export function planBuffer(
  setup: BufferSetup,
  parameter: Parameter,
  { source, files, problems }: { source: string; files: DataFiles; problems: Problems },
): UnsizedBuffer {
  const { name, file, contents } = setup;
  const buffer = { name, setup, parameter, ...typeOf(setup, parameter, source) };
  const size = problems.read(`The size of ${name}`, setup.size, parseBufferSize);
  const withData = (data: Data): UnsizedBuffer => ({ ...buffer, bytes: data.bytes, size: size ?? data.size });
  if (file) {
    const data = problems.read(`${fileNameOf(file)}, for ${name}`, file, () =>
      files.dataOf(file, buffer.element, name),
    );
    return data ? withData(data) : { ...buffer, size };
  }
  const typed = problems.read(`The values of ${name}`, contents, (text): UnsizedBuffer => {
    const data = parseValues(text, buffer.element);
    if (!data) return { ...buffer, size, expression: text };
    // A single value is for every element, so it says nothing of the size.
    return data.size[0] > 1 ? withData(data) : { ...buffer, size, bytes: data.bytes };
  });
  return typed ?? { ...buffer, size, expression: defaultExpression(buffer) };
}

function repeated(element: Uint8Array, count: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(count * element.length);
  bytes.set(element);
  for (let filled = element.length; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  return bytes;
}

/** Gives a buffer with no size of its own one element for each work-item of `launch`. */
export function sizeBuffer(
  buffer: UnsizedBuffer,
  launch: { readonly global: readonly number[]; readonly kernel: { readonly name: string } },
  problems: Problems,
): BufferPlan {
  const { name, element, parameter, bytes, setup } = buffer;
  const wanted = buffer.size ?? launch.global;
  const size = buffer.image ? withDimensions(wanted, imageDimensions(parameter)) : wanted;
  const sized = { ...buffer, size, sizedBy: buffer.size ? undefined : launch.kernel.name };
  const [length, given] = [product(size), (bytes?.length ?? 0) / element.size];
  if (length * element.size > MOST_BYTES) {
    const [taken, most] = [length * element.size, MOST_BYTES].map(formatBytes);
    problems.messages.push(`${name} would take ${taken}. The playground makes buffers of up to ${most}.`);
  } else if (bytes && given === 1 && !setup.file) {
    return buffer.image ? { ...sized, bytes: repeated(bytes, length) } : { ...sized, isPattern: true };
  } else if (given > length || (bytes && buffer.image && given < length)) {
    const counts = `${name} is given ${formatCount(given)} elements, but its size is ${formatSizes(size)}`;
    problems.messages.push(`${counts}. Change the size, or clear it.`);
  }
  return sized;
}
