// Lets a test start as a new page does, so that a part which an earlier test loaded cannot cover for a missing one.

import { loadedCode, loadedLibrary } from "../../src/compiler/parts/loaded.js";

export function forgetParts(): void {
  for (const loaded of [loadedCode, loadedLibrary]) for (const part in loaded) delete loaded[part];
}
