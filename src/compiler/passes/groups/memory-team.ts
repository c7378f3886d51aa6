// A team whose lanes exchange values through group memory. Each exchange has two barriers, and where only some lanes
// reach one, `legalise/predicate.ts` walks the others past it, which runs the group in lockstep as a subgroup would.

import { type Mask, sliceLanes, WORD_LANES, wordsFor } from "../../builtins/lane-masks.js";
import { fromWords, toWords } from "../../ir/bits.js";
import { addressOf, type Builder, FALSE, NO_ARGS, TRUE, u32 } from "../../ir/builder.js";
import { combine } from "../../ir/combine.js";
import type { Combiner, Value } from "../../ir/nodes.js";
import { U32, VOID } from "../../ir/types.js";
import { constantOf } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { type Gathered, identityOf, type Team } from "./team.js";

const localWords = (name: string, count: number): Value =>
  addressOf({ name, space: "local", size: 4 * count, align: 4 });

/** Slots in group memory, each for one value, with a bit that says whether it is filled. */
export class Board {
  /** One array for each word of a value, so that only 64-bit values need a second. */
  private readonly arrays = new Map<number, Value>();
  /** Starts as zero, like all of WGSL's group memory, and every exchange leaves it so. */
  private readonly filled: Value;

  /** `own` is this work-item's slot. */
  constructor(
    private readonly b: Builder,
    private readonly name: string,
    private readonly slots: number,
    private readonly own: Value,
  ) {
    this.filled = localWords(`${name}_filled`, wordsFor(slots));
  }

  /** The `x` of the work-item that has that slot. */
  shuffle(x: Value, slot: Value): Value {
    this.post(x);
    return this.whileSteady(() => this.valueIn(slot, x));
  }

  ballot(condition: Value, start: Value, count: number): Mask {
    return this.whileMarked(condition, () => sliceLanes(this.b, (word) => this.filledWord(word), start, count));
  }

  /** Combines `count` slots from `start` on. Those work-items that `post` fill theirs with `x`. */
  gather(combiner: Combiner, x: Value, start: Value, count: Value, posts: Value = TRUE): Gathered {
    const { b } = this;
    b.if(posts, () => this.post(x));
    const identity = identityOf(b, combiner, x.type);
    const [total, before] = [b.local("total", identity), b.local("before", identity)];
    const follows = b.local("follows", FALSE);
    const takeSlot = (slot: Value, word: Value): void => {
      const isFilled = b.compare("ne", b.binary("and", b.binary("shr", word, slot), 1), 0);
      const soFar = b.get(total);
      b.set(before, b.select(b.compare("eq", slot, this.own), soFar, b.get(before)));
      b.set(follows, b.binary("or", b.get(follows), b.binary("and", isFilled, b.compare("lt", slot, this.own))));
      b.set(total, b.select(isFilled, combine(b, combiner, soFar, this.valueIn(slot, x)), soFar));
    };
    const wordOf = (slot: Value): Value => this.filledWord(b.binary("div", slot, WORD_LANES));
    this.whileMarked(posts, () => {
      const onlyWord = Number(constantOf(count)) <= WORD_LANES ? wordOf(start) : undefined;
      b.repeat(count, (index) => {
        const slot = b.binary("add", start, index);
        takeSlot(slot, onlyWord ?? wordOf(slot));
      });
    });
    const exclusive = b.get(before);
    const inclusive = combine(b, combiner, exclusive, x);
    return { reduce: b.get(total), exclusive, inclusive, isFirst: b.not(b.get(follows)) };
  }

  private placeOf(slot: Value, word: number): Value {
    const array = entry(this.arrays, word, () => localWords(`${this.name}_values`, this.slots));
    return this.b.offset(array, slot, 4);
  }

  private post(x: Value): void {
    const { b } = this;
    for (const [index, word] of toWords(b, x).entries()) b.store(this.placeOf(this.own, index), word, 4);
  }

  private valueIn(slot: Value, like: Value): Value {
    const { b } = this;
    const words = toWords(b, like).map((_, index) => b.load(U32, this.placeOf(slot, index), 4));
    return fromWords(b, words, like.type);
  }

  private filledWord(index: Value): Value {
    return this.b.load(U32, this.b.offset(this.filled, index, 4), 4);
  }

  /** Emits `read` after every slot has been written, and before any is written again. */
  private whileSteady<Result>(read: () => Result): Result {
    const wait = (): Value => this.b.emit({ op: "barrier", type: VOID, args: NO_ARGS, global: false });
    wait();
    const result = read();
    wait();
    return result;
  }

  /** The same, with this work-item's slot marked as filled if `condition` holds. */
  private whileMarked<Result>(condition: Value, read: () => Result): Result {
    const { b } = this;
    const word = b.offset(this.filled, b.binary("div", this.own, WORD_LANES), 4);
    const toggle = (): void => b.if(condition, () => b.atomic("xor", word, [b.binary("shl", u32(1), this.own)]));
    toggle();
    const result = this.whileSteady(read);
    toggle();
    return result;
  }
}

/** Its lanes are neighbours in the order of local ids. */
export class MemoryTeam implements Team {
  readonly size: Value;
  readonly id: Value;
  readonly lane: Value;
  private readonly item: Value;
  private readonly board: Board;

  constructor(
    private readonly b: Builder,
    name: string,
    items: number,
    readonly leastSize: number,
  ) {
    this.item = b.input("local_invocation_index");
    this.size = u32(leastSize);
    this.id = b.binary("div", this.item, leastSize);
    this.lane = b.binary("rem", this.item, leastSize);
    this.board = new Board(b, name, leastSize * Math.ceil(items / leastSize), this.item);
  }

  shuffle(x: Value, lane: Value): Value {
    const { b, leastSize } = this;
    return this.board.shuffle(x, b.binary("or", this.startOf(this.size), b.binary("rem", lane, leastSize)));
  }

  /** The `x` of any work-item in the group, by its linear local id. */
  fromItem(x: Value, item: Value): Value {
    return this.board.shuffle(x, item);
  }

  ballot(condition: Value): Mask {
    return this.board.ballot(condition, this.startOf(this.size), this.leastSize);
  }

  gather(combiner: Combiner, x: Value, cluster: Value = this.size): Gathered {
    const span = this.b.intrinsic("min", [cluster, this.size]);
    return this.board.gather(combiner, x, this.startOf(span), span);
  }

  private startOf(count: Value): Value {
    return this.b.binary("and", this.item, this.b.unary("neg", count));
  }
}
