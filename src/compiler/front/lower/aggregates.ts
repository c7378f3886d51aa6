// Copies and clears structs, unions and arrays. The IR has no aggregates, so they move one leaf at a time.

import type { Position } from "../../errors.js";
import type { Builder } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { accessBytes, integerKind, type Type, typeOf } from "../../ir/types.js";
import { entry } from "../../maps.js";
import { alignAt, alignOf, type CType, irType, isAggregate, type RecordType, sizeOf } from "../types.js";

export interface Memory {
  readonly kind: "memory";
  readonly pointer: Value;
  readonly align: number;
  readonly volatile?: boolean;
  readonly at?: Position;
}

interface Leaf {
  readonly offset: number;
  readonly type: Type;
}

/** `count` repeats of one type, moved by a loop. */
interface Run {
  readonly offset: number;
  readonly count: number;
  readonly stride: number;
  readonly pieces: readonly Piece[];
}

type Piece = Leaf | Run;

/** An array with more leaves than this is moved by a loop. */
const MAX_UNROLLED = 64;
/** A struct with more pieces than this is moved as plain words, which bounds the code for any type. */
const MAX_PIECES = 1024;

/** A `bool` lies in memory as a byte. */
export const storedType = (type: CType): Type => (irType(type).kind === "bool" ? typeOf("u8") : irType(type));

export function part(builder: Builder, whole: Memory, offset: number): Memory {
  return offset
    ? { ...whole, pointer: builder.offset(whole.pointer, offset), align: alignAt(whole.align, offset) }
    : whole;
}

const weight = (pieces: readonly Piece[]): number =>
  pieces.reduce((sum, piece) => sum + ("count" in piece ? weight(piece.pieces) : 1), 0);

const shifted = (pieces: readonly Piece[], by: number): Piece[] =>
  pieces.map((piece) => ({ ...piece, offset: piece.offset + by }));

function repeated(pieces: readonly Piece[], count: number, stride: number): Piece[] {
  if (!pieces.length) return [];
  if (count * weight(pieces) > MAX_UNROLLED && count > 1) return [{ offset: 0, count, stride, pieces }];
  return Array.from({ length: count }, (_, i) => shifted(pieces, i * stride)).flat();
}

/** Bytes with no type, in the widest units that their alignment allows. */
function filler(start: number, end: number, align: number): Piece[] {
  const pieces: Piece[] = [];
  const widest = Math.min(align, 4);
  for (let offset = start; offset < end; ) {
    let bytes = alignAt(widest, offset);
    while (offset + bytes > end) bytes /= 2;
    const count = bytes === widest ? Math.floor((end - offset) / bytes) : 1;
    pieces.push(...shifted(repeated([{ offset: 0, type: typeOf(integerKind(bytes, false)) }], count, bytes), offset));
    offset += count * bytes;
  }
  return pieces;
}

const holdsPointer = (piece: Piece): boolean =>
  "count" in piece ? piece.pieces.some(holdsPointer) : piece.type.kind === "pointer";

const endOf = (piece: Piece): number =>
  piece.offset + ("count" in piece ? piece.count * piece.stride : accessBytes(piece.type));

const recordPieces = new WeakMap<RecordType, readonly Piece[]>();

/** Covers every byte of a type, padding too: a program may keep data there through a union or a cast. */
function piecesOf(type: CType): readonly Piece[] {
  if (!isAggregate(type)) {
    const leaf = storedType(type);
    if (leaf.kind === "pointer") return [{ offset: 0, type: leaf }, ...filler(4, sizeOf(type), 4)];
    return [{ offset: 0, type: leaf.lanes === 3 ? typeOf(leaf.kind, 4) : leaf }];
  }
  if (type.kind === "array") return repeated(piecesOf(type.element), type.length ?? 0, sizeOf(type.element));
  return entry(recordPieces, type, () => piecesOfRecord(type));
}

function piecesOfRecord(type: RecordType): Piece[] {
  let typed = (type.members ?? []).flatMap((member) => shifted(piecesOf(member.type), member.offset));
  // Pointer analysis must see a pointer move as a pointer.
  if (type.kind === "union" || weight(typed) > MAX_PIECES) {
    typed = typed.filter(holdsPointer).sort((a, b) => a.offset - b.offset);
    if (weight(typed) > MAX_PIECES) typed = [];
  }
  const pieces: Piece[] = [];
  let end = 0;
  for (const piece of typed) {
    if (piece.offset < end) continue;
    pieces.push(...filler(end, piece.offset, alignOf(type)), piece);
    end = endOf(piece);
  }
  pieces.push(...filler(end, type.size, alignOf(type)));
  return pieces;
}

/** With no source, stores zeros. All loads come before the stores, so that they can be merged. */
function move(builder: Builder, pieces: readonly Piece[], target: Memory, source?: Memory): void {
  const leaves = pieces.filter((piece) => "type" in piece);
  const values = leaves.map(({ offset, type }) => {
    if (!source) return builder.constant(type, 0);
    const { pointer, align, at, volatile } = part(builder, source, offset);
    return builder.load(type, pointer, align, at, volatile);
  });
  for (const [i, { offset }] of leaves.entries()) {
    const { pointer, align, at, volatile } = part(builder, target, offset);
    builder.store(pointer, values[i], align, at, volatile);
  }
  for (const run of pieces.filter((piece) => "count" in piece)) {
    builder.repeat(run.count, (index) => {
      const element = (whole: Memory): Memory => {
        const { pointer, align } = part(builder, whole, run.offset);
        return { ...whole, pointer: builder.offset(pointer, index, run.stride), align: alignAt(align, run.stride) };
      };
      move(builder, run.pieces, element(target), source && element(source));
    });
  }
}

export const copy = (builder: Builder, type: CType, target: Memory, source: Memory): void =>
  move(builder, piecesOf(type), target, source);

export const clear = (builder: Builder, type: CType, target: Memory): void => move(builder, piecesOf(type), target);
