// All that the launch stage knows of a device, as three records of plain data.

/** What the device can do. Each is asked of WebGPU, or found by trying it. */
export interface Capabilities {
  /** Bytes of immediate data, or 0. */
  readonly immediateBytes: number;
  readonly localMemoryBytes: number;
  readonly subgroups: boolean;
  /** The sizes that a sub-group may have, from the least up. Empty without `subgroups`. */
  readonly subGroupSizes: readonly number[];
  /** Whether a shader may ask for one of them. */
  readonly choosesSubGroupSize: boolean;
  /** Whether WGSL has `@builtin(subgroup_id)`. */
  readonly subGroupId: boolean;
  /** How many work-items are known to run in step, or 0. */
  readonly lockstepWidth: number;
  /** Whether WGSL has `dot4I8Packed` and `dot4U8Packed`. */
  readonly packedDot: boolean;
  /** Whether WGSL's `fma` rounds once. */
  readonly fusedFma: boolean;
  /** Whether `pack2x16float` and `unpack2x16float` are IEEE's conversions, to nearest even. */
  readonly exactHalves: boolean;
  /** Whether `min` and `max` give the other operand when one is NaN. */
  readonly minIgnoresNan: boolean;
  /** Whether WGSL's `exp2` keeps within about 2 ulp and has IEEE's special values. */
  readonly closeExp2: boolean;
  /** Whether WGSL has `f16`, and its sums and products are those of IEEE 754, subnormals and infinities included. */
  readonly halfArithmetic?: boolean;
}

/** Faults of one driver whose workarounds cost too much to use everywhere. Each is harmless on other drivers. */
export interface Quirks {
  /** SwiftShader rounds twice when it converts a word of 2^31 or more to a float. */
  readonly roundsWordsTwice: boolean;
  /** SwiftShader stores NaN for a texel that overflows a half. */
  readonly halfOverflowIsNan: boolean;
  /** SwiftShader's build time doubles with each `else` in a loop, and it is slow over shifts. */
  readonly slowElseAndShift: boolean;
  /** Safari gives a number for the root or the logarithm of a negative one. */
  readonly clampsDomains: boolean;
  /** Safari leaves signed overflow to Metal, where it is undefined. */
  readonly signedOverflowIsUndefined: boolean;
}

/** Choices that change how long a shader takes to build and to run, and never its results. */
export interface Tuning {
  /** Names from `passes/table.ts`. Only a pass that is marked `optional` can be skipped. */
  readonly skippedPasses: readonly string[];
  /** Whether a kernel that runs often gets a hot shader. */
  readonly hotShaders: boolean;
  /** How many instructions the copies of one function may add to a shader, before it stays a function. */
  readonly inlinedGrowth: { readonly first: number; readonly hot: number };
  /** Past this many instructions, with every call inlined, a kernel trades its speed for a quicker build. */
  readonly mostInlinedSize: number;
  /** Whether to unroll whole loops for speed, and not just where that costs next to nothing. */
  readonly unrollsFreely: boolean;
  /** The most that two branches may cost if both are run and a select chooses, and whether they may hold calls. */
  readonly speculatedCost: number;
  readonly speculatesCalls: boolean;
  /** The most to spend on repeating a library function for each lane, before a loop is better. */
  readonly repeatedLanesCost: number;
  /** Whether the lanes of an emulated vector share one call, in a loop. */
  readonly loopsOverSoftLanes: boolean;
  /** Whether `double` arithmetic has a second, quicker path for ordinary operands. */
  readonly quickDoublePaths: boolean;
  /** Whether neighbours in a subgroup join their narrow stores, in a hot shader. */
  readonly joinsNarrowStores: boolean;
  /** How many words of memory a nest of loops may keep in registers, for what it only reads and for what it changes. */
  readonly hoistedWords: number;
  readonly promotedWords: number;
  /** The most `__local` memory that a work-item may take for private arrays. More leaves fewer groups running. */
  readonly privateBytesInGroup: number;
  /** Of a private array that fills from its start, such as a stack, only this much moves there. With 0, all or none does. */
  readonly stackBytesInGroup: number;
  /** The most trips of a loop to run at a time, where it is not unrolled whole. */
  readonly tripsAtATime: number;
  /** What a hot shader may spend on unrolling an innermost loop whole, where no pragma or private array calls for it. */
  readonly unrolledCost: number;
}

