// A group often agrees on what to do next through a `__local` scalar that it reads just after a barrier. WGSL takes
// such a value to differ between work-items, unless `workgroupUniformLoad` reads it. That costs less than predication.

import { analyseUniformity, UNIFORM } from "../../analysis/uniformity.js";
import type { Body, Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { bodiesOf, contains, hasEffect, walk } from "../../ir/walk.js";

const waitsForGroup = (instr: Instr): boolean => instr.op === "barrier" || instr.op === "uniformRead";

function scalarReadsAfterBarriers(body: Body): Instr[] {
  let followsBarrier = false;
  return body.flatMap((instr) => {
    if (hasEffect(instr) && instr.op !== "set") followsBarrier = instr.op === "barrier";
    if (instr.op !== "read") return bodiesOf(instr).flatMap(scalarReadsAfterBarriers);
    const { kind, length, atomic } = instr.storage;
    return followsBarrier && kind === "workgroup" && length === 1 && !atomic ? [instr] : [];
  });
}

/** Gives the function with those reads made uniform, if WGSL then accepts all its barriers where they stand. */
export function withUniformReads(func: Func): Func | undefined {
  const reads = new Set(scalarReadsAfterBarriers(func.body));
  if (reads.size === 0) return undefined;
  const changed = rewrite(func, (b, instr) =>
    instr.op === "read" && reads.has(instr)
      ? b.append({ op: "uniformRead", type: instr.type, args: [], storage: instr.storage })
      : undefined,
  );
  const withBarrier = new Set<Instr>();
  walk(changed.body, (instr) => {
    if (contains([instr], waitsForGroup)) withBarrier.add(instr);
  });
  const { levels } = analyseUniformity(changed.body, withBarrier, new Set());
  return [...withBarrier].every((instr) => levels.get(instr) === UNIFORM) ? changed : undefined;
}
