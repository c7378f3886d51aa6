// The optional features of OpenCL C 3.0 that programs may use. Each is a macro from OpenCL C 2.0 on.

import { offeredExtensions } from "./extensions.js";

/** The orders `acq_rel` and `seq_cst` are not among them: programs may name those, but WebGPU's atomics are relaxed. */
const ALWAYS_OFFERED = [
  "3d_image_writes",
  "atomic_scope_device",
  "fp64",
  "generic_address_space",
  "images",
  "int64",
  "program_scope_global_variables",
  "read_write_images",
  "work_group_collective_functions",
];

const floatAtomics = (width: number): string[] =>
  ["global", "local"].flatMap((space) => ["add", "min_max"].map((op) => `ext_fp${width}_${space}_atomic_${op}`));

const BY_EXTENSION: Readonly<Record<string, readonly string[]>> = {
  cl_khr_subgroups: ["subgroups"],
  cl_khr_integer_dot_product: ["integer_dot_product_input_4x8bit", "integer_dot_product_input_4x8bit_packed"],
  cl_ext_float_atomics: [...floatAtomics(32), ...floatAtomics(64)],
};

export function offeredFeatures(subgroups: boolean): string[] {
  const implied = offeredExtensions(subgroups).flatMap((name) => BY_EXTENSION[name] ?? []);
  return [...ALWAYS_OFFERED, ...implied].map((name) => `__opencl_c_${name}`);
}
