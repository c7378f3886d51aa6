// Runs sub-group and work-group functions, and compares each work-item's results with a plain model.

import { arrayOf, lanesOf } from "../builtins/lanes.js";
import { isFloatName, rangeOf, wrap } from "../builtins/numbers.js";
import { runKernel } from "../support/gpu.js";

/** For numbers and bigints alike. */
const ascending = (x, y) => (y < x ? [y, x] : [x, y]);
const OPERATIONS = {
  add: (x, y) => x + y,
  mul: (x, y) => x * y,
  min: (x, y) => ascending(x, y)[0],
  max: (x, y) => ascending(x, y)[1],
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  xor: (x, y) => x ^ y,
};

function identityOf(type, op) {
  const [least, greatest] = isFloatName(type) ? [-1 / 0, 1 / 0] : rangeOf(type);
  return { min: greatest, max: least }[op] ?? as(type, { mul: 1, and: -1 }[op] ?? 0);
}

const as = (type, x) => (isFloatName(type) ? Number(x) : wrap(type, BigInt(x)));
const combine = (type, op, lanes) => as(type, lanes.map(({ x }) => x).reduce(OPERATIONS[op], identityOf(type, op)));
const SPANS = {
  reduce: (team) => team,
  scan_inclusive: (team, own) => team.filter(({ lane }) => lane <= own.lane),
  scan_exclusive: (team, own) => team.filter(({ lane }) => lane < own.lane),
};

/**
 * A call is its code, and a model that is given the active lanes of the team, the work-item itself and the team's full
 * size. The model gives `undefined` where OpenCL defines no result.
 */
export const reductionsAndScans = (prefix, type, ops) =>
  Object.entries(SPANS).flatMap(([span, lanesOf]) =>
    ops.map((op) => [`${prefix}_${span}_${op}(x)`, (team, own) => combine(type, op, lanesOf(team, own))]),
  );

const from = (team, wanted) => team.find(({ lane }) => lane === wanted)?.x;
const doubled = (x) => x && x + x;
const positive = (team) => team.filter(({ x }) => x > 0);

export const clustered = (type, op, cluster) => [
  `sub_group_clustered_reduce_${op}(x, ${cluster})`,
  (team, own) =>
    combine(
      type,
      op,
      team.filter(({ lane }) => (lane ^ own.lane) < cluster),
    ),
];

export const SHUFFLES = [
  ["sub_group_non_uniform_broadcast(x, 1)", (team) => from(team, 1)],
  ["sub_group_broadcast_first(x)", (team) => team[0].x],
  ["sub_group_shuffle_xor(x, 1)", (team, { lane }) => from(team, lane ^ 1)],
  ["sub_group_shuffle_up(x, 1)", (team, { lane }) => from(team, lane - 1)],
  ["sub_group_rotate(x, -3)", (team, { lane }, size) => from(team, (lane - 3) & (size - 1))],
  ["sub_group_clustered_rotate(x, 1, 2)", (team, { lane }) => from(team, lane ^ 1)],
  [
    "intel_sub_group_shuffle_down(x, x + x, 2)",
    (team, { lane }, size) => (lane + 2 < size ? from(team, lane + 2) : doubled(from(team, lane + 2 - size))),
  ],
  [
    "intel_sub_group_shuffle_up(x + x, x, 1)",
    (team, { lane }, size) => (lane ? from(team, lane - 1) : doubled(from(team, size - 1))),
  ],
];

const BALLOT = "sub_group_ballot(x > 0)";
const maskCount = (name, holds) => [
  `sub_group_ballot_bit_count(get_sub_group_${name}_mask() & (uint4)0x55555555)`,
  (_, { lane }, size) => [...new Array(size).keys()].filter((each) => each % 2 === 0 && holds(each, lane)).length,
];

