// Lets loads overtake stores to other arrays, so that several are in flight at once.
// A driver must assume that two bindings may overlap; here it is known that they do not.

import type { Body, Func, Instr, Storage, Value } from "../../ir/nodes.js";
import { contains, isCompound, isPure, walk, withBodies } from "../../ir/walk.js";

/** Each waiting store holds its operands in registers. */
const MOST_WAITING = 8;

const isBufferRead = (instr: Instr): boolean => instr.op === "read" && instr.storage.kind === "buffer";

export function delayStores(func: Func): Func {
  if (!contains(func.body, isBufferRead)) return func;
  const used = new Set<Value>();
  walk(func.body, ({ args }) => {
    for (const arg of args) used.add(arg);
  });
  /** The array that an instruction only changes. */
  const storedBy = (instr: Instr): Storage | undefined =>
    (instr.op === "write" || instr.op === "update") && instr.storage.kind !== "function" && !used.has(instr)
      ? instr.storage
      : undefined;

  function reorder(body: Body): Body {
    const result: Instr[] = [];
    const waiting: Instr[] = [];
    /** Where the waiting stores go: after the last load that has overtaken them, and in their own order. */
    let overtaken = 0;
    const release = (): void => {
      const moved = waiting.filter((store) => result.lastIndexOf(store) < overtaken);
      for (const store of moved) result.splice(result.lastIndexOf(store), 1);
      result.splice(overtaken - moved.length, 0, ...moved);
      waiting.length = 0;
    };
    for (const instr of body) {
      // Atomic loads may be waiting for other work-items to see the stores.
      const isIndependent =
        instr.op === "read" && !instr.storage.atomic && !waiting.some((store) => storedBy(store) === instr.storage);
      const mayPass = isIndependent || isPure(instr) || instr.op === "get" || instr.op === "set";
      if (waiting.length && !mayPass && (!storedBy(instr) || waiting.length === MOST_WAITING)) release();
      result.push(isCompound(instr) ? withBodies(instr, reorder) : instr);
      if (storedBy(instr)) waiting.push(instr);
      if (isBufferRead(instr)) overtaken = result.length;
    }
    release();
    return result;
  }
  return { ...func, body: reorder(func.body) };
}
