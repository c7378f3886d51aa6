// The OpenCL extensions that programs may use.

const ALWAYS_OFFERED = [
  "cl_khr_byte_addressable_store",
  "cl_khr_fp16",
  "cl_khr_fp64",
  "cl_khr_global_int32_base_atomics",
  "cl_khr_global_int32_extended_atomics",
  "cl_khr_local_int32_base_atomics",
  "cl_khr_local_int32_extended_atomics",
  "cl_khr_int64_base_atomics",
  "cl_khr_int64_extended_atomics",
  "cl_khr_3d_image_writes",
  "cl_khr_extended_bit_ops",
  "cl_khr_integer_dot_product",
  "cl_ext_float_atomics",
  "cl_intel_required_subgroup_size",
];

/** These work on every device. Where that is through group memory they are not offered, so that a fallback wins. */
const SUB_GROUP_EXTENSIONS = [
  "cl_khr_subgroups",
  "cl_khr_subgroup_ballot",
  "cl_khr_subgroup_clustered_reduce",
  "cl_khr_subgroup_extended_types",
  "cl_khr_subgroup_non_uniform_arithmetic",
  "cl_khr_subgroup_non_uniform_vote",
  "cl_khr_subgroup_rotate",
  "cl_khr_subgroup_shuffle",
  "cl_khr_subgroup_shuffle_relative",
];

/** Not offered, since only some of their functions exist. */
const PARTLY_SUPPORTED = ["cl_intel_subgroups", "cl_qcom_reqd_sub_group_size"];

/** Those that the device lists, and whose macros are defined. */
export function offeredExtensions(hasSubGroups: boolean): readonly string[] {
  return hasSubGroups ? [...ALWAYS_OFFERED, ...SUB_GROUP_EXTENSIONS] : ALWAYS_OFFERED;
}

/** Whether a pragma may enable it, on any device. */
export const isKnownExtension = (name: string): boolean =>
  offeredExtensions(true).includes(name) || PARTLY_SUPPORTED.includes(name);