export const VOTES = [
  ["sub_group_elect()", (team, own) => team[0] === own],
  ["sub_group_non_uniform_any(x == 3)", (team) => team.some(({ x }) => Number(x) === 3)],
  ["sub_group_non_uniform_all(x != 3)", (team) => team.every(({ x }) => Number(x) !== 3)],
  ["sub_group_non_uniform_all_equal(x > -4)", (team) => new Set(team.map(({ x }) => x > -4)).size === 1],
  ["sub_group_non_uniform_reduce_logical_xor(x > 0 ? 6 : 0)", (team) => positive(team).length % 2],
  [
    "sub_group_non_uniform_scan_exclusive_logical_and(x)",
    (team, own) => SPANS.scan_exclusive(team, own).every(({ x }) => x),
  ],
  [`sub_group_inverse_ballot(${BALLOT})`, (_, { x }) => x > 0],
  [`sub_group_ballot_bit_extract(${BALLOT}, 1)`, (team) => from(team, 1) > 0],
  [`sub_group_ballot_bit_count(${BALLOT})`, (team) => positive(team).length],
  [`sub_group_ballot_inclusive_scan(${BALLOT})`, (team, own) => positive(SPANS.scan_inclusive(team, own)).length],
  [`sub_group_ballot_exclusive_scan(${BALLOT})`, (team, own) => positive(SPANS.scan_exclusive(team, own)).length],
  [`sub_group_ballot_find_lsb(${BALLOT})`, (team) => positive(team)[0]?.lane],
  [`sub_group_ballot_find_msb(${BALLOT})`, (team) => positive(team).at(-1)?.lane],
  maskCount("eq", (each, lane) => each === lane),
  maskCount("ge", (each, lane) => each >= lane),
  maskCount("gt", (each, lane) => each > lane),
  maskCount("le", (each, lane) => each <= lane),
  maskCount("lt", (each, lane) => each < lane),
];

const SUB_GROUP_PLACE = `uint size = get_max_sub_group_size();
  uint i = get_sub_group_id() * size + get_sub_group_local_id();`;
const WORK_GROUP_PLACE = "uint size = 1024, i = get_local_linear_id();";

/**
 * Describes the first wrong result of each call. The work-items for which `isActive` holds make the calls, in a branch.
 * `required` is the sub-group size to ask for, and `local` is the one work-group's size.
 */
export async function faultsOf(calls, type, { local, required, isActive = () => true, context }) {
  const items = local.reduce((product, size) => product * size);
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    ${required ? `__attribute__((intel_reqd_sub_group_size(${required})))` : ""}
    kernel void run(global const ${type}* in, global const int* active, global ${type}* out, global uint* width) {
      ${calls[0][0].startsWith("work_group") ? WORK_GROUP_PLACE : SUB_GROUP_PLACE}
      *width = size;
      ${type} x = in[i];
      if (active[i]) {
        ${calls.map(([code], k) => `out[i * ${calls.length} + ${k}] = ${code};`).join("\n")}
      }
    }`;
  // Small enough for `half` to add exactly, and with a sign that carries into a long's high word.
  const values = Array.from({ length: items }, (_, i) => as(type, ((i * 7) % 19) - 9));
  const args = [
    arrayOf(type, values),
    Int32Array.from(values, (_, i) => isActive(i)),
    arrayOf(type, new Array(items * calls.length).fill(as(type, 99))),
    new Uint32Array(1),
  ];
  const [, , out, [size]] = await runKernel(source, args, { global: local, local, options: "-cl-std=CL2.0", context });
  if (required && size !== required) return [`the size is ${size}`];

  const got = lanesOf(type, out);
  const active = values.map((x, i) => ({ x, i, lane: i % size })).filter(({ i }) => isActive(i));
  const teamOf = (own) => active.filter(({ i, lane }) => i - lane === own.i - own.lane);
  return calls.flatMap(([code, model], k) => {
    const results = active
      .map((own) => ({ own, want: model(teamOf(own), own, size), has: got[own.i * calls.length + k] }))
      .filter(({ want }) => want !== undefined);
    if (!results.length) return [`${code} has no defined result`];
    const wrong = results.find(({ want, has }) => has !== as(type, want));
    return wrong ? [`${code} in item ${wrong.own.i} is ${wrong.has}, expected ${wrong.want}`] : [];
  });
}
