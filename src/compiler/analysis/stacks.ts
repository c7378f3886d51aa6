// Tells the arrays that fill from their start, as far as the data asks. Their size is only what their author thought safe.

import type { Body, Instr, Local, Storage, Value } from "../ir/nodes.js";
import { walk } from "../ir/walk.js";
import type { LaunchShape } from "../launch.js";
import { addTo } from "../maps.js";
import { analyseIntegers } from "./integers.js";
import { launchFacts } from "./launch-facts.js";

const COUNTING = new Set<Instr["op"]>(["const", "add", "sub", "mul", "shl", "shr", "convert", "bitcast"]);

/** Of these arrays, those whose indices are all counters, and have no known bound. It is a guess, fit for tuning only. */
export function findStacks(
  body: Body,
  accesses: ReadonlyMap<Storage, readonly Instr[]>,
  launch: LaunchShape,
): Set<Storage> {
  const assigned = new Map<Local, Value[]>();
  walk(body, (instr) => {
    if (instr.op === "set") addTo(assigned, instr.local, instr.args[0]);
  });

  function areCounters(indices: readonly Value[]): boolean {
    const reached = new Set(indices);
    for (const value of reached) {
      // A condition only chooses between counts, or adds one.
      if (value.type.kind === "bool") continue;
      if (value.op !== "get" && value.op !== "select" && !COUNTING.has(value.op)) return false;
      for (const source of value.op === "get" ? (assigned.get(value.local) ?? []) : value.args) reached.add(source);
    }
    return true;
  }

  const isOpenEnded = ({ length }: Storage, access: Instr): boolean =>
    analyseIntegers(body, launchFacts(launch)).factAt(access, access.args[0]).max >= 2 * length;
  const stacks = [...accesses].filter(
    ([array, all]) => areCounters(all.map(({ args }) => args[0])) && all.some((access) => isOpenEnded(array, access)),
  );
  return new Set(stacks.map(([array]) => array));
}
