// Moves small private arrays that are indexed at run time out of the slow memory that drivers give them.
// One that is mostly indexed by constants stays in registers, behind selects. Any other goes to the group's
// memory if there is room, with the work-items' elements interleaved so that they never share a bank.

import { read, write } from "../../ir/arrays.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Func, Instr, Storage, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, U32 } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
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

  const inRegisters = new Set<Storage>();
  const shared = new Map<Storage, Storage>();
  for (const array of arrays) {
    const all = accesses.get(array) as Instr[];
    const dynamic = array.kind === "function" ? all.filter(({ args }) => args[0].op !== "const").length : 0;
    if (!dynamic) continue;
    if (
      bytesOf(array) <= 4 * MOST_REGISTERS &&
      all.length > (CONSTANT_ACCESSES_PER_OTHER + 1) * dynamic + array.length
    ) {
      inRegisters.add(array);
    } else if (items * bytesOf(array) <= room) {
      room -= items * bytesOf(array) + 16;
      shared.set(array, { ...array, kind: "workgroup", length: items * array.length });
    }
  }
  if (!inRegisters.size && !shared.size) return func;

  return rewrite(func, (b, instr, args) => {
    if (instr.op !== "read" && instr.op !== "write") return undefined;
    const [index, value] = args;
    const storage = shared.get(instr.storage);
    if (storage) {
      const item = b.input("local_invocation_index");
      const interleaved = b.binary("add", b.binary("mul", b.convert(index, U32), items), item);
      return b.emit({ ...instr, storage, args: [interleaved, ...args.slice(1)] });
    }
    return inRegisters.has(instr.storage) && index.op !== "const"
      ? throughSelects(b, instr.storage, index, value)
      : undefined;
  });
}

/** A read, or a write if there is a `value`. */
function throughSelects(b: Builder, array: Storage, index: Value, value: Value | undefined): Value | null {
  const cells = Array.from({ length: array.length }, (_, at) => read(b, array, u32(at)));
  const ifAt = (at: number, chosen: Value, otherwise: Value): Value =>
    b.select(b.compare("eq", index, at), chosen, otherwise);
  if (!value) return cells.reduce((chosen, cell, at) => ifAt(at, cell, chosen));
  for (const [at, cell] of cells.entries()) write(b, array, u32(at), ifAt(at, value, cell));
  return null;
}
