// The functions of cl_khr_subgroups.

import { NO_ARGS, u32 } from "../ir/builder.js";
import type { Scalar, Value } from "../ir/nodes.js";
import { BOOL, isFloat, laneBytes, type Type, typeOf, U32, unsignedOf } from "../ir/types.js";
import { barrier, groupSize } from "./groups.js";
import { type Expander, type Expanders, rangeOf, type Site } from "./site.js";

/** WGSL refuses a constant lane past this. */
const LAST_SUBGROUP_LANE = 127;

const subgroup = ({ b }: Site, query: "size" | "localId" | "id"): Value =>
  b.emit({ op: "subgroupQuery", type: U32, args: NO_ARGS, query });

/** The last subgroup of a work-group may be short. */
function subgroupSize(site: Site): Value {
  const { b } = site;
  const size = subgroup(site, "size");
  return site.call("min", [size, b.binary("sub", groupSize(site), b.binary("mul", subgroup(site, "id"), size))]);
}

function subgroupCount(site: Site): Value {
  const { b } = site;
  return b.binary("add", b.binary("div", b.binary("sub", groupSize(site), 1), subgroup(site, "size")), 1);
}

/** The `x` of another work-item in the subgroup. */
function fromLane({ b }: Site, x: Value, lane: Value): Value {
  const index = lane.op === "const" ? u32(Number(lane.value) & LAST_SUBGROUP_LANE) : lane;
  const exchange = (words: Value): Value => b.intrinsic("subgroupShuffle", [words, index]);
  if (laneBytes(x.type) === 4) return exchange(x);
  if (laneBytes(x.type) === 8) return b.bitcast(exchange(b.bitcast(x, typeOf("u32", 2))), x.type);
  const bits = b.bitcast(x, unsignedOf(x.type));
  return b.bitcast(b.convert(exchange(b.convert(bits, U32)), bits.type), x.type);
}

const relativeShuffle =
  (op: "xor" | "add" | "sub"): Expander =>
  (site, x, distance) =>
    fromLane(site, x, site.b.binary(op, subgroup(site, "localId"), distance));

const vote =
  (fn: string): Expander =>
  ({ b, type }, x) =>
    b.convert(b.intrinsic(fn, [b.compare("ne", x, 0)], BOOL), type);

/** Takes `log2(size)` steps, in each of which a work-item adds in what one twice as far back has gathered. */
function inclusiveScan(site: Site, op: string, x: Value): Value {
  const { b } = site;
  const id = subgroup(site, "localId");
  const total = b.local("total", x);
  const distance = b.local("distance", u32(1));
  b.loop((exit) => {
    const [own, back] = [b.get(total), b.get(distance)];
    b.if(b.compare("ge", back, subgroup(site, "size")), () => b.break(exit));
    const earlier = fromLane(site, own, b.binary("sub", id, back));
    const combined = op === "add" ? b.binary("add", earlier, own) : site.call(op, [earlier, own]);
    b.set(total, b.select(b.compare("ge", id, back), combined, own));
    b.set(distance, b.binary("shl", back, 1));
  });
  return b.get(total);
}

const WGSL_COLLECTIVES: Record<string, string | undefined> = {
  reduce_add: "subgroupAdd",
  reduce_min: "subgroupMin",
  reduce_max: "subgroupMax",
  scan_inclusive_add: "subgroupInclusiveAdd",
  scan_exclusive_add: "subgroupExclusiveAdd",
};

function identityOf(op: string, type: Type): Scalar {
  if (op === "add") return 0;
  const [least, greatest] = isFloat(type) ? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] : rangeOf(type);
  return op === "min" ? greatest : least;
}

function expandCollective(site: Site, x: Value): Value {
  const { b, name, type } = site;
  const fn = WGSL_COLLECTIVES[name.slice("sub_group_".length)];
  if (fn && laneBytes(type) === 4) return b.intrinsic(fn, [x]);
  const op = name.slice(name.lastIndexOf("_") + 1);
  const scanned = inclusiveScan(site, op, x);
  if (name.includes("inclusive")) return scanned;
  if (name.includes("reduce")) return fromLane(site, scanned, b.binary("sub", subgroupSize(site), 1));
  const id = subgroup(site, "localId");
  return b.select(b.compare("ne", id, 0), fromLane(site, scanned, b.binary("sub", id, 1)), identityOf(op, type));
}

const REDUCTIONS_AND_SCANS = ["reduce", "scan_inclusive", "scan_exclusive"].flatMap((kind) =>
  ["add", "min", "max"].map((op) => [`sub_group_${kind}_${op}`, expandCollective]),
);

export const SUBGROUPS: Expanders = {
  get_sub_group_size: subgroupSize,
  get_max_sub_group_size: (site) => subgroup(site, "size"),
  get_sub_group_id: (site) => subgroup(site, "id"),
  get_sub_group_local_id: (site) => subgroup(site, "localId"),
  get_num_sub_groups: subgroupCount,
  get_enqueued_num_sub_groups: subgroupCount,
  sub_group_barrier: barrier,
  sub_group_all: vote("subgroupAll"),
  sub_group_any: vote("subgroupAny"),
  sub_group_broadcast: fromLane,
  sub_group_shuffle: fromLane,
  sub_group_shuffle_xor: relativeShuffle("xor"),
  sub_group_shuffle_up: relativeShuffle("sub"),
  sub_group_shuffle_down: relativeShuffle("add"),
  ...Object.fromEntries(REDUCTIONS_AND_SCANS),
};
