// Moves small private arrays that are indexed at run time out of the slow memory that drivers give them, and into
// the group's memory if there is room. The work-items' elements are interleaved, so that they never share a bank.
// A stack seldom gets as deep as it may, so only its start moves.

import { findStacks } from "../../analysis/stacks.js";
import { bytesOf, read, write } from "../../ir/arrays.js";
import type { Builder } from "../../ir/builder.js";
import type { Body, Func, Instr, Storage, Value } from "../../ir/nodes.js";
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
/** A stack would outgrow a shorter start too often. */
const FEWEST_STACK_BYTES = 32;

/** The first `length` elements of each work-item's array are in `shared`, and any others in `rest`. */
interface Placement {
  readonly shared: Storage;
  readonly length: number;
  readonly rest?: Storage;
}

export function placePrivateArrays(func: Func, launch: LaunchShape, target: Target): Func {
  const placements = choosePlacements(func.body, launch, target);
  if (!placements.size) return func;
  const clearing = firstZeroStores(func.body);
  return rewrite(func, (b, instr, [index, value]) => {
    const placement = instr.op === "read" || instr.op === "write" ? placements.get(instr.storage) : undefined;
    if (!placement) return undefined;
    // The rest may yet move to scratch memory, which is not cleared.
    const isShared = !placement.rest || (index.op === "const" && index.value < placement.length);
    return isShared && clearing.has(instr) ? null : access(b, placement, b.convert(index, U32), value);
  });
}

/** Writes `value` if there is one, and otherwise reads. */
function access(b: Builder, { shared, length, rest }: Placement, index: Value, value?: Value): Value | null {
  const item = b.input("local_invocation_index");
  const interleaved = b.binary("add", b.binary("mul", index, shared.length / length), item);
  if (!rest && !value) return read(b, shared, interleaved);
  const element = { name: shared.name, type: shared.element };
  const use = (storage: Storage, at: Value): void =>
    value ? write(b, storage, at, value) : b.set(element, read(b, storage, at));
  if (!rest) use(shared, interleaved);
  else
    b.if(
      b.compare("lt", index, length),
      () => use(shared, interleaved),
      () => use(rest, b.binary("sub", index, length)),
    );
  return value ? null : b.get(element);
}

function choosePlacements(body: Body, launch: LaunchShape, { capabilities, tuning }: Target): Map<Storage, Placement> {
  const accesses = new Map<Storage, Instr[]>();
  walk(body, (instr) => {
    if ("storage" in instr) addTo(accesses, instr.storage, instr);
  });
  const items = groupSizeOf(launch);
  let room = Math.min(capabilities.localMemoryBytes - SPARE_BYTES, items * tuning.privateBytesInGroup);
  for (const array of accesses.keys()) if (array.kind === "workgroup") room -= bytesOf(array) + 16;

  const slow = new Map([...accesses].filter(([array, all]) => isSlow(array, all)));
  const stacks = findStacks(body, slow, launch);
  const stackBytes = Math.min(tuning.stackBytesInGroup, (room / stacks.size - 16) / items);
  function lengthToMove(array: Storage): number {
    const isSplit = stacks.has(array) && stackBytes >= FEWEST_STACK_BYTES;
    return isSplit ? Math.min(array.length, Math.floor(stackBytes / accessBytes(array.element))) : array.length;
  }
  const bytesToMove = (array: Storage): number => items * lengthToMove(array) * accessBytes(array.element);

  const placements = new Map<Storage, Placement>();
  for (const array of [...slow.keys()].sort((a, b) => bytesToMove(a) - bytesToMove(b))) {
    if (bytesToMove(array) > room) continue;
    room -= bytesToMove(array) + 16;
    const length = lengthToMove(array);
    const rest = length < array.length ? { ...array, length: array.length - length } : undefined;
    placements.set(array, { shared: { ...array, kind: "workgroup", length: items * length }, length, rest });
  }
  return placements;
}

function isSlow(array: Storage, accesses: readonly Instr[]): boolean {
  const dynamic = array.kind === "function" ? accesses.filter(({ args }) => args[0].op !== "const").length : 0;
  // A driver keeps an array that is mostly indexed by constants in registers by itself.
  const isMostlyFixed = accesses.length > (CONSTANT_ACCESSES_PER_OTHER + 1) * dynamic + array.length;
  return dynamic > 0 && !(isMostlyFixed && bytesOf(array) <= 4 * MOST_REGISTERS);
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
