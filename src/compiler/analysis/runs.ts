// Finds runs: loads, or stores, at constant distances from each other that could as well happen all at once.

import type { Body, Instr, Load, Store } from "../ir/nodes.js";
import { accessedType, bodiesOf, contains, isAccess, isCompound, isExit } from "../ir/walk.js";
import { type Aliasing, concernsMemory, type Footprint, mayShareMemory, synchronises } from "./aliasing.js";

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
  /** That of its first access. */
  readonly footprint: Footprint;
  readonly pieces: Piece[];
  /** For a run of loads: the stores that may happen after its start. */
  readonly changed: Piece[];
  /** Each load that only repeats a piece, with that piece's load. */
  readonly repeats: [Instr, Instr][];
}

const overlaps = (piece: Piece, others: readonly Piece[]): boolean =>
  others.some((other) => piece.start < other.end && other.start < piece.end);

const isPrivateAccess = (instr: Instr): boolean => isAccess(instr) && instr.args[0].type.space === "private";

/** Accesses may move past a branch or a loop that only computes. */
const endsRuns = (instr: Instr): boolean =>
  isAccess(instr) ? !isPrivateAccess(instr) : isExit(instr) || synchronises(instr);

const isSameFamily = (a: Run, b: Run): boolean => a.footprint.family === b.footprint.family;

/** Whether `run` may go on past `next`, a run of one piece. A run of loads takes note of a store. */
function survives(run: Run, next: Run): boolean {
  if (run.pieces.length + run.changed.length >= MOST_OPEN) return false;
  const [piece] = next.pieces;
  const bothRead = run.op === "load" && next.op === "load";
  if (!isSameFamily(run, next)) return bothRead || !mayShareMemory(run.footprint, next.footprint);
  if (run.op === "store") return !overlaps(piece, run.pieces);
  if (bothRead) return !overlaps(piece, run.changed);
  run.changed.push(piece);
  return true;
}

/** Each run's pieces are sorted by address. */
export function findRuns(whole: Body, aliasing: Aliasing): Run[] {
  const all: Run[] = [];

  function runOf(instr: Load | Store, order: number): Run {
    const footprint = aliasing.footprintOf(instr);
    const piece = { instr, order, start: footprint.start, end: footprint.end };
    return { op: instr.op, footprint, pieces: [piece], changed: [], repeats: [] };
  }

  function extend(open: readonly Run[], next: Run): Run[] {
    const kept = open.slice(-MOST_OPEN).filter((run) => survives(run, next));
    const [piece] = next.pieces;
    if (accessedType(piece.instr).space) return kept;
    const run = kept.find((each) => each.op === next.op && isSameFamily(each, next));
    if (run) {
      const same = run.pieces.find(({ start, instr }) => start === piece.start && instr.type === piece.instr.type);
      if (same) run.repeats.push([piece.instr, same.instr]);
      else if (!overlaps(piece, run.pieces)) run.pieces.push(piece);
      return kept;
    }
    // The stores of an open run may yet move past this load.
    const waiting = kept.find((each) => each.op === "store" && isSameFamily(each, next));
    next.changed.push(...(waiting?.pieces ?? []));
    all.push(next);
    return [...kept, next];
  }

  /** Private accesses form no runs, but a run through a generic pointer may reach the same variable. */
  function meetsPrivately({ pieces, footprint }: Run, instr: Instr): boolean {
    const meets = (inner: Instr): boolean =>
      isPrivateAccess(inner) && mayShareMemory(aliasing.footprintOf(inner), footprint);
    return pieces[0].instr.args[0].type.space === "generic" && contains([instr], meets);
  }

  function scan(body: Body): void {
    let open: Run[] = [];
    for (const [order, instr] of body.entries()) {
      if ((instr.op === "load" || instr.op === "store") && !instr.volatile && !isPrivateAccess(instr)) {
        open = extend(open, runOf(instr, order));
        continue;
      }
      if (!concernsMemory(instr) && !isCompound(instr) && !isExit(instr)) continue;
      if (open.length) open = contains([instr], endsRuns) ? [] : open.filter((run) => !meetsPrivately(run, instr));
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
