// Moves small private arrays that are indexed at run time out of the slow memory that drivers give them, and into
// the group's memory if there is room. The work-items' elements are interleaved, so that they never share a bank.

import type { Body, Func, Instr, Storage } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, U32 } from "../../ir/types.js";
import { constantOf, walk } from "../../ir/walk.js";
import { groupSizeOf, type LaunchShape } from "../../launch.js";
import { addTo } from "../../maps.js";
import type { Target } from "../../target.js";

const MOST_REGISTERS = 16;
const CONSTANT_ACCESSES_PER_OTHER = 4;
/** Left for rounding, and for the votes of predication. */
const SPARE_BYTES = 256;

const bytesOf = ({ element, length }: Storage): number => accessBytes(element) * length;

export function placePrivateArrays(func: Func, launch: LaunchShape, target: Target): Func {
  const accesses = new Map<Storage, Instr[]>();
  walk(func.body, (instr) => {
    if ("storage" in instr) addTo(accesses, instr.storage, instr);
  });
  const items = groupSizeOf(launch);
  const arrays = [...accesses.keys()].sort((a, b) => bytesOf(a) - bytesOf(b));
  let room = Math.min(target.capabilities.localMemoryBytes - SPARE_BYTES, items * target.tuning.privateBytesInGroup);
  for (const array of arrays) if (array.kind === "workgroup") room -= bytesOf(array) + 16;

  const shared = new Map<Storage, Storage>();
  for (const array of arrays) {
    const all = accesses.get(array) as Instr[];
    const dynamic = array.kind === "function" ? all.filter(({ args }) => args[0].op !== "const").length : 0;
    // A driver keeps an array that is mostly indexed by constants in registers by itself.
    const isMostlyFixed = all.length > (CONSTANT_ACCESSES_PER_OTHER + 1) * dynamic + array.length;
    if (!dynamic || (isMostlyFixed && bytesOf(array) <= 4 * MOST_REGISTERS) || items * bytesOf(array) > room) continue;
    room -= items * bytesOf(array) + 16;
    shared.set(array, { ...array, kind: "workgroup", length: items * array.length });
  }
  if (!shared.size) return func;

  const clearing = firstZeroStores(func.body);
  return rewrite(func, (b, instr, args) => {
    const storage = instr.op === "read" || instr.op === "write" ? shared.get(instr.storage) : undefined;
    if (!storage) return undefined;
    if (clearing.has(instr)) return null;
    const item = b.input("local_invocation_index");
    const interleaved = b.binary("add", b.binary("mul", b.convert(args[0], U32), items), item);
    return b.emit({ ...instr, storage, args: [interleaved, ...args.slice(1)] } as Instr);
  });
}

/** The stores of zero to arrays that are still as WGSL made them, which is all zero. */
function firstZeroStores(body: Body): Set<Instr> {
  const stores = new Set<Instr>();
  const changed = new Set<Storage>();
  for (const instr of body) {
    if (instr.op === "write" && !changed.has(instr.storage) && Object.is(constantOf(instr.args[1]), 0))
      stores.add(instr);
    else {
      walk([instr], (inner) => {
        if (inner.op === "write") changed.add(inner.storage);
      });
    }
  }
  return stores;
}
