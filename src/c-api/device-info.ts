// What `clGetDeviceInfo` says. It follows from what the runtime offers on this GPU.

import type { Context } from "../index.js";
import { CL } from "./constants.js";
import { ALIGNMENT } from "./heap.js";
import { PLATFORM } from "./objects.js";
import { DRIVER_VERSION, OPENCL_VERSION, VENDOR } from "./platform.js";
import { type Answers, namesWithVersions, version } from "./queries.js";

// WebGPU tells neither of these. Programs size their work by the first and rank devices by both, so 0 would not do.
const NOMINAL_COMPUTE_UNITS = 32;
const NOMINAL_MEGAHERTZ = 1000;

/** A kernel can choose how to round only in a conversion, and every mode works there. */
const IEEE = CL.FP_INF_NAN | CL.FP_ROUND_TO_NEAREST | CL.FP_ROUND_TO_ZERO | CL.FP_ROUND_TO_INF;

/** Whether the device meets the full profile's least limits. No WebGPU device is known to bind 128 images. */
export const hasFullProfile = ({ info: { limits } }: Context): boolean =>
  limits.maxReadImages >= 128 &&
  limits.maxWriteImages >= 64 &&
  limits.localMemoryBytes >= 32768 &&
  limits.maxImage2DSize >= 16384 &&
  limits.maxImageLayers >= 2048;

/** The embedded profile has `long` only with this extension. */
export const EMBEDDED_LONG = "cles_khr_int64";

export const preferredGroupMultiple = ({ info }: Context): number => info.limits.subGroupSizes.at(-1) ?? 32;

function identity(gpu: Context): Answers {
  return {
    DEVICE_TYPE: BigInt(CL.DEVICE_TYPE_GPU),
    DEVICE_PLATFORM: PLATFORM,
    DEVICE_NAME: `WebGPU (${gpu.info.name})`,
    // Programs that find their GPU's maker here use its inline assembly.
    DEVICE_VENDOR: VENDOR,
    DEVICE_VENDOR_ID: 0,
    DEVICE_VERSION: OPENCL_VERSION,
    DEVICE_NUMERIC_VERSION: version(3, 0),
    DRIVER_VERSION,
    DEVICE_PROFILE: hasFullProfile(gpu) ? "FULL_PROFILE" : "EMBEDDED_PROFILE",
    DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: "v0000-01-01-00",
    DEVICE_AVAILABLE: true,
    DEVICE_REFERENCE_COUNT: 1,
    DEVICE_MAX_COMPUTE_UNITS: NOMINAL_COMPUTE_UNITS,
    DEVICE_MAX_CLOCK_FREQUENCY: NOMINAL_MEGAHERTZ,
  };
}

function execution(gpu: Context): Answers {
  const { maxWorkGroupSize, maxWorkItemSizes, subGroupSizes, printfBufferBytes } = gpu.info.limits;
  const hasSubGroups = gpu.info.features.includes("__opencl_c_subgroups");
  return {
    DEVICE_EXECUTION_CAPABILITIES: BigInt(CL.EXEC_KERNEL),
    DEVICE_QUEUE_ON_HOST_PROPERTIES: BigInt(CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL.QUEUE_PROFILING_ENABLE),
    // Chromium rounds the GPU's timestamps to this.
    DEVICE_PROFILING_TIMER_RESOLUTION: 65536,
    DEVICE_MAX_WORK_ITEM_DIMENSIONS: 3,
    DEVICE_MAX_WORK_GROUP_SIZE: maxWorkGroupSize,
    DEVICE_MAX_WORK_ITEM_SIZES: maxWorkItemSizes,
    DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: preferredGroupMultiple(gpu),
    DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: true,
    DEVICE_MAX_NUM_SUB_GROUPS: hasSubGroups ? maxWorkGroupSize / (subGroupSizes[0] ?? 1) : 0,
    DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: false,
    DEVICE_MAX_PARAMETER_SIZE: 1024,
    DEVICE_PRINTF_BUFFER_SIZE: printfBufferBytes,
  };
}

