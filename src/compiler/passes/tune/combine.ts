// Joins neighbouring loads, or neighbouring stores, into one aligned access of up to 16 bytes.
// Four byte stores then need no atomics, and four floats move as a vector.

import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { memoryOf, startAlignmentOf } from "../../analysis/layout.js";
import { linearForms } from "../../analysis/linear.js";
import type { Builder } from "../../ir/builder.js";
import type { Body, Func, Instr, Load, Store, Value, Variable } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, integerKind, laneBytes, laneOf, type Type, typeOf } from "../../ir/types.js";
import { accessedType, baseOf, bodiesOf, hasEffect, isAccess } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";

/** More open runs, or more accesses in one, than this are not worth searching. */
const MOST_OPEN = 64;

interface Piece {
  readonly instr: Load | Store;
  readonly start: number;
  readonly end: number;
  readonly order: number;
}

/** Accesses of one kind and family that nothing in between depends on. */
interface Run {
  readonly op: "load" | "store";
  readonly family: string;
  readonly memory: Variable | number | undefined;
  readonly pieces: Piece[];
  /** Bytes that stores have changed since a run of loads began. */
  readonly changed: Piece[];
}

interface Chunk {
  readonly pieces: readonly Piece[];
  /** The first load or the last store, where the joint access happens. */
  readonly anchor: Piece;
  readonly type: Type;
  readonly values: Map<Instr, Value>;
}

const overlap = (a: Piece, b: Piece): boolean => a.start < b.end && b.start < a.end;

export function combineAccesses(func: Func, launch: LaunchShape): Func {
  const runs = findRuns(func.body, launch).filter(({ pieces }) => pieces.length > 1);
  if (!runs.length) return func;
  const congruenceOf = analyseCongruences(func.body, (variable) => startAlignmentOf(variable, launch));
  const chunks = new Map<Instr, Chunk>();
  for (const { pieces } of runs) {
    pieces.sort((a, b) => a.start - b.start);
    for (let at = 0; at < pieces.length; ) {
      const chunk = largestChunk(pieces.slice(at), alignmentOf(congruenceOf(pieces[at].instr.args[0])));
      for (const { instr } of chunk?.pieces ?? []) chunks.set(instr, chunk as Chunk);
      at += chunk?.pieces.length ?? 1;
    }
  }
  return chunks.size ? rewrite(func, (b, instr, args) => emitPiece(b, chunks.get(instr), instr, args)) : func;
}

function findRuns(whole: Body, launch: LaunchShape): Run[] {
  const formOf = linearForms();
  const all: Run[] = [];
  (function scan(body: Body): void {
    let open: Run[] = [];
    for (const [order, instr] of body.entries()) {
      if (!isAccess(instr) || instr.op === "atomic" || instr.volatile) {
        if ((hasEffect(instr) && instr.op !== "set") || isAccess(instr)) open = [];
        for (const inner of bodiesOf(instr)) scan(inner);
        continue;
      }
      const [pointer] = instr.args;
      if (pointer.type.space === "private") continue;
      const base = baseOf(pointer);
      const memory = base.op === "address" ? memoryOf(base.variable, launch) : undefined;
      const { family, constant } = formOf(pointer);
      const piece = { instr, order, start: constant, end: constant + accessBytes(accessedType(instr)) };
      const hits = (pieces: readonly Piece[]): boolean => pieces.some((other) => overlap(piece, other));
      open = open.slice(-MOST_OPEN).filter((run) => {
        if (run.pieces.length + run.changed.length >= MOST_OPEN) return false;
        const bothRead = run.op === "load" && instr.op === "load";
        if (run.family !== family)
          return bothRead || (memory !== undefined && run.memory !== undefined && memory !== run.memory);
        if (run.op === "store") return !hits(run.pieces);
        if (!bothRead) run.changed.push(piece);
        return !bothRead || !hits(run.changed);
      });
      if (accessedType(instr).space) continue;
      const run = open.find((each) => each.op === instr.op && each.family === family);
      if (run && !hits(run.pieces)) run.pieces.push(piece);
      if (run) continue;
      open.push({ op: instr.op, family, memory, pieces: [piece], changed: [] });
      all.push(open.at(-1) as Run);
    }
  })(whole);
  return all;
}

function largestChunk(sorted: readonly Piece[], alignment: number): Chunk | undefined {
  const [{ start, instr }] = sorted;
  for (let bytes = alignment; bytes > 1; bytes /= 2) {
    const pieces = sorted.filter((piece) => piece.end <= start + bytes);
    const covered = pieces.reduce((sum, piece) => sum + piece.end - piece.start, 0);
    if (pieces.length < 2 || covered !== bytes) continue;
    const lanes = pieces.map((piece) => laneOf(accessedType(piece.instr)));
    const unit = Math.min(...lanes.map(laneBytes));
    const kind = lanes.every((lane) => lane === lanes[0]) ? lanes[0].kind : integerKind(unit, false);
    const anchor = pieces.reduce((a, b) => (a.order < b.order === (instr.op === "load") ? a : b));
    return { pieces, anchor, type: typeOf(kind, bytes / unit), values: new Map() };
  }
  return undefined;
}

function emitPiece(
  b: Builder,
  chunk: Chunk | undefined,
  instr: Instr,
  args: readonly Value[],
): Value | null | undefined {
  if (!chunk) return undefined;
  const { pieces, anchor, type, values } = chunk;
  const unitsIn = (lane: Type): number => laneBytes(lane) / laneBytes(type);
  if (instr.op === "store") values.set(instr, args[1]);
  if (instr === anchor.instr) {
    const pointer = b.offset(args[0], pieces[0].start - anchor.start);
    if (instr.op === "store") {
      const lanes = pieces.flatMap((piece) => b.lanes(values.get(piece.instr) as Value));
      const units = lanes.flatMap((lane) => b.lanes(b.bitcast(lane, typeOf(type.kind, unitsIn(lane.type)))));
      b.store(pointer, b.construct(units), accessBytes(type), instr.at);
    } else {
      const units = b.lanes(b.load(type, pointer, accessBytes(type), instr.at));
      for (const { instr: load } of pieces) {
        const nextLane = (): Value => b.bitcast(b.construct(units.splice(0, unitsIn(load.type))), laneOf(load.type));
        values.set(load, b.construct(Array.from({ length: load.type.lanes }, nextLane)));
      }
    }
  }
  return instr.op === "load" ? values.get(instr) : null;
}
