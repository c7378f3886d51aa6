// The keys of each object of settings in the API, and the names that OpenCL, WebGPU and other hosts have for them.

import { COMPILE, MACROS } from "../compiler/build-settings.js";
import { type Form, meaning } from "../compiler/usage.js";

export const CONTEXT: Form = {
  keys: ["gpu", "device", "powerPreference", "profiling", "maxSubmitMilliseconds", "onPrintf", "onError"],
  lookAlikes: {
    ...meaning("device", "gpuDevice"),
    ...meaning("powerPreference", "power"),
    ...meaning("profiling", "profile enableProfiling timestamps"),
    ...meaning("onPrintf", "printf print"),
    ...meaning("onError", "error errorCallback notify onUncapturedError"),
    ...meaning("Await context.lost.", "onLost onDeviceLost"),
    ...meaning(
      "Request a device from the adapter yourself, and pass it as 'device'.",
      "adapter requiredFeatures requiredLimits forceFallbackAdapter",
    ),
  },
};

export const BUILD: Form = { ...COMPILE, keys: [...COMPILE.keys, "specialize"] };
export const LOAD: Form = { keys: ["specialize"], lookAlikes: MACROS };
export const BUILD_WGSL: Form = {
  keys: ["fileName"],
  lookAlikes: meaning("Write the values into the WGSL source.", "constants overrides defines"),
};

export const RANGE: Form = {
  keys: ["global", "local", "offset"],
  lookAlikes: {
    ...meaning("global", "globalSize globalWorkSize globalRange size"),
    ...meaning("local", "localSize localWorkSize localRange workGroupSize groupSize workGroup block blockDim"),
    ...meaning("offset", "globalOffset globalWorkOffset workOffset origin"),
  },
};

export const LAUNCH: Form = {
  keys: ["profile"],
  lookAlikes: {
    ...meaning("profile", "profiling"),
    ...meaning("It belongs in the range: { global, local, offset }.", "local offset localSize globalOffset"),
  },
};

export const LOOP: Form = {
  keys: ["maxIterations", "until"],
  lookAlikes: meaning("maxIterations", "iterations count"),
};

const SUB_BUFFER = "Take a part with buffer.subBuffer(offset, length).";

export const BUFFER: Form = {
  keys: ["access", "hostAccess", "checkParameter"],
  lookAlikes: {
    ...meaning("access", "flags mode readOnly writeOnly"),
    ...meaning(SUB_BUFFER, "offset byteOffset length byteLength size"),
    ...meaning("Pass the contents first: createBuffer(data).", "data hostPtr hostBuffer"),
  },
};

export const MAP: Form = {
  keys: ["access", "offset", "length"],
  lookAlikes: {
    ...meaning("access", "flags mode readOnly writeOnly"),
    ...meaning("offset", "start origin byteOffset"),
    ...meaning("length", "size count end byteLength"),
  },
};

export const RECT: Form = {
  keys: ["size", "source", "destination"],
  lookAlikes: {
    ...meaning("size", "region"),
    ...meaning("source", "src from"),
    ...meaning("destination", "dst dest to target"),
    ...meaning(
      "Give each side its own: { size, source: { origin, rowPitch, slicePitch }, destination: { ... } }.",
      "origin offset rowPitch slicePitch bufferOrigin hostOrigin srcOrigin dstOrigin bufferRowPitch hostRowPitch " +
        "srcRowPitch dstRowPitch buffer host",
    ),
  },
};

export const PLACEMENT: Form = {
  keys: ["origin", "rowPitch", "slicePitch"],
  lookAlikes: {
    ...meaning("origin", "offset start x y z"),
    ...meaning("rowPitch", "pitch stride rowStride bytesPerRow"),
    ...meaning("slicePitch", "sliceStride rowsPerImage"),
  },
};

export const STRINGS: Form = { keys: ["width"], lookAlikes: meaning("width", "stride length size") };
export const UNPACK: Form = {
  keys: ["strings"],
  lookAlikes: meaning("Unpack a subarray of the data.", "offset length count"),
};

const TIGHT_PIXELS = meaning("Pixels are tightly packed.", "rowPitch slicePitch bytesPerRow pitch stride");

export const IMAGE: Form = {
  keys: ["order", "type", "width", "height", "depth", "layers", "buffer"],
  lookAlikes: {
    ...TIGHT_PIXELS,
    ...meaning("order", "channelOrder"),
    ...meaning("type", "channelType dataType channelDataType"),
    ...meaning("layers", "arraySize arrayLayers depthOrArrayLayers"),
    ...meaning("buffer", "memObject"),
    ...meaning("Pass the pixels second: createImage(format, data).", "data pixels hostPtr"),
  },
};

export const REGION: Form = {
  keys: ["origin", "size"],
  lookAlikes: {
    ...TIGHT_PIXELS,
    ...meaning("origin", "offset start from srcOrigin x y z layer"),
    ...meaning("size", "region extent width height depth"),
    ...meaning(SUB_BUFFER, "bufferOffset srcOffset dstOffset"),
  },
};

export const COPY_REGION: Form = {
  keys: [...REGION.keys, "to"],
  lookAlikes: {
    ...REGION.lookAlikes,
    ...meaning("origin", "source sourceOrigin"),
    ...meaning("to", "destination destinationOrigin dst dstOrigin"),
  },
};

export const SAMPLER: Form = {
  keys: ["normalizedCoords", "addressing", "filter"],
  lookAlikes: {
    ...meaning("normalizedCoords", "normalized"),
    ...meaning("addressing", "addressingMode addressMode"),
    ...meaning("filter", "filterMode"),
  },
};