function memory({ info: { limits } }: Context): Answers {
  const largestBuffer = BigInt(limits.maxBufferBytes);
  return {
    DEVICE_ADDRESS_BITS: 32,
    DEVICE_ENDIAN_LITTLE: true,
    // WebGPU does not say how much memory there is, and promises no more than one buffer.
    DEVICE_GLOBAL_MEM_SIZE: largestBuffer,
    DEVICE_MAX_MEM_ALLOC_SIZE: largestBuffer,
    DEVICE_MAX_CONSTANT_BUFFER_SIZE: largestBuffer,
    DEVICE_MAX_CONSTANT_ARGS: 8,
    DEVICE_MAX_GLOBAL_VARIABLE_SIZE: limits.maxGlobalVariableBytes,
    DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: limits.maxGlobalVariableBytes,
    DEVICE_GLOBAL_MEM_CACHE_TYPE: CL.NONE,
    DEVICE_GLOBAL_MEM_CACHE_SIZE: 0n,
    DEVICE_GLOBAL_MEM_CACHELINE_SIZE: 0,
    DEVICE_LOCAL_MEM_TYPE: CL.LOCAL,
    DEVICE_LOCAL_MEM_SIZE: BigInt(limits.localMemoryBytes),
    DEVICE_MEM_BASE_ADDR_ALIGN: 8 * ALIGNMENT,
    DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: ALIGNMENT,
    DEVICE_HOST_UNIFIED_MEMORY: false,
    DEVICE_ERROR_CORRECTION_SUPPORT: false,
    DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: 0,
    DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: 0,
    DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: 0,
  };
}

function images({ info: { limits, features } }: Context): Answers {
  return {
    DEVICE_IMAGE_SUPPORT: true,
    DEVICE_MAX_READ_IMAGE_ARGS: limits.maxReadImages,
    DEVICE_MAX_WRITE_IMAGE_ARGS: limits.maxWriteImages,
    DEVICE_MAX_READ_WRITE_IMAGE_ARGS: features.includes("__opencl_c_read_write_images") ? limits.maxWriteImages : 0,
    DEVICE_MAX_SAMPLERS: 16,
    DEVICE_IMAGE2D_MAX_WIDTH: limits.maxImage2DSize,
    DEVICE_IMAGE2D_MAX_HEIGHT: limits.maxImage2DSize,
    DEVICE_IMAGE3D_MAX_WIDTH: limits.maxImage3DSize,
    DEVICE_IMAGE3D_MAX_HEIGHT: limits.maxImage3DSize,
    DEVICE_IMAGE3D_MAX_DEPTH: limits.maxImage3DSize,
    DEVICE_IMAGE_MAX_ARRAY_SIZE: limits.maxImageLayers,
    DEVICE_IMAGE_MAX_BUFFER_SIZE: limits.maxImageBufferSize,
  };
}

