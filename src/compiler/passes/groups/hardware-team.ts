// A team that is one of the hardware's subgroups, or an equal part of one.

import { hasAny, lowestLane, type Mask, sliceLanes, WORD_LANES, wordsFor } from "../../builtins/lane-masks.js";
import { promotedOf } from "../../builtins/site.js";
import { fromWords, toWords } from "../../ir/bits.js";
import { type Builder, TRUE, u32 } from "../../ir/builder.js";
import { combine } from "../../ir/combine.js";
import type { Combiner, Value } from "../../ir/nodes.js";
import { F32, isFloat, laneBytes, typeOf } from "../../ir/types.js";
import { type Gathered, identityOf, type Team } from "./team.js";

export interface Hardware {
  /** The sizes that the shader's subgroups may turn out to have, in rising order. */
  readonly sizes: readonly number[];
  /** Whether WGSL has `@builtin(subgroup_id)`. */
  readonly hasId: boolean;
}

export class HardwareTeam implements Team {
  readonly size: Value;
  readonly leastSize: number;
  readonly id: Value;
  readonly lane: Value;
  /** The work-item's lane in the hardware's subgroup, and the most lanes that one can have. */
  private readonly invocation: Value;
  private readonly widest: number;
  /** The team's size, if the hardware's may be greater. */
  private readonly part?: number;

  /** `required` is no greater than any of the hardware's sizes. */
  constructor(
    private readonly b: Builder,
    { sizes, hasId }: Hardware,
    required?: number,
  ) {
    this.widest = Math.max(...sizes);
    this.leastSize = required ?? sizes[0];
    this.part = required === this.widest ? undefined : required;
    this.invocation = b.input("subgroup_invocation_id");
    const width = sizes.length === 1 ? u32(this.widest) : b.input("subgroup_size");
    const subgroup = hasId ? b.input("subgroup_id") : b.binary("div", b.input("local_invocation_index"), width);
    const { part, invocation } = this;
    this.size = part ? u32(part) : width;
    // Even where it changes nothing, the remainder shows later passes the lane's range.
    this.lane = b.binary("rem", invocation, part ?? this.widest);
    this.id = part ? b.binary("div", b.binary("add", b.binary("mul", subgroup, width), invocation), part) : subgroup;
  }

  shuffle(x: Value, lane: Value): Value {
    const { b } = this;
    const within = b.binary("and", lane, b.binary("sub", this.size, 1));
    return this.fromInvocation(x, this.part ? b.binary("or", this.startOf(this.part), within) : within);
  }

  ballot(condition: Value): Mask {
    const votes = this.votes(condition);
    if (this.part) return this.slice(votes, this.startOf(this.part), this.part);
    return this.b.lanes(votes).slice(0, wordsFor(this.widest));
  }

  gather(combiner: Combiner, x: Value, cluster?: Value): Gathered {
    const gathered = this.butterfly(combiner, x, cluster);
    return cluster || this.part || laneBytes(x.type) > 4 ? gathered : { ...gathered, ...this.builtIn(combiner, x) };
  }

  /** The results that WGSL has a function for. */
  private builtIn(combiner: Combiner, x: Value): Partial<Gathered> {
    const { b } = this;
    const wide = b.convert(x, isFloat(x.type) ? F32 : promotedOf(x.type));
    const call = (span: string): Value =>
      b.convert(b.intrinsic(`subgroup${span}${combiner[0].toUpperCase()}${combiner.slice(1)}`, [wide]), x.type);
    const scans = (combiner === "add" || combiner === "mul") && {
      inclusive: call("Inclusive"),
      exclusive: call("Exclusive"),
    };
    return { reduce: call(""), ...scans };
  }

  /**
   * Doubles at each step the block of lanes whose total every lane in it holds. A lane takes the neighbouring block's
   * total from any lane there that is active, so absent lanes do no harm.
   */
  private butterfly(combiner: Combiner, x: Value, cluster: Value | undefined): Gathered {
    const { b } = this;
    const span = this.part ?? this.widest;
    const active = this.votes(TRUE);
    let reduce = x;
    let exclusive = identityOf(b, combiner, x.type);
    for (let block = 1; block < span; block *= 2) {
      const start = b.binary("xor", this.startOf(block), block);
      const present = this.slice(active, start, block);
      const other = this.fromInvocation(reduce, block === 1 ? start : b.binary("add", start, lowestLane(b, present)));
      const counts = b.binary("and", hasAny(b, present), cluster ? b.compare("gt", cluster, block) : TRUE);
      const comesBefore = b.binary("and", counts, b.compare("lt", start, this.invocation));
      exclusive = b.select(comesBefore, combine(b, combiner, other, exclusive), exclusive);
      reduce = b.select(counts, combine(b, combiner, reduce, other), reduce);
    }
    const start = this.startOf(span);
    const first = b.binary("add", start, lowestLane(b, this.slice(active, start, span)));
    const isFirst = b.compare("eq", first, this.invocation);
    return { reduce, exclusive, inclusive: combine(b, combiner, exclusive, x), isFirst };
  }

  /** The first invocation of the aligned block of `count` that holds this one. */
  private startOf(count: number): Value {
    return count === this.widest ? u32(0) : this.b.binary("and", this.invocation, -count);
  }

  private votes(condition: Value): Value {
    return this.b.intrinsic("subgroupBallot", [condition], typeOf("u32", 4));
  }

  private slice(votes: Value, start: Value, count: number): Mask {
    const { b } = this;
    return sliceLanes(b, (word) => b.extract(votes, this.widest > WORD_LANES ? word : 0), start, count);
  }

  private fromInvocation(x: Value, invocation: Value): Value {
    const { b } = this;
    const exchange = (word: Value): Value => b.intrinsic("subgroupShuffle", [word, invocation]);
    return laneBytes(x.type) === 4 ? exchange(x) : fromWords(b, toWords(b, x).map(exchange), x.type);
  }
}
