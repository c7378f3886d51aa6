// What the benchmarks make of their samples.

/** Of an odd number of samples. */
export const median = (samples: readonly number[]): number => samples.toSorted((a, b) => a - b)[samples.length >> 1];
