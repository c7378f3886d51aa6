// Joins neighbouring loads, or neighbouring stores, into one access of up to 16 bytes.
// Four byte stores then need no atomics, and four floats move as a vector. A repeated load is dropped.

import { Aliasing } from "../../analysis/aliasing.js";
import { alignmentOf, analyseCongruences, type Congruence } from "../../analysis/congruence.js";
import { startAlignmentOf } from "../../analysis/layout.js";
import { findRuns, isUnbroken, type Piece } from "../../analysis/runs.js";
import type { Builder } from "../../ir/builder.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { integerKind, laneBytes, laneOf, type Type, typeOf } from "../../ir/types.js";
import { accessedType, isNarrow } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { FEWEST_STRADDLING_BYTES } from "../memory/straddling.js";

const CHUNK_BYTES = [16, 8, 6, 4, 3, 2];
/** Narrow loads share their words and one shift, so this many are cheaper together even if they are not aligned. */
const FEWEST_UNALIGNED = 4;

interface Chunk {
  readonly pieces: readonly Piece[];
  /** The first load or the last store, where the joint access happens. */
  readonly anchor: Piece;
  readonly type: Type;
  readonly align: number;
  readonly values: Map<Instr, Value>;
}

export function combineAccesses(func: Func, launch: LaunchShape): Func {
  const runs = findRuns(func.body, new Aliasing(func, launch)).filter(
    ({ pieces, repeats }) => pieces.length + repeats.length > 1,
  );
  if (!runs.length) return func;
  const congruenceOf = analyseCongruences(func.body, (variable) => startAlignmentOf(variable, launch));
  const chunks = new Map<Instr, Chunk>();
  for (const { pieces } of runs) {
    for (let at = 0; at < pieces.length; ) {
      const chunk = largestChunk(pieces.slice(at), congruenceOf(pieces[at].instr.args[0]));
      for (const { instr } of chunk?.pieces ?? []) chunks.set(instr, chunk as Chunk);
      at += chunk?.pieces.length ?? 1;
    }
  }
  const repeats = new Map(runs.flatMap((run) => run.repeats));
  if (!chunks.size && !repeats.size) return func;
  return rewrite(func, (b, instr, args) => {
    const original = repeats.get(instr);
    if (original) return b.valueFor(original);
    const chunk = chunks.get(instr);
    if (!chunk) return undefined;
    return instr.op === "load" ? loadPiece(b, chunk, instr, args[0]) : storePiece(b, chunk, instr, args);
  });
}

function largestChunk(sorted: readonly Piece[], known: Congruence): Chunk | undefined {
  const [{ start, instr }] = sorted;
  const alignment = alignmentOf(known);
  // Where the place in the word is known, single loads share their words anyway.
  const mayStraddle = isNarrow(instr) && known.modulus < 4;
  const fewest = instr.op === "load" ? FEWEST_UNALIGNED : FEWEST_STRADDLING_BYTES;
  for (const bytes of CHUNK_BYTES) {
    const pieces = sorted.filter((piece) => piece.end <= start + bytes);
    const isAligned = alignment % bytes === 0;
    const isWorthIt = isAligned ? pieces.length > 1 : mayStraddle && pieces.length >= fewest;
    if (!isWorthIt || pieces.at(-1)?.end !== start + bytes || !isUnbroken(pieces)) continue;
    const lanes = pieces.map((piece) => laneOf(accessedType(piece.instr)));
    const unit = Math.min(...lanes.map(laneBytes));
    const kind = lanes.every((lane) => lane === lanes[0]) ? lanes[0].kind : integerKind(unit, false);
    // No vector has six lanes.
    if (bytes / unit === 6) continue;
    const inOrder = pieces.toSorted((a, b) => a.order - b.order);
    const anchor = inOrder.at(instr.op === "load" ? 0 : -1) as Piece;
    return { pieces, anchor, type: typeOf(kind, bytes / unit), align: Math.min(bytes, alignment), values: new Map() };
  }
  return undefined;
}

const startOf = (b: Builder, { pieces, anchor }: Chunk, anchorPointer: Value): Value =>
  b.offset(anchorPointer, pieces[0].start - anchor.start);

function loadPiece(b: Builder, chunk: Chunk, instr: Instr, pointer: Value): Value | undefined {
  const { pieces, anchor, type, align, values } = chunk;
  if (instr === anchor.instr) {
    const units = b.lanes(b.load(type, startOf(b, chunk, pointer), align, anchor.instr.at));
    for (const { instr: load } of pieces) {
      const count = laneBytes(load.type) / laneBytes(type);
      const nextLane = (): Value => b.bitcast(b.construct(units.splice(0, count)), laneOf(load.type));
      values.set(load, b.construct(Array.from({ length: load.type.lanes }, nextLane)));
    }
  }
  return values.get(instr);
}

function storePiece(b: Builder, chunk: Chunk, instr: Instr, [pointer, value]: readonly Value[]): null {
  const { pieces, anchor, type, align, values } = chunk;
  values.set(instr, value);
  if (instr !== anchor.instr) return null;
  const unitsOf = (lane: Value): Value[] =>
    b.lanes(b.bitcast(lane, typeOf(type.kind, laneBytes(lane.type) / laneBytes(type))));
  const units = pieces.flatMap((piece) => b.lanes(values.get(piece.instr) as Value)).flatMap(unitsOf);
  b.store(startOf(b, chunk, pointer), b.construct(units), align, anchor.instr.at);
  return null;
}