/** Switches for tests. */
export interface Testing {
  /** Keeps all memory as words. */
  readonly wordMemory?: boolean;
  /** Inlines only what must be. */
  readonly keepCalls?: boolean;
  /** Predicates all control flow. */
  readonly forcePredication?: boolean;
  /** Makes a draft however little that saves. */
  readonly forceDrafts?: boolean;
  /** Checks the IR around every pass. */
  readonly validate?: boolean;
}

/** Keep one object for each device: lowered functions are cached by its identity. */
export interface Target {
  readonly capabilities: Capabilities;
  readonly quirks: Quirks;
  readonly tuning: Tuning;
  readonly testing: Testing;
  /** Whether a hot shader is being built. On a device's own target, it treats every launch as `hot`. */
  readonly hot?: boolean;
}

export type TargetChanges = { readonly [Key in keyof Target]?: Partial<Target[Key]> };

export const withChanges = (target: Target, changes: TargetChanges): Target => ({
  capabilities: { ...target.capabilities, ...changes.capabilities },
  quirks: { ...target.quirks, ...changes.quirks },
  tuning: { ...target.tuning, ...changes.tuning },
  testing: { ...target.testing, ...changes.testing },
  hot: changes.hot ?? target.hot,
});

export const NO_QUIRKS: Quirks = {
  roundsWordsTwice: false,
  halfOverflowIsNan: false,
  slowElseAndShift: false,
  clampsDomains: false,
  signedOverflowIsUndefined: false,
};
export const SWIFTSHADER_QUIRKS: Quirks = {
  ...NO_QUIRKS,
  roundsWordsTwice: true,
  halfOverflowIsNan: true,
  slowElseAndShift: true,
};

export const GPU_TUNING: Tuning = {
  skippedPasses: [],
  hotShaders: true,
  inlinedGrowth: { first: 1500, hot: 10_000 },
  mostInlinedSize: Number.POSITIVE_INFINITY,
  unrollsFreely: true,
  speculatedCost: 14,
  speculatesCalls: false,
  repeatedLanesCost: 1000,
  loopsOverSoftLanes: false,
  quickDoublePaths: true,
  joinsNarrowStores: true,
  hoistedWords: 24,
  promotedWords: 32,
  privateBytesInGroup: 160,
  stackBytesInGroup: 32,
  tripsAtATime: 8,
  unrolledCost: 2000,
};

/** For a software adapter, where the time to build a pipeline matters more than its speed. */
export const QUICK_BUILD_TUNING: Tuning = {
  ...GPU_TUNING,
  skippedPasses: [
    "constant-division",
    "hoist",
    "promote-places",
    "forward",
    "unroll-by-ranges",
    "count-by-one",
    "widen-locals",
    "partial-unroll",
    "private-arrays",
  ],
  hotShaders: false,
  inlinedGrowth: { first: 1500, hot: 1500 },
  mostInlinedSize: 40_000,
  unrollsFreely: false,
  speculatedCost: 40,
  speculatesCalls: true,
  repeatedLanesCost: 100,
  loopsOverSoftLanes: true,
  quickDoublePaths: false,
  joinsNarrowStores: false,
};

/** A GPU with nothing but what WebGPU promises. */
export const CORE_TARGET: Target = {
  capabilities: {
    immediateBytes: 0,
    localMemoryBytes: 16384,
    subgroups: false,
    subGroupSizes: [],
    choosesSubGroupSize: false,
    subGroupId: false,
    lockstepWidth: 0,
    packedDot: false,
    fusedFma: false,
    exactHalves: false,
    minIgnoresNan: false,
    closeExp2: false,
  },
  quirks: NO_QUIRKS,
  tuning: GPU_TUNING,
  testing: {},
};
