// Rewrites a generated program for OpenCL C 2.0, with the same results: every pointer that can be is generic.

const NAMED_SPACE = /\b(?:global|local|constant) (?=(?:const |volatile )*\w+\*)/g;

/** A kernel's own parameters must name their spaces. */
export const withGenericPointers = (source: string): string =>
  source.replace(/^.*$/gm, (line) => (line.includes("kernel void ") ? line : line.replace(NAMED_SPACE, "")));
