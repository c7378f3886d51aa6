// Makes a group store its work-items' structs together. Each work-item leaves its struct and the struct's place in
// group memory, and after a barrier neighbouring invocations store neighbouring parts. A store that fills whole cache
// lines is much cheaper than several that each touch a little of many.

import { Aliasing, mayShareMemory, synchronises } from "../../analysis/aliasing.js";
import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { costOfFunc } from "../../analysis/cost.js";
import { startAlignmentOf } from "../../analysis/layout.js";
import { findRuns, isUnbroken, type Run } from "../../analysis/runs.js";
import { bytesFromBase } from "../../ir/bits.js";
import { addressOf, type Builder, u32 } from "../../ir/builder.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { VisitorRewriter } from "../../ir/rewrite.js";
import { typeOf, U32, VOID } from "../../ir/types.js";
import { baseOf, contains, isAccess } from "../../ir/walk.js";
import { groupSizeOf, type LaunchShape } from "../../launch.js";
import type { Target } from "../../target.js";
import { isPastRange } from "../specialise/work-items.js";

const FEWEST_BYTES = 20;
const MOST_BYTES = 64;
/** A kernel that computes more than this does not wait for its stores. */
const MOST_COST = 600;
/** The place of a work-item that stores nothing. */
const NOWHERE = 0xffffffff;

interface Struct {
  readonly run: Run;
  readonly bytes: number;
  /** The bytes that one invocation stores at a time. */
  readonly unit: number;
}

/** Gives `undefined` for a kernel that would not gain. */
export function stageStores(func: Func, launch: LaunchShape, target: Target): Func | undefined {
  const struct = chooseStruct(func, launch);
  const items = groupSizeOf(launch);
  // Each array is rounded up to 16 bytes.
  if (!struct || items * (struct.bytes + 4) + 32 > target.capabilities.localMemoryBytes) return undefined;
  const { run, bytes, unit } = struct;
  const [first] = run.pieces;
  const structs = addressOf({ name: "staged", space: "local", size: items * bytes, align: 16 });
  const place = { name: "place", type: U32 };
  const done = { name: "work_item" };

  const b = new VisitorRewriter((inner, instr, [pointer, value]) => {
    if (instr.op === "return") {
      inner.break(done);
      return null;
    }
    const piece = run.pieces.find((each) => each.instr === instr);
    if (!piece) return undefined;
    const own = inner.offset(structs, inner.input("local_invocation_index"), bytes);
    inner.store(inner.offset(own, piece.start - first.start), value, 4);
    if (piece === first) inner.set(place, inner.binary("div", bytesFromBase(inner, pointer), unit));
    return null;
  });
  const body = b.collect(() => {
    b.set(place, u32(NOWHERE));
    const work = b.collect(() => {
      b.if(isPastRange(b, launch, 0), () => b.break(done));
      b.inline(func.body);
    });
    b.append({ op: "block", type: VOID, args: [], label: done, body: work });
    storeTogether(b, struct, structs, b.get(place), items);
  });
  return { ...func, body };
}

/** `place` is where this work-item's struct goes in its buffer, in units. */
function storeTogether(b: Builder, { run, bytes, unit }: Struct, structs: Value, place: Value, items: number): void {
  const buffer = baseOf(run.pieces[0].instr.args[0]);
  const places = addressOf({ name: "staged_places", space: "local", size: items * 4, align: 4 });
  const item = b.input("local_invocation_index");
  b.store(b.offset(places, item, 4), place, 4);
  b.append({ op: "barrier", type: VOID, args: [], global: true });
  const parts = bytes / unit;
  for (let round = 0; round < parts; round++) {
    const part = b.binary("add", item, round * items);
    const start = b.load(U32, b.offset(places, b.binary("div", part, parts), 4), 4);
    const words = b.load(typeOf("u32", unit / 4), b.offset(structs, part, unit), unit);
    const index = b.binary("add", start, b.binary("rem", part, parts));
    b.if(b.compare("ne", start, NOWHERE), () => b.store(b.offset(buffer, index, unit), words, unit));
  }
}

function chooseStruct(func: Func, launch: LaunchShape): Struct | undefined {
  // An atomic operation may be telling other work-items that the stores are done.
  const isObstacle = (instr: Instr): boolean => instr.op === "loop" || (synchronises(instr) && instr.op !== "texture");
  if (contains(func.body, isObstacle) || costOfFunc(func) > MOST_COST) return undefined;
  const aliasing = new Aliasing(func, launch);
  for (const run of findRuns(func.body, aliasing)) {
    const { pieces } = run;
    const [first] = pieces;
    const bytes = pieces[pieces.length - 1].end - first.start;
    const base = baseOf(first.instr.args[0]);
    const isInBuffer = run.op === "store" && base.op === "address" && base.type.space === "global";
    const isWords = isUnbroken(pieces) && pieces.every(({ start, end }) => (end - start) % 4 === 0);
    if (!isInBuffer || !isWords || bytes < FEWEST_BYTES || bytes > MOST_BYTES || !comesLast(run, func, aliasing))
      continue;
    const congruenceOf = analyseCongruences(func.body, (variable) => startAlignmentOf(variable, launch));
    const unit = Math.min(alignmentOf(congruenceOf(first.instr.args[0])), bytes & -bytes);
    if (unit >= 4) return { run, bytes, unit };
  }
  return undefined;
}

/** Whether nothing else touches the run's memory once it has begun, so that it can wait until the end. */
function comesLast({ pieces, footprint }: Run, func: Func, aliasing: Aliasing): boolean {
  let hasBegun = false;
  return !contains(func.body, (instr) => {
    const isPiece = pieces.some((piece) => piece.instr === instr);
    hasBegun ||= isPiece;
    return hasBegun && !isPiece && isAccess(instr) && mayShareMemory(aliasing.footprintOf(instr), footprint);
  });
}
