// Every part at once, for callers that cannot wait.

import encodedParts from "virtual:library/all";
import { ALL_CODE } from "./all-code.js";
import { loadedCode, loadedLibrary } from "./loaded.js";

export function installAllParts(): void {
  Object.assign(loadedCode, ALL_CODE);
  Object.assign(loadedLibrary, encodedParts);
}
