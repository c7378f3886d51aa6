// Opens a WebGPU device and finds out what it can do.

import { CLError } from "../../compiler/errors.js";
import { offeredExtensions } from "../../compiler/front/extensions.js";
import { offeredFeatures } from "../../compiler/front/features.js";
import { CHANNEL_ORDERS, typesOf } from "../../compiler/image-formats.js";
import { LIMITS } from "../../compiler/limits.js";
import {
  GPU_TUNING,
  NO_QUIRKS,
  QUICK_BUILD_TUNING,
  SWIFTSHADER_QUIRKS,
  type Target,
  withChanges,
} from "../../compiler/target.js";
import type { DeviceInfo } from "../api/context.js";
import type { ChannelOrder, ChannelType } from "../api/memory.js";
import { checkChoice } from "../checks.js";
import { overrides } from "../testing.js";
import { LOG_BYTES } from "./log.js";
import { hasExactHalfArithmetic, probeArithmetic } from "./probe.js";

const POWER_PREFERENCES: readonly GPUPowerPreference[] = ["high-performance", "low-power"];
const WANTED_FEATURES = ["subgroups", "subgroup-size-control", "shader-f16", "timestamp-query"];
const LARGEST_PIXEL_BYTES = 16;
const WANTED_LIMITS = /^max(Compute|Storage|Buffer|Texture|SampledTextures|Immediate|UniformBuffer)/;

export async function requestDevice(
  gpu: GPU | undefined,
  preference: GPUPowerPreference | undefined,
): Promise<GPUDevice> {
  if (!gpu) {
    const advice =
      globalThis.isSecureContext === false
        ? "This page is not a secure context. Serve it over https or from localhost."
        : 'Use a current Chrome, Edge, Firefox or Safari. In Node, import from "cleat/node" or pass the gpu option.';
    throw new CLError("CL_DEVICE_NOT_FOUND", `WebGPU is not available: navigator.gpu is missing. ${advice}`);
  }
  const powerPreference = checkChoice(
    preference ?? "high-performance",
    POWER_PREFERENCES,
    "createContext: powerPreference",
  );
  try {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (adapter) {
      const requiredLimits: Record<string, number> = {};
      for (const name in adapter.limits) {
        if (WANTED_LIMITS.test(name)) requiredLimits[name] = Reflect.get(adapter.limits, name);
      }
      const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature)) as GPUFeatureName[];
      return await adapter.requestDevice({ label: "cleat", requiredFeatures, requiredLimits });
    }
  } catch (cause) {
    const message = `WebGPU could not open a device (${cause}). Close other programs that use the GPU and try again.`;
    throw new CLError("CL_DEVICE_NOT_AVAILABLE", message, { cause });
  }
  throw new CLError(
    "CL_DEVICE_NOT_FOUND",
    "WebGPU found no GPU that it may use. Turn on the browser's hardware acceleration and update the graphics " +
      "driver. On Linux, install a Vulkan driver and start Chromium with --enable-unsafe-webgpu.",
  );
}

const targets = new WeakMap<GPUDevice, Target>();

export async function targetOf(device: GPUDevice, gpu: GPU | undefined): Promise<Target> {
  const target = targets.get(device) ?? (await examine(device, gpu));
  targets.set(device, target);
  return overrides.target ? withChanges(target, overrides.target) : target;
}

