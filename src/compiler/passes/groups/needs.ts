// Tells which instructions need the passes of this folder. Each is in a part that is loaded only then.

import type { Instr } from "../../ir/nodes.js";
import { isWord } from "../../ir/types.js";

export type GroupPart = "subgroups" | "lockstep" | "atomics" | "ordering";

export function groupPartFor(instr: Instr): GroupPart | undefined {
  switch (instr.op) {
    case "collective":
    case "subgroupQuery":
      return "subgroups";
    case "atomic":
      return isWord(instr.type) ? undefined : "atomics";
    case "barrier":
      if (!instr.ordersOnly) return undefined;
      return instr.global ? "ordering" : "lockstep";
    case "load":
    case "store": {
      const { space } = instr.args[0].type;
      return instr.volatile && (space === "local" || space === "generic") ? "lockstep" : undefined;
    }
    default:
      return undefined;
  }
}
