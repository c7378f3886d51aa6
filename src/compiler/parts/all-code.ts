// Every module in code/ at once, by its part's name.

import type { CodeParts } from "./code.js";

const modules = Object.entries(import.meta.glob("./code/*.ts", { eager: true }));

export const ALL_CODE = Object.fromEntries(
  modules.map(([path, module]) => [path.slice("./code/".length, -".ts".length), module]),
) as CodeParts;