async function examine(device: GPUDevice, gpu: GPU | undefined): Promise<Target> {
  const { limits, features, adapterInfo } = device;
  const name = nameOf(adapterInfo);
  if (/llvmpipe/i.test(name)) {
    console.warn("cleat: Mesa's lavapipe ends loops after 65,535 iterations with no error. Use a GPU or SwiftShader.");
  }
  const [{ clampsDomains, ...arithmetic }, halfArithmetic] = await Promise.all([
    probeArithmetic(device),
    hasExactHalfArithmetic(device),
  ]);
  const speaks = (feature: string): boolean => gpu?.wgslLanguageFeatures?.has(feature) ?? false;
  const software = isSoftware(adapterInfo);
  return {
    capabilities: {
      immediateBytes: speaks("immediate_address_space") ? limits.maxImmediateSize : 0,
      localMemoryBytes: limits.maxComputeWorkgroupStorageSize,
      subgroups: features.has("subgroups"),
      subGroupSizes: features.has("subgroups") ? subGroupSizesOf(adapterInfo) : [],
      choosesSubGroupSize: features.has("subgroup-size-control"),
      subGroupId: speaks("subgroup_id"),
      lockstepWidth: adapterInfo.vendor === "nvidia" ? 32 : 0,
      packedDot: speaks("packed_4x8_integer_dot_product"),
      ...arithmetic,
      halfArithmetic,
    },
    quirks: {
      // A browser may hide a software adapter's name.
      ...(software ? SWIFTSHADER_QUIRKS : NO_QUIRKS),
      clampsDomains,
      // No trial can show that it is defined, and Safari names every GPU as Apple's.
      signedOverflowIsUndefined: adapterInfo.vendor === "apple",
    },
    tuning: software ? QUICK_BUILD_TUNING : GPU_TUNING,
    testing: {},
  };
}

const isSoftware = (info: GPUAdapterInfo): boolean =>
  info.isFallbackAdapter || /swiftshader|llvmpipe/i.test(nameOf(info));

export const isCompatibilityMode = ({ features }: GPUDevice): boolean => !features.has("core-features-and-limits");

const nameOf = ({ description, vendor, architecture }: GPUAdapterInfo): string =>
  description || `${vendor} ${architecture}`.trim() || "WebGPU device";

/** WebGPU gives a range, within which every size is a power of two. */
function subGroupSizesOf({ subgroupMinSize = 4, subgroupMaxSize = 128 }: GPUAdapterInfo): number[] {
  return [4, 8, 16, 32, 64, 128].filter((size) => size >= subgroupMinSize && size <= subgroupMaxSize);
}

export function describeDevice(device: GPUDevice, target: Target): DeviceInfo {
  const { limits, features, adapterInfo } = device;
  const samplers = isCompatibilityMode(device) ? limits.maxSamplersPerShaderStage : Number.POSITIVE_INFINITY;
  // Every buffer can be bound whole, and its byte offsets fit an int.
  const maxBufferBytes = Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, 2 ** 31);
  return {
    name: nameOf(adapterInfo),
    vendor: adapterInfo.vendor,
    software: isSoftware(adapterInfo),
    extensions: [...offeredExtensions(target.capabilities.subgroups)],
    features: [...offeredFeatures(target.capabilities.subgroups)],
    imageFormats: Object.keys(CHANNEL_ORDERS).flatMap((order) =>
      typesOf(order).map((type) => ({ order: order as ChannelOrder, type: type as ChannelType })),
    ),
    emulated: ["double", "half", "long", ...(target.capabilities.fusedFma ? [] : ["fma"])],
    timestamps: features.has("timestamp-query"),
    limits: {
      maxWorkGroupSize: limits.maxComputeInvocationsPerWorkgroup,
      maxWorkItemSizes: [
        limits.maxComputeWorkgroupSizeX,
        limits.maxComputeWorkgroupSizeY,
        limits.maxComputeWorkgroupSizeZ,
      ],
      localMemoryBytes: target.capabilities.localMemoryBytes,
      maxBufferBytes: maxBufferBytes - (maxBufferBytes % 4),
      maxGlobalVariableBytes: LIMITS.variableBytes,
      printfBufferBytes: LOG_BYTES,
      maxImage2DSize: limits.maxTextureDimension2D,
      maxImage3DSize: limits.maxTextureDimension3D,
      maxImageLayers: limits.maxTextureArrayLayers,
      subGroupSizes: [...target.capabilities.subGroupSizes],
      maxImageBufferSize: Math.floor(maxBufferBytes / LARGEST_PIXEL_BYTES),
      maxReadImages: Math.min(limits.maxSampledTexturesPerShaderStage, samplers),
      // In some formats, each is written through a buffer.
      maxWriteImages: limits.maxStorageBuffersPerShaderStage,
    },
  };
}
