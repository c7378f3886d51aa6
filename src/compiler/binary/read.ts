// Opens any program binary, with the front end at hand for one whose IR is of no use to this release.

import { compileProgram } from "../front/compile.js";
import type { CompiledProgram } from "../program.js";
import { storedProgram } from "./check.js";
import { isKnownOverload } from "./check-calls.js";
import { refusingDamage, unseal } from "./stored.js";

export { unseal };

/** Throws `CL_INVALID_BINARY` for anything but an intact binary. */
export function deserializeProgram(binary: Uint8Array): CompiledProgram {
  return storedProgram(binary, isKnownOverload) ?? rebuildProgram(binary);
}

/** Builds a binary's source again. */
export function rebuildProgram(binary: Uint8Array): CompiledProgram {
  return refusingDamage(() => {
    const { source, options } = unseal(binary);
    return compileProgram(source, { options, subgroups: true });
  });
}
