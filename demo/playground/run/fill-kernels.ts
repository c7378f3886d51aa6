// Turns the expressions that buffers start as into kernels. They follow the user's source, so they can use its types,
// macros and functions, and nothing that was typed is ever run as JavaScript.

import type { BufferPlan } from "./plan.js";

const PRELUDE = `
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
${["i", "n", "x", "y", "z", "width", "height", "random"].map((name) => `#undef ${name}`).join("\n")}

// From 0 up to 1. It hashes a counter with the last steps of MurmurHash3.
float fill_random(uint* fill_state)
{
    uint fill_bits = *fill_state += 0x9e3779b9u;
    fill_bits = (fill_bits ^ fill_bits >> 16) * 0x85ebca6bu;
    fill_bits = (fill_bits ^ fill_bits >> 13) * 0xc2b2ae35u;
    *fill_state = fill_bits ^= fill_bits >> 16;
    return (fill_bits >> 8) * 0x1p-24f;
}
#define random() fill_random(&fill_state)
`;

type Image = NonNullable<BufferPlan["image"]>;

/** The type of an image's colours, and the ending of the function that writes one. */
function colourOf({ type }: Image): readonly [type: string, suffix: string] {
  return type.startsWith("UNSIGNED") ? ["uint4", "ui"] : type.startsWith("SIGNED") ? ["int4", "i"] : ["float4", "f"];
}

/** An image that is only read starts as a pattern, since one of zeros would show nothing. */
export function defaultExpression({ image, parameter }: Pick<BufferPlan, "image" | "parameter">): string | undefined {
  if (!image || !parameter.readOnly) return undefined;
  const [type] = colourOf(image);
  if (type !== "float4") return `(${type})(x, y, z, 1)`;
  return "(x / 32 + y / 32) % 2 ? mix((float4)(0.9f, 0.3f, 0.05f, 1), (float4)(0.05f, 0.55f, 0.6f, 1), (float)x / width) : (float4)(0.97f, 0.95f, 0.9f, 1)";
}

/** Differs from one buffer to the next, and is the same on every run. */
const seedOf = (name: string): number =>
  [...name].reduce((seed, letter) => Math.imul(seed ^ letter.charCodeAt(0), 0x01000193) >>> 0, 0x811c9dc5);

/** It takes the buffer alone, and is launched over the buffer's size. */
export const fillKernelName = ({ name }: BufferPlan): string =>
  `fill_buffer_${name.replace(/\W/gu, (letter) => `_${letter.codePointAt(0)}`)}`;

function fillKernel(buffer: BufferPlan): string {
  const { name, element, image, parameter, size, expression } = buffer;
  const [type, suffix] = image ? colourOf(image) : [element.name];
  const target = image ? `write_only ${parameter.type.replace("_buffer", "")}` : `global ${type}*`;
  const place = ["x", "(int2)(x, y)", "(int4)(x, y, z, 0)"][size.length - 1];
  return `
kernel void ${fillKernelName(buffer)}(${target} fill_target)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    int z = get_global_id(2), n = width * height * get_global_size(2);
    int i = (z * height + y) * width + x;
    uint fill_state = ${seedOf(name)}u + i;
    ${type} fill_value =
#line 1 "the expression for ${name}"
${expression?.replace(/\s+/g, " ")}
    ;
    ${image ? `write_image${suffix}(fill_target, ${place}, fill_value)` : "fill_target[i] = fill_value"};
}
`;
}

export function withFillKernels(source: string, buffers: readonly BufferPlan[]): string {
  const filled = buffers.filter(({ expression }) => expression);
  return filled.length > 0 ? `${source}\n${PRELUDE}${filled.map(fillKernel).join("")}` : source;
}