function language(gpu: Context): Answers {
  const { features, emulated } = gpu.info;
  const extensions = [...gpu.info.extensions, ...(hasFullProfile(gpu) ? [] : [EMBEDDED_LONG])];
  const has = (feature: string): boolean => features.includes(`__opencl_c_${feature}`);
  const deviceScope = has("atomic_scope_device") ? CL.DEVICE_ATOMIC_SCOPE_DEVICE : 0;
  const atomics = CL.DEVICE_ATOMIC_ORDER_RELAXED | CL.DEVICE_ATOMIC_SCOPE_WORK_GROUP | deviceScope;
  const widths = ["CHAR", "SHORT", "INT", "LONG", "HALF", "FLOAT", "DOUBLE"].flatMap((type) => [
    [`DEVICE_PREFERRED_VECTOR_WIDTH_${type}`, 1],
    [`DEVICE_NATIVE_VECTOR_WIDTH_${type}`, 1],
  ]);
  const fma = emulated.includes("fma") ? 0 : CL.FP_FMA;
  return {
    ...Object.fromEntries(widths),
    DEVICE_COMPILER_AVAILABLE: true,
    DEVICE_LINKER_AVAILABLE: true,
    DEVICE_OPENCL_C_VERSION: "OpenCL C 1.2 ",
    DEVICE_OPENCL_C_ALL_VERSIONS: namesWithVersions(
      [version(1, 0), version(1, 1), version(1, 2), version(3, 0)].map((number) => ["OpenCL C", number]),
    ),
    DEVICE_OPENCL_C_FEATURES: namesWithVersions(features.map((name) => [name, version(3, 0)])),
    DEVICE_EXTENSIONS: extensions.join(" "),
    DEVICE_EXTENSIONS_WITH_VERSION: namesWithVersions(extensions.map((name) => [name, version(1, 0)])),
    DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: has("generic_address_space"),
    DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: has("work_group_collective_functions"),
    DEVICE_ATOMIC_MEMORY_CAPABILITIES: BigInt(atomics),
    DEVICE_ATOMIC_FENCE_CAPABILITIES: BigInt(
      CL.DEVICE_ATOMIC_ORDER_RELAXED | CL.DEVICE_ATOMIC_ORDER_ACQ_REL | CL.DEVICE_ATOMIC_SCOPE_WORK_GROUP,
    ),
    DEVICE_SINGLE_FP_CONFIG: BigInt(IEEE | fma | CL.FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    DEVICE_DOUBLE_FP_CONFIG: BigInt(IEEE | CL.FP_DENORM | CL.FP_FMA | CL.FP_SOFT_FLOAT),
    DEVICE_HALF_FP_CONFIG: BigInt(IEEE | CL.FP_DENORM),
  };
}

/** The queries that an extension adds. */
function ofExtensions({ info: { extensions, features, limits } }: Context): Answers {
  const notAccelerated = [0, 0, 0, 0, 0, 0];
  // Each operation has a bit for global memory, and the same bit of the next 16 for local memory.
  const floatAtomics = (width: number): bigint => {
    const bits = ["global", "local"].flatMap((space, half) =>
      ["load_store", "add", "min_max"].map((operation, bit) =>
        features.includes(`__opencl_c_ext_fp${width}_${space}_atomic_${operation}`) ? 1 << (16 * half + bit) : 0,
      ),
    );
    return BigInt(bits.reduce((a, b) => a | b));
  };
  return {
    ...(extensions.includes("cl_ext_float_atomics") && {
      DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT: floatAtomics(16),
      DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: floatAtomics(32),
      DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: floatAtomics(64),
    }),
    ...(extensions.includes("cl_khr_integer_dot_product") && {
      DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR: BigInt(
        CL.DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR | CL.DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR,
      ),
      DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR: notAccelerated,
      DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: notAccelerated,
    }),
    ...(extensions.includes("cl_intel_required_subgroup_size") && {
      DEVICE_SUB_GROUP_SIZES_INTEL: limits.subGroupSizes,
    }),
  };
}

/** The answers that the specification gives for optional features that a device lacks. */
const ABSENT: Answers = {
  DEVICE_PARENT_DEVICE: 0,
  DEVICE_PARTITION_MAX_SUB_DEVICES: 0,
  DEVICE_PARTITION_PROPERTIES: [0],
  DEVICE_PARTITION_AFFINITY_DOMAIN: 0n,
  DEVICE_PARTITION_TYPE: [],
  DEVICE_PREFERRED_INTEROP_USER_SYNC: true,
  DEVICE_BUILT_IN_KERNELS: "",
  DEVICE_BUILT_IN_KERNELS_WITH_VERSION: [],
  DEVICE_IL_VERSION: "",
  DEVICE_ILS_WITH_VERSION: [],
  DEVICE_IMAGE_PITCH_ALIGNMENT: 0,
  DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: 0,
  DEVICE_SVM_CAPABILITIES: 0n,
  DEVICE_DEVICE_ENQUEUE_CAPABILITIES: 0n,
  DEVICE_QUEUE_ON_DEVICE_PROPERTIES: 0n,
  DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: 0,
  DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: 0,
  DEVICE_MAX_ON_DEVICE_QUEUES: 0,
  DEVICE_MAX_ON_DEVICE_EVENTS: 0,
  DEVICE_PIPE_SUPPORT: false,
  DEVICE_MAX_PIPE_ARGS: 0,
  DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: 0,
  DEVICE_PIPE_MAX_PACKET_SIZE: 0,
};

export function describeDevice(gpu: Context): Answers {
  const parts = [identity, execution, memory, images, language, ofExtensions].map((part) => part(gpu));
  return Object.assign({}, ABSENT, ...parts);
}
