// What a step's empty boxes stand for.

import { isFloat } from "../data/elements.js";
import { product } from "../data/sizes.js";
import type { Parameter, Signature } from "../translate.js";
import { isImage } from "./plan.js";
import { imageDimensions, withDimensions } from "./plan-buffers.js";

type Size = readonly number[];

/** By the number of dimensions. */
const GLOBAL_SIZES = [[256], [128, 128], [16, 16, 16]];
const GROUP_SIDES = [64, 8, 4];

/** One work-item for each element of `data`, where that is known. */
export function defaultGlobal(kernel: Signature, data: Size | undefined, local: Size | undefined): Size {
  const required = kernel.requiredLocalSize ?? [];
  const group = local ?? required.slice(0, required.findLastIndex((side) => side > 1) + 1);
  const image = kernel.args.find(isImage);
  const dimensions = Math.max(group.length, image ? imageDimensions(image) : kernel.dimensions);
  if (data) return withDimensions(data, dimensions);
  return GLOBAL_SIZES[dimensions - 1].map((side, at) => Math.ceil(side / (group[at] ?? 1)) * (group[at] ?? 1));
}

/** The kernel's required size, or else one that is known in advance if local memory has to be sized by it. */
export function defaultLocal({ requiredLocalSize, args }: Signature, global: Size): Size | undefined {
  if (requiredLocalSize) return requiredLocalSize.slice(0, global.length);
  if (!args.some(({ addressSpace }) => addressSpace === "local")) return undefined;
  // `size & -size` is the largest power of two that divides it.
  return global.map((size) => Math.min(GROUP_SIDES[global.length - 1], size & -size || 1));
}

/** A whole number whose name says that it is a size starts as that size of the launch. */
export function defaultValue({ name, layout }: Parameter, global: Size): string {
  if (layout?.kind !== "scalar" || isFloat(layout.scalar) || layout.size < 4) return "1";
  if (/^(count|len|length)$/i.test(name)) return String(product(global));
  if (/^(n|size|w|width|cols|columns)$/i.test(name)) return String(global[0]);
  return /^(h|height|rows)$/i.test(name) ? String(global[1] ?? 1) : "1";
}
