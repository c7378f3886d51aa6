// The OpenCL extensions that programs may use.

const ALWAYS_OFFERED = [
  "cl_khr_byte_addressable_store",
  "cl_khr_fp16",
  "cl_khr_fp64",
  "cl_khr_global_int32_base_atomics",
  "cl_khr_global_int32_extended_atomics",
  "cl_khr_local_int32_base_atomics",
  "cl_khr_local_int32_extended_atomics",
  "cl_khr_3d_image_writes",
];

export function offeredExtensions(subgroups: boolean): readonly string[] {
  return subgroups ? [...ALWAYS_OFFERED, "cl_khr_subgroups"] : ALWAYS_OFFERED;
}
