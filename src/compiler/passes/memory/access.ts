// Performs one load, store or atomic operation of any type on the WGSL array that was chosen for it.

import { alignmentOf, type Congruence } from "../../analysis/congruence.js";
import { read, update, write } from "../../ir/arrays.js";
import { fromWords, toWords } from "../../ir/bits.js";
import { type Builder, u32 } from "../../ir/builder.js";
import { applyAtomic } from "../../ir/combine.js";
import type { AtomicOp, Storage, Value } from "../../ir/nodes.js";
import { accessBytes, I32, laneOf, type Type, U32 } from "../../ir/types.js";
import { entry } from "../../maps.js";
import { codePart } from "../../parts/loaded.js";
import { inBytes, inUnits, type Offset, plus, plusBytes } from "./offsets.js";
import { lowBytes, storePart, type WordPart } from "./part-words.js";
import { FEWEST_STRADDLING_BYTES, storeStraddling } from "./straddling.js";

export interface Place {
  readonly storage: Storage;
  readonly offset: Offset;
  readonly known: Congruence;
  /** Whether a narrow store may join those of its neighbours in the subgroup. */
  readonly together?: boolean;
}

const bitInWord = (b: Builder, offset: Offset): Value => b.binary("shl", b.binary("and", inBytes(b, offset), 3), 3);
const partAt = (b: Builder, offset: Offset, value: Value, bytes: number): WordPart => ({
  index: inUnits(b, offset, 4),
  shift: bitInWord(b, offset),
  bytes,
  value,
});

export function loadFrom(b: Builder, { storage, offset, known }: Place, type: Type): Value {
  const bytes = accessBytes(type);
  const count = Math.ceil(bytes / 4);
  const words: Value[] = [];
  let shift: Value;
  if (known.modulus >= 4) {
    const { lanes } = storage.element;
    const skipped = known.remainder % (4 * lanes);
    const first = inUnits(b, plusBytes(offset, -skipped), 4 * lanes);
    const elements = new Map<number, Value>();
    for (let word = skipped >> 2; 4 * word < skipped + bytes; word++) {
      const at = Math.floor(word / lanes);
      const element = entry(elements, at, () => read(b, storage, b.binary("add", first, at)));
      words.push(b.bitcast(b.extract(element, word % lanes), U32));
    }
    shift = u32(8 * (skipped % 4));
  } else {
    // Signed, so that a load that starts before the array still gets the bytes that are inside it.
    const first = count > 1 ? b.binary("shr", b.convert(inBytes(b, offset), I32), 2) : inUnits(b, offset, 4);
    for (let word = 0; word < count; word++) words.push(b.bitcast(read(b, storage, b.binary("add", first, word)), U32));
    if (bytes > alignmentOf(known))
      words.push(b.bitcast(read(b, storage, inUnits(b, plusBytes(offset, bytes - 1), 4)), U32));
    shift = bitInWord(b, offset);
  }
  const aligned = words.slice(0, count).map((word, index) => {
    const low = b.binary("shr", word, shift);
    const next = words[index + 1];
    return next && !(shift.op === "const" && shift.value === 0)
      ? b.binary("or", low, b.binary("shl", b.binary("shl", next, 1), b.binary("xor", shift, 31)))
      : low;
  });
  return fromWords(b, aligned, type);
}

/** `promised` is the alignment that the source claims. Where that is not proved, it is tested as the kernel runs. */
export function storeTo(b: Builder, place: Place, value: Value, promised: number): void {
  const { modulus, remainder } = place.known;
  const likely = Math.min(promised, 4);
  if (modulus >= likely || remainder) {
    storeAsKnown(b, place, value);
    return;
  }
  b.if(
    b.compare("eq", b.binary("and", inBytes(b, place.offset), likely - 1), 0),
    () => storeAsKnown(b, { ...place, known: { modulus: likely, remainder: 0 } }, value),
    () => storeByteByByte(b, place, value),
  );
}

/** In a loop, to keep this rare path short. */
function storeByteByByte(b: Builder, { storage, offset }: Place, value: Value): void {
  const words = toWords(b, value);
  const storeByte = (byte: Value): void => {
    const word = words.reduce((chosen, each, index) => b.select(b.compare("ge", byte, 4 * index), each, chosen));
    const bits = b.binary("and", b.binary("shr", word, b.binary("shl", byte, 3)), 0xff);
    const at = plus(offset, byte);
    storePart(b, storage, partAt(b, at, bits, 1));
  };
  b.repeat(accessBytes(value.type), storeByte, 1);
}

function storeAsKnown(b: Builder, { storage, offset, known, together }: Place, value: Value): void {
  const bytes = accessBytes(value.type);
  const words = toWords(b, value);
  /** `count` bytes of the value from `start` on, in the low end of a word. */
  function slice(start: number, count: number): Value {
    const skipped = start % 4;
    let bits = b.binary("shr", words[start >> 2], 8 * skipped);
    if (skipped + count > 4) bits = b.binary("or", bits, b.binary("shl", words[(start >> 2) + 1], 32 - 8 * skipped));
    return start + count < bytes ? b.binary("and", bits, lowBytes(count)) : bits;
  }

  if (known.modulus < 4) {
    if (storage.atomic && bytes >= FEWEST_STRADDLING_BYTES) {
      storeStraddling(b, storage, inBytes(b, offset), value, together && storage.kind === "buffer");
      return;
    }
    const piece = alignmentOf(known);
    const store =
      together && storage.kind === "buffer" && bytes === piece ? codePart("hot").storePartTogether : storePart;
    for (let start = 0; start < bytes; start += piece) {
      const at = plusBytes(offset, start);
      const count = Math.min(piece, bytes - start);
      store(b, storage, partAt(b, at, slice(start, count), count));
    }
    return;
  }
  const { lanes } = storage.element;
  const skipped = known.remainder % 4;
  const first = inUnits(b, plusBytes(offset, -skipped), 4 * lanes);
  for (let start = 0, at = 0; start < bytes; at++) {
    const index = b.binary("add", first, at);
    const within = at ? 0 : skipped;
    const count = Math.min(4 * lanes - within, bytes - start);
    if (count < 4) storePart(b, storage, { index, shift: u32(8 * within), bytes: count, value: slice(start, count) });
    else {
      const parts = Array.from({ length: lanes }, (_, lane) =>
        b.bitcast(slice(start + 4 * lane, 4), laneOf(storage.element)),
      );
      write(b, storage, index, b.construct(parts));
    }
    start += count;
  }
}

export function atomicOn(b: Builder, { storage, offset }: Place, fn: AtomicOp, operands: readonly Value[]): Value {
  const [operand] = operands;
  const { type } = operand;
  const index = inUnits(b, offset, 4);
  // A pointer may also lead to a table, which nothing changes, or to private memory, which no other work-item sees.
  if (!storage.atomic) {
    const held = b.bitcast(read(b, storage, index), type);
    if (storage.writable) write(b, storage, index, applyAtomic(b, fn, held, operands));
    return held;
  }
  if (type === storage.element || (fn !== "min" && fn !== "max"))
    return b.bitcast(update(b, storage, fn, index, ...operands), type);
  // The array's words have the other sign, so WGSL's own minimum would be wrong.
  const old = b.local("old", b.bitcast(read(b, storage, index), type));
  b.loop((done) => {
    const expected = b.get(old);
    const found = b.bitcast(
      update(b, storage, "compareExchange", index, expected, b.intrinsic(fn, [expected, operand])),
      type,
    );
    b.if(b.compare("eq", found, expected), () => b.break(done));
    b.set(old, found);
  });
  return b.get(old);
}
