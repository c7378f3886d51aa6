// Finds the private objects that one call could take as values and give back, with no change in its meaning.

import { mayBePrivate, type ParameterAccess, summariseParameters } from "../../analysis/parameters.js";
import type { Func, Value, Variable } from "../../ir/nodes.js";
import { accessBytes, laneBytes, laneOf, type Type, U32 } from "../../ir/types.js";
import { baseOf, fixedOffset, uncast } from "../../ir/walk.js";
import { addTo } from "../../maps.js";

/** The most scalars that the objects of one call may come to. */
const MOST_CELLS = 128;

/** One scalar of an object. */
export interface Cell {
  readonly offset: number;
  readonly type: Type;
  readonly isWritten: boolean;
}

/** The part of a variable that a callee can reach. Offsets count from `start`. */
export interface CopiedObject {
  readonly variable: Variable;
  readonly start: number;
  readonly size: number;
  /** The parameters that point into it. */
  readonly pointers: readonly { readonly index: number; readonly offset: number }[];
  readonly cells: readonly Cell[];
}

/** With `wholeArrays`, an object that the callee indexes at run time is copied whole. */
export function copiedObjects(callee: Func, args: readonly Value[], wholeArrays: boolean): CopiedObject[] {
  const summary = summariseParameters(callee);
  if (summary.followsPointers) return [];
  const byVariable = new Map<Variable, number[]>();
  for (const [index, arg] of args.entries()) {
    if (!mayBePrivate(uncast(arg).type)) continue;
    const base = baseOf(uncast(arg));
    if (base.op === "address") addTo(byVariable, base.variable, index);
    // A parameter points into a caller's memory. Any other pointer may point into one of these variables.
    else if (base.op !== "param" && base.op !== "const") return [];
  }
  let room = MOST_CELLS;
  return [...byVariable].flatMap(([variable, indices]) => {
    const pointers: { index: number; offset: number }[] = [];
    const accesses: ParameterAccess[] = [];
    for (const index of indices) {
      const [offset, through] = [fixedOffset(uncast(args[index])), summary.accesses[index]];
      if (offset === undefined || !through) return [];
      pointers.push({ index, offset });
      for (const each of through)
        accesses.push({ ...each, offset: each.offset === undefined ? undefined : each.offset + offset });
    }
    const isIndexed = accesses.some(({ offset }) => offset === undefined);
    if (isIndexed && (!wholeArrays || variable.size > 8 * room)) return [];
    const cells = isIndexed ? cellsOfWhole(variable, accesses) : cellsAccessed(variable, accesses);
    if (!cells || cells.length > room) return [];
    room -= cells.length;
    // Members of one type then share a callee, wherever they lie in their variables.
    const start = isIndexed
      ? 0
      : Math.min(...pointers.map(({ offset }) => offset), ...cells.map(({ offset }) => offset));
    const shifted = <T extends { offset: number }>(each: T): T => ({ ...each, offset: each.offset - start });
    const size = Math.max(4, ...cells.map(({ offset, type }) => offset + accessBytes(type) - start));
    return [{ variable, start, size, pointers: pointers.map(shifted), cells: cells.map(shifted) }];
  });
}

/** Cells may overlap, as in a union. Each is read before any is written, so they still agree. */
function cellsAccessed(variable: Variable, accesses: readonly ParameterAccess[]): Cell[] | undefined {
  const cells = new Map<string, Cell>();
  for (const { offset: start = 0, type: whole, writes } of accesses) {
    if (start < 0 || start + accessBytes(whole) > variable.size) return undefined;
    const type = laneOf(whole);
    for (let offset = start; offset < start + accessBytes(whole); offset += laneBytes(type)) {
      const key = `${offset} ${type.name}`;
      cells.set(key, { offset, type, isWritten: writes || !!cells.get(key)?.isWritten });
    }
  }
  return [...cells.values()].sort((a, b) => a.offset - b.offset);
}

function cellsOfWhole({ size }: Variable, accesses: readonly ParameterAccess[]): Cell[] | undefined {
  const [lane, ...others] = new Set(accesses.map(({ type }) => laneOf(type)));
  const type = others.length || laneBytes(lane) < 4 ? U32 : lane;
  const bytes = laneBytes(type);
  const isWritten = accesses.some(({ writes }) => writes);
  if (size % bytes) return undefined;
  return Array.from({ length: size / bytes }, (_, index) => ({ offset: index * bytes, type, isWritten }));
}
