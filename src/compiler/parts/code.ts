// The compiler's own code that few programs need. To add such a part, write its module in code/ and list it here.

export const CODE_LOADERS = {
  atomics: () => import("./code/atomics.js"),
  bits: () => import("./code/bits.js"),
  checks: () => import("./code/checks.js"),
  hot: () => import("./code/hot.js"),
  images: () => import("./code/images.js"),
  lockstep: () => import("./code/lockstep.js"),
  ordering: () => import("./code/ordering.js"),
  oversize: () => import("./code/oversize.js"),
  procedures: () => import("./code/procedures.js"),
  soft: () => import("./code/soft.js"),
  software: () => import("./code/software.js"),
  subgroups: () => import("./code/subgroups.js"),
};

export type CodeParts = { [Name in keyof typeof CODE_LOADERS]: Awaited<ReturnType<(typeof CODE_LOADERS)[Name]>> };
