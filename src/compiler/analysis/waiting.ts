// Tells a loop that works towards its end from one that only waits for memory to change.

import type { Instr, Local, Value } from "../ir/nodes.js";
import { addTo } from "../maps.js";

/** The locals that `values` are computed from, in this round of the loop or an earlier one. */
function sourcesOf(values: readonly Value[], stored: ReadonlyMap<Local, readonly Value[]>): Set<Local> {
  const sources = new Set<Local>();
  const reached = new Set(values);
  for (const value of reached) {
    if (value.op === "get") sources.add(value.local);
    for (const earlier of value.op === "get" ? (stored.get(value.local) ?? []) : value.args) reached.add(earlier);
  }
  return sources;
}

/** Whether a loop's polls or tests depend on a local that it advances. `all` is every instruction in it. */
export function advancesItself(all: readonly Instr[], polls: readonly Instr[]): boolean {
  const stored = new Map<Local, Value[]>();
  for (const instr of all) if (instr.op === "set") addTo(stored, instr.local, instr.args[0]);
  const deciding = [...polls, ...all.filter(({ op }) => op === "if" || op === "switch")];
  const advances = (local: Local): boolean => sourcesOf(stored.get(local) ?? [], stored).has(local);
  return [...sourcesOf(deciding, stored)].some(advances);
}
