// A cell is a value in memory that can be read, and then replaced only if nobody has changed it meanwhile.

import type { Position } from "../../errors.js";
import { update } from "../../ir/arrays.js";
import { addressOf, type Builder, u32 } from "../../ir/builder.js";
import type { AtomicOp, Storage, Value, Variable } from "../../ir/nodes.js";
import { U32 } from "../../ir/types.js";
import { LOCK_WORDS } from "../../launch.js";
import { after } from "./dependencies.js";

export interface Cell {
  /** How many `read` gives. */
  readonly words: number;
  /** The value's words, and then any that `commit` needs. They are not read before `earlier` is known. */
  read(earlier: Value): Value[];
  /** Stores `words` if the cell is still as `seen`, and then calls `succeed` with a word that is not zero. */
  commit(seen: readonly Value[], words: readonly Value[], succeed: (proof: Value) => void): void;
}

export function wordCell(b: Builder, pointer: Value, at: Position | undefined): Cell {
  return {
    words: 1,
    read: (earlier) => [b.atomic("or", pointer, [after(b, earlier)], at)],
    commit([seen], [word], succeed) {
      b.if(b.compare("eq", b.atomic("compareExchange", pointer, [seen, word], at), seen), () => succeed(u32(1)));
    },
  };
}

const DEVICE_LOCKS: Storage = { name: "locks", kind: "locks", element: U32, length: 0, atomic: true, writable: true };
const GROUP_LOCKS: Variable = { name: "group_locks", space: "local", size: 256, align: 4 };

type Lock = (fn: AtomicOp, ...operands: Value[]) => Value;

/** Many addresses share each lock. Neighbours never do, and seldom do those a power of two apart. */
function lockFor(b: Builder, address: Value, inGroup: boolean): Lock {
  const count = inGroup ? GROUP_LOCKS.size / 4 : LOCK_WORDS;
  const element = b.binary("shr", address, 3);
  const index = b.binary("rem", b.binary("xor", element, b.binary("div", element, count)), count);
  if (!inGroup) return (fn, ...operands) => update(b, DEVICE_LOCKS, fn, index, ...operands);
  return (fn, ...operands) => b.atomic(fn, b.offset(addressOf(GROUP_LOCKS), index, 4), operands);
}

/**
 * Two words under a sequence lock: a count that is odd while they are being written. An update that changes nothing,
 * such as a load or a failed comparison, only checks the count. Nobody waits while holding the lock.
 */
export function lockedCell(b: Builder, pointer: Value, inGroup: boolean, at: Position | undefined): Cell {
  const lock = lockFor(b, b.bitcast(pointer, U32), inGroup);
  const halves = [pointer, b.offset(pointer, 4)];
  return {
    words: 3,
    read(earlier) {
      const count = lock("or", after(b, earlier));
      // An odd count is remembered as the even one before it, which has gone for good, so the commit fails.
      return [...halves.map((half) => b.atomic("or", half, [after(b, count)], at)), b.binary("and", count, -2)];
    },
    commit([low, high, count], words, succeed) {
      const changes = b.any([b.compare("ne", low, words[0]), b.compare("ne", high, words[1])]);
      const claim = b.binary("or", b.convert(changes, U32), after(b, b.binary("or", low, high)));
      const found = lock("compareExchange", count, b.binary("or", count, claim));
      const write = (): void => {
        const [oldLow, oldHigh] = halves.map((half, index) => b.atomic("exchange", half, [words[index]], at));
        succeed(lock("add", b.binary("or", after(b, b.binary("or", oldLow, oldHigh)), 1)));
      };
      b.if(b.compare("eq", found, count), () => b.if(changes, write, () => succeed(u32(1))));
    },
  };
}
