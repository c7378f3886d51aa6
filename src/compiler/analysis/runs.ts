// Finds runs: loads, or stores, at constant distances from each other that could as well happen all at once.

import type { Body, Instr, Load, Store, Value, Variable } from "../ir/nodes.js";
import { accessBytes } from "../ir/types.js";
import { accessedType, baseOf, bodiesOf, contains, hasEffect, isAccess, isCompound } from "../ir/walk.js";
import type { LaunchShape } from "../launch.js";
import { memoryOf } from "./layout.js";
import { linearForms } from "./linear.js";

/** More open runs, or more accesses in one, than this are not worth searching. */
const MOST_OPEN = 64;

export interface Piece {
  readonly instr: Load | Store;
  /** In bytes, from a point that all pieces of a run share. */
  readonly start: number;
  readonly end: number;
  /** Its index in its list. */
  readonly order: number;
}

/** Accesses of one kind and family, in one list, that nothing in between depends on. No two overlap. */
export interface Run {
  readonly op: "load" | "store";
  readonly family: string;
  readonly memory: Variable | number | undefined;
  readonly pieces: Piece[];
  /** For a run of loads: the stores that may happen after its start. */
  readonly changed: Piece[];
  /** Each load that only repeats a piece, with that piece's load. */
  readonly repeats: [Instr, Instr][];
}

/** The same for pointers that may overlap, and `undefined` for one that may point anywhere. */
export function memoryBehind(pointer: Value, launch: LaunchShape): Variable | number | undefined {
  const base = baseOf(pointer);
  return base.op === "address" ? memoryOf(base.variable, launch) : undefined;
}

const overlaps = (piece: Piece, others: readonly Piece[]): boolean =>
  others.some((other) => piece.start < other.end && other.start < piece.end);

/** Accesses may move past a branch or a loop that only computes. */
function endsRuns(instr: Instr): boolean {
  if (isAccess(instr)) return instr.args[0].type.space !== "private";
  return hasEffect(instr) && instr.op !== "set" && !isCompound(instr);
}

/** Whether `run` may go on past `next`, a run of one piece. A run of loads takes note of a store. */
function survives(run: Run, next: Run): boolean {
  if (run.pieces.length + run.changed.length >= MOST_OPEN) return false;
  const [piece] = next.pieces;
  const bothRead = run.op === "load" && next.op === "load";
  if (run.family !== next.family) {
    return bothRead || (run.memory !== undefined && next.memory !== undefined && run.memory !== next.memory);
  }
  if (run.op === "store") return !overlaps(piece, run.pieces);
  if (bothRead) return !overlaps(piece, run.changed);
  run.changed.push(piece);
  return true;
}

/** Each run's pieces are sorted by address. */
export function findRuns(whole: Body, launch: LaunchShape): Run[] {
  const formOf = linearForms();
  const all: Run[] = [];

  function runOf(instr: Load | Store, order: number): Run {
    const [pointer] = instr.args;
    const { family, constant } = formOf(pointer);
    const piece = { instr, order, start: constant, end: constant + accessBytes(accessedType(instr)) };
    return { op: instr.op, family, memory: memoryBehind(pointer, launch), pieces: [piece], changed: [], repeats: [] };
  }

  function extend(open: readonly Run[], next: Run): Run[] {
    const kept = open.slice(-MOST_OPEN).filter((run) => survives(run, next));
    const [piece] = next.pieces;
    if (accessedType(piece.instr).space) return kept;
    const run = kept.find(({ op, family }) => op === next.op && family === next.family);
    if (run) {
      const same = run.pieces.find(({ start, instr }) => start === piece.start && instr.type === piece.instr.type);
      if (same) run.repeats.push([piece.instr, same.instr]);
      else if (!overlaps(piece, run.pieces)) run.pieces.push(piece);
      return kept;
    }
    // The stores of an open run may yet move past this load.
    const waiting = kept.find(({ op, family }) => op === "store" && family === next.family);
    next.changed.push(...(waiting?.pieces ?? []));
    all.push(next);
    return [...kept, next];
  }

  function scan(body: Body): void {
    let open: Run[] = [];
    for (const [order, instr] of body.entries()) {
      if ((instr.op === "load" || instr.op === "store") && !instr.volatile) {
        if (instr.args[0].type.space !== "private") open = extend(open, runOf(instr, order));
        continue;
      }
      if (open.length && contains([instr], endsRuns)) open = [];
      for (const inner of bodiesOf(instr)) scan(inner);
    }
  }

  scan(whole);
  for (const { pieces } of all) pieces.sort((a, b) => a.start - b.start);
  return all;
}

/** Whether these pieces, in order, leave no gap. */
export const isUnbroken = (pieces: readonly Piece[]): boolean =>
  pieces.every((piece, index) => !index || piece.start === pieces[index - 1].end);
