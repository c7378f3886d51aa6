// The kinds of program, and the features and launch that a seed gives one.

import type { Random } from "../random.js";

/** The share of programs that have each feature. Leaving some out makes the rest meet more often. */
const FEATURES = {
  vectors: 0.55,
  records: 0.55,
  pointers: 0.65,
  casts: 0.5,
  helpers: 0.6,
  loops: 0.75,
  switch: 0.4,
  goto: 0.35,
  builtins: 0.4,
  atomics: 0.25,
  groups: 0.3,
  aliases: 0.25,
  /** Floating-point values of any size, and the built-ins that take them. */
  reals: 0.3,
  double: 0.15,
  float: 0.25,
  half: 0.5,
};
/** `later` is the built-ins that came after OpenCL C 1.2. */
export type Feature = keyof typeof FEATURES | "later";

export interface Profile {
  readonly features: Readonly<Partial<Record<Feature, number>>>;
  /** The fewest and the most statements. */
  readonly statements: readonly [number, number];
  /** Global sizes for kernels that use no work-groups. */
  readonly shapes: readonly (readonly number[])[];
  /** How many elements of a buffer each work-item may own, and the most bytes that those may take. */
  readonly shares: readonly number[];
  readonly mostOwnedBytes: number;
  /** Whether it is made mostly of the patterns that the optimiser looks for. */
  readonly streaming: boolean;
  /** Which of those: by default, neighbouring accesses and long loops. */
  readonly patterns?: "looping" | "doubles" | "tuned";
}

const GROUP_SHAPES = [[1], [2], [4], [7], [8], [16], [32], [64], [96], [4, 2], [3, 5], [8, 8]];
const LARGE_SHAPES = [[4096], [4100], [1024, 4]];

const LONG: Profile = {
  features: FEATURES,
  statements: [4, 32],
  shapes: [[1], [7], [16], [64], [64], [100], [128], [257], [5, 3], [16, 4], [4, 3, 2]],
  shares: [1, 1, 2, 3, 4, 8],
  mostOwnedBytes: 32,
  streaming: false,
};
const SHORT: Profile = { ...LONG, features: { ...FEATURES, builtins: 0.6, reals: 0.5 }, statements: [2, 7] };
const STREAMING: Profile = {
  features: {
    ...FEATURES,
    vectors: 0.35,
    records: 0.15,
    pointers: 0.2,
    helpers: 0.15,
    loops: 0.45,
    switch: 0.1,
    goto: 0.05,
    builtins: 0.2,
    atomics: 0.1,
    groups: 0.1,
    aliases: 0.5,
    reals: 0.15,
    double: 0.05,
  },
  statements: [1, 4],
  shapes: [[36], [64], [100], [256], [257], [260], [1028], [16, 3], [72, 2], [8, 2, 2]],
  shares: [1, 1, 2, 3, 4, 4, 5, 6, 7, 8, 12, 16],
  mostOwnedBytes: 64,
  streaming: true,
};
const LOOPING: Profile = {
  ...STREAMING,
  features: { ...STREAMING.features, loops: 1, groups: 0.35, aliases: 0.6, vectors: 0.2, reals: 0.05 },
  statements: [1, 3],
  shapes: [[36], [64], [100], [257], [16, 3]],
  patterns: "looping",
};
const DOUBLES: Profile = {
  ...LOOPING,
  features: { ...LOOPING.features, double: 1, atomics: 0.3, records: 0.05, helpers: 0.1 },
  statements: [1, 2],
  shares: [2, 2, 4, 4, 8, 16],
  patterns: "doubles",
};
const TUNED: Profile = {
  ...LOOPING,
  features: {
    ...LOOPING.features,
    loops: 0.45,
    groups: 0.35,
    atomics: 0.15,
    helpers: 0.05,
    records: 0.05,
    pointers: 0.1,
  },
  statements: [2, 4],
  shapes: [[36], [64], [100], [260], [1028], [72, 2]],
  shares: [1, 1, 1, 1, 2, 4],
  patterns: "tuned",
};

const LATER: Profile = {
  ...SHORT,
  features: { ...FEATURES, groups: 0.8, reals: 0.05, later: 1 },
  statements: [3, 12],
};

export function profileOf(seed: number): Profile {
  if (seed > 900_000) return LATER;
  if (seed > 800_000) return DOUBLES;
  if (seed > 700_000) return TUNED;
  if (seed <= 100_000) return LONG;
  if (seed <= 200_000) return SHORT;
  return seed <= 300_000 ? STREAMING : LOOPING;
}

export function chooseFeatures({ features }: Profile, random: Random): Set<Feature> {
  return new Set((Object.keys(features) as Feature[]).filter((feature) => random.chance(features[feature] ?? 0)));
}

export interface Launch {
  readonly global: readonly number[];
  readonly local: readonly number[] | undefined;
  readonly offset: readonly number[] | undefined;
}

export function chooseLaunch(profile: Profile, usesGroups: boolean, random: Random): Launch {
  const launch = (global: readonly number[], local?: readonly number[]): Launch => ({
    global,
    local,
    offset: random.chance(0.1) ? global.map(() => random.below(9)) : undefined,
  });
  if (usesGroups) {
    const local = random.pick(GROUP_SHAPES);
    return launch(
      local.map((size) => size * random.between(1, 3)),
      local,
    );
  }
  const global = random.pick(random.chance(0.02) ? LARGE_SHAPES : profile.shapes);
  if (random.chance(profile.streaming ? 0.5 : 0.8)) return launch(global);
  return launch(
    global,
    global.map((size) => random.pick([1, 2, 4, 4].filter((part) => size % part === 0))),
  );
}
