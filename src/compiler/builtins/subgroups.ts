// The functions by which a sub-group or a work-group works together, in terms of the IR's few collectives.
// `passes/groups/collectives.ts` turns those into the hardware's instructions or into exchanges through group memory.

import { NO_ARGS, TRUE, u32 } from "../ir/builder.js";
import type { Collective, Combiner, Value } from "../ir/nodes.js";
import { type Type, typeOf, U32 } from "../ir/types.js";
import { barrier, groupSize, linearId } from "./groups.js";
import { countLanes, hasAny, highestLane, intersect, lanesBelow, lowestLane, type Mask } from "./lane-masks.js";
import type { Expander, Expanders, Site } from "./site.js";

type Request = Pick<Collective, "fn" | "combiner">;

const query = ({ b }: Site, asked: "size" | "localId" | "id"): Value =>
  b.emit({ op: "subgroupQuery", type: U32, args: NO_ARGS, query: asked });
const ownLane = (site: Site): Value => query(site, "localId");
const fullSize = (site: Site): Value => query(site, "size");

function collective({ b, name }: Site, request: Request, args: readonly Value[], type: Type = args[0].type): Value {
  const scope = name.startsWith("work_group") ? "workGroup" : "subGroup";
  return b.emit({ op: "collective", type, args, scope, ...request });
}

const shuffle = (site: Site, x: Value, lane: Value): Value => collective(site, { fn: "shuffle" }, [x, lane]);
const ballot = (site: Site, condition: Value): Mask =>
  site.b.lanes(collective(site, { fn: "ballot" }, [condition], typeOf("u32", 4)));
const firstActiveLane = (site: Site): Value => lowestLane(site.b, ballot(site, TRUE));
const broadcastFirst = (site: Site, x: Value): Value => shuffle(site, x, firstActiveLane(site));

const isTrue = ({ b }: Site, x: Value): Value => b.compare("ne", x, 0);
const anyLane = (site: Site, condition: Value): Value => hasAny(site.b, ballot(site, condition));
const everyLane = (site: Site, condition: Value): Value => site.b.not(anyLane(site, site.b.not(condition)));
/** Makes an expander of a function that gives a `bool`. */
const test =
  (holds: (site: Site, ...args: Value[]) => Value): Expander =>
  (site, ...args) =>
    site.b.convert(holds(site, ...args), site.type);

/** The last sub-group of a work-group may be short. */
function ownSize(site: Site): Value {
  const { b } = site;
  const size = fullSize(site);
  return site.call("min", [size, b.binary("sub", groupSize(site), b.binary("mul", query(site, "id"), size))]);
}

function countIn(site: Site, items: Value): Value {
  const { b } = site;
  return b.binary("add", b.binary("div", b.binary("sub", items, 1), fullSize(site)), 1);
}

const relativeShuffle =
  (op: "xor" | "add" | "sub"): Expander =>
  (site, x, distance) =>
    shuffle(site, x, site.b.binary(op, ownLane(site), distance));

function rotate(site: Site, x: Value, distance: Value, cluster: Value = fullSize(site)): Value {
  const { b } = site;
  const [lane, within] = [ownLane(site), b.binary("sub", cluster, 1)];
  const moved = b.binary("and", b.binary("add", lane, b.convert(distance, U32)), within);
  return shuffle(site, x, b.binary("or", b.binary("and", lane, b.not(within)), moved));
}

/** Intel's shuffles read `beyond` where the lane lies outside the sub-group, and wrap round. */
function shuffleAcross(site: Site, x: Value, beyond: Value, lane: Value): Value {
  const { b } = site;
  return b.select(b.compare("lt", lane, fullSize(site)), shuffle(site, x, lane), shuffle(site, beyond, lane));
}

/** The work-item is named by its local id in each dimension. */
const broadcastInGroup: Expander = (site, x, ...ids) => shuffle(site, x, linearId(site.b, ids, "localSize"));

function hasLane(site: Site, mask: Value, lane: Value): Value {
  const { b } = site;
  const word = b.extract(mask, b.binary("and", b.binary("shr", lane, 5), 3));
  return isTrue(site, b.binary("and", b.binary("shr", word, lane), 1));
}

/** The lanes at which the ballot functions start and stop. */
const BOUNDS = {
  first: () => u32(0),
  own: ownLane,
  next: (site: Site) => site.b.binary("add", ownLane(site), 1),
  end: fullSize,
};
type Bound = keyof typeof BOUNDS;

const maskBetween =
  (start: Bound, end: Bound): Expander =>
  (site) => {
    const { b } = site;
    const [before, through] = [start, end].map((bound) => b.construct(lanesBelow(b, BOUNDS[bound](site))));
    return b.binary("xor", before, through);
  };

