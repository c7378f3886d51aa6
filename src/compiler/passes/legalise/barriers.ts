// Makes a barrier order global memory too if a buffer may be written before it and read after it.
// Kernels often name only `CLK_LOCAL_MEM_FENCE` there, and get away with it on native drivers.

import type { Body, Func, Instr, Storage } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { bodiesOf } from "../../ir/walk.js";

export function widenBarriers(func: Func): Func {
  const barriers = new Map<Instr, number>();
  const firstWrites = new Map<Storage, number>();
  const lastReads = new Map<Storage, number>();
  let time = 0;
  // All of a loop happens at one time, since any part of it may follow any other.
  (function scan(body: Body, isInLoop: boolean): void {
    for (const instr of body) {
      if (!isInLoop) time++;
      if (instr.op === "barrier" && !instr.global) barriers.set(instr, time);
      if ("storage" in instr && instr.storage.kind === "buffer" && instr.op !== "length") {
        if (instr.op !== "read" && !firstWrites.has(instr.storage)) firstWrites.set(instr.storage, time);
        if (instr.op === "read") lastReads.set(instr.storage, time);
      }
      for (const inner of bodiesOf(instr)) scan(inner, isInLoop || instr.op === "loop");
    }
  })(func.body, false);

  const isCrossed = (at: number): boolean =>
    [...firstWrites].some(([storage, written]) => written <= at && at <= (lastReads.get(storage) ?? -1));
  if (![...barriers.values()].some(isCrossed)) return func;
  return rewrite(func, (b, instr) =>
    instr.op === "barrier" && isCrossed(barriers.get(instr) ?? -1) ? b.append({ ...instr, global: true }) : undefined,
  );
}
