// The modules that scripts/build/library/plugin.ts makes from shaders/builtins. They are never written to the tree.

declare module "virtual:library/table" {
  const table: import("./table.js").PartTable;
  export default table;
}

declare module "virtual:library/loaders" {
  const loaders: Record<string, (() => Promise<{ default: string }>) | undefined>;
  export default loaders;
}

declare module "virtual:library/all" {
  const encodedParts: Record<string, string>;
  export default encodedParts;
}