const searchUpTo =
  (end: Bound, search: typeof countLanes): Expander =>
  (site, mask) => {
    const { b } = site;
    return search(b, intersect(b, b.lanes(mask), lanesBelow(b, BOUNDS[end](site))));
  };

const COMBINERS: readonly Combiner[] = ["add", "mul", "min", "max", "and", "or", "xor"];
const REDUCE_OR_SCAN = { reduce: "reduce", scan_inclusive: "inclusive", scan_exclusive: "exclusive" } as const;

function combining(fn: Request["fn"], combiner: Combiner): Expander {
  return (site, ...args) => collective(site, { fn, combiner }, args);
}

/** The same on truth values. The identity of `and` has every bit set, so the result is made 0 or 1 again. */
const logical = (expander: Expander): Expander =>
  test((site, x, ...rest) => isTrue(site, expander(site, site.b.convert(isTrue(site, x), x.type), ...rest) as Value));

function* reductionsAndScans(): Generator<[string, Expander]> {
  for (const prefix of ["work_group", "sub_group", "sub_group_non_uniform", "sub_group_clustered"]) {
    for (const [span, fn] of Object.entries(REDUCE_OR_SCAN)) {
      for (const combiner of COMBINERS) {
        yield [`${prefix}_${span}_${combiner}`, combining(fn, combiner)];
        yield [`${prefix}_${span}_logical_${combiner}`, logical(combining(fn, combiner))];
      }
    }
  }
}

const all = test((site, x) => everyLane(site, isTrue(site, x)));
const any = test((site, x) => anyLane(site, isTrue(site, x)));

export const SUBGROUPS: Expanders = {
  get_sub_group_size: ownSize,
  get_max_sub_group_size: fullSize,
  get_sub_group_id: (site) => query(site, "id"),
  get_sub_group_local_id: ownLane,
  get_num_sub_groups: (site) => countIn(site, groupSize(site)),
  get_enqueued_num_sub_groups: (site) => countIn(site, groupSize(site, "enqueuedLocalSize")),
  sub_group_barrier: barrier,

  sub_group_broadcast: shuffle,
  sub_group_non_uniform_broadcast: shuffle,
  sub_group_broadcast_first: broadcastFirst,
  sub_group_shuffle: shuffle,
  sub_group_shuffle_xor: relativeShuffle("xor"),
  sub_group_shuffle_up: relativeShuffle("sub"),
  sub_group_shuffle_down: relativeShuffle("add"),
  sub_group_rotate: rotate,
  sub_group_clustered_rotate: rotate,
  intel_sub_group_shuffle: shuffle,
  intel_sub_group_shuffle_xor: relativeShuffle("xor"),
  intel_sub_group_shuffle_up: (site, previous, x, distance) =>
    shuffleAcross(site, x, previous, site.b.binary("sub", ownLane(site), distance)),
  intel_sub_group_shuffle_down: (site, x, next, distance) =>
    shuffleAcross(site, x, next, site.b.binary("add", ownLane(site), distance)),

  sub_group_all: all,
  sub_group_any: any,
  sub_group_non_uniform_all: all,
  sub_group_non_uniform_any: any,
  sub_group_non_uniform_all_equal: test((site, x) => everyLane(site, site.b.compare("eq", x, broadcastFirst(site, x)))),
  sub_group_elect: test((site) => site.b.compare("eq", ownLane(site), firstActiveLane(site))),

  sub_group_ballot: (site, x) => site.b.construct(ballot(site, isTrue(site, x))),
  sub_group_inverse_ballot: test((site, mask) => hasLane(site, mask, ownLane(site))),
  sub_group_ballot_bit_extract: test(hasLane),
  sub_group_ballot_bit_count: searchUpTo("end", countLanes),
  sub_group_ballot_inclusive_scan: searchUpTo("next", countLanes),
  sub_group_ballot_exclusive_scan: searchUpTo("own", countLanes),
  sub_group_ballot_find_lsb: searchUpTo("end", lowestLane),
  sub_group_ballot_find_msb: searchUpTo("end", highestLane),
  get_sub_group_eq_mask: maskBetween("own", "next"),
  get_sub_group_ge_mask: maskBetween("own", "end"),
  get_sub_group_gt_mask: maskBetween("next", "end"),
  get_sub_group_le_mask: maskBetween("first", "next"),
  get_sub_group_lt_mask: maskBetween("first", "own"),

  work_group_all: logical(combining("reduce", "and")),
  work_group_any: logical(combining("reduce", "or")),
  work_group_broadcast: broadcastInGroup,
  ...Object.fromEntries(reductionsAndScans()),
};
