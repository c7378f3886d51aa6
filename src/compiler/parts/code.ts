// The compiler's own code that few programs need. To add such a part, write its module in code/ and list it here.

export const CODE_LOADERS = {
  images: () => import("./code/images.js"),
  subgroups: () => import("./code/subgroups.js"),
};

export type CodeParts = { [Name in keyof typeof CODE_LOADERS]: Awaited<ReturnType<(typeof CODE_LOADERS)[Name]>> };
