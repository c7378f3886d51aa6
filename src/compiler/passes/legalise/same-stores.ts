// Direct3D's older compiler, FXC, refuses a store that every work-item makes to one place in group memory (X3695).
// OpenCL programs often do that, with one value. Here the index comes to depend on the work-item, and stays the same.

import { analyseUniformity, UNIFORM } from "../../analysis/uniformity.js";
import type { Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { contains } from "../../ir/walk.js";
import { hostZero } from "./fences.js";

const storesInGroup = (instr: Instr): boolean =>
  instr.op === "write" && instr.storage.kind === "workgroup" && !instr.storage.atomic;

export function spreadSameStores(func: Func): Func {
  if (!contains(func.body, storesInGroup)) return func;
  const { levels, varying } = analyseUniformity(func.body, new Set(), new Set());
  const isSame = (instr: Instr): boolean =>
    storesInGroup(instr) && levels.get(instr) === UNIFORM && !varying.has(instr.args[0]);
  if (!contains(func.body, isSame)) return func;
  return rewrite(func, (b, instr, [index, value]) => {
    if (!isSame(instr)) return undefined;
    const zero = b.convert(b.binary("and", b.input("local_invocation_index"), hostZero(b)), index.type);
    return b.append({ ...instr, args: [b.binary("add", index, zero), value] });
  });
}
