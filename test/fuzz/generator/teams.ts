// Makes code in which the work-items of a sub-group, a warp or a work-group act together. The plain form, for the
// native drivers, does the same with barriers and loops. It takes lanes to be in the order of local ids, as they are on
// the devices that run this.

import { barrier } from "./barriers.js";
import { condition, expression } from "./expressions.js";
import { eitherForm } from "./later-builtins.js";
import type { Scope } from "./scope.js";
import { observe } from "./statements.js";
import { code, type Part, sealed } from "./tree.js";
import { integerLike, type Numeric, UINT } from "./types.js";

export interface Teams {
  /** The work-items in a group, and the sub-group size that the kernel requires. */
  readonly items: number;
  readonly size: number;
}

export const SUB_GROUP_SIZES = [1, 2, 4, 8, 16, 32, 64];

export const teamAttribute = ({ size }: Teams): Part =>
  eitherForm(`__attribute__((intel_reqd_sub_group_size(${size})))`, "");
/** For the top of the kernel. */
export const teamMemory = ({ items }: Teams): string => `local ulong posted[${items}];\nlocal int present[${items}];\n`;

const COMBINERS = {
  add: "r + y",
  mul: "(ulong)r * y",
  min: "min(r, y)",
  max: "max(r, y)",
  and: "r & y",
  or: "r | y",
  xor: "r ^ y",
};
const SPANS = { reduce: "1", scan_inclusive: "k <= lid", scan_exclusive: "k < lid" };
const WAIT = barrier("local");

/** A statement for a point in the kernel itself that the whole group reaches. */
export function teamStatement(scope: Scope, teams: Teams): Part {
  const { random, unit } = scope;
  const type = integerLike(unit.integer(), true);
  if (random.chance(0.2)) return warpSteps(scope, teams, type);
  const { call, start, step, width, mayBranch } = random.choose<Action>([
    [4, () => gathering(scope, teams)],
    [2, () => shuffling(scope, teams)],
    [1, () => voting(teams)],
  ]);
  const active = mayBranch && random.chance(0.6) ? condition(scope, 1) : "1";
  const plain = code`posted[lid] = x;\npresent[lid] = active;\n${WAIT}
if (active) {
r = ${start};
for (uint k = lid / ${width} * ${width}; k < min(lid / ${width} * ${width} + ${width}, ${teams.items}u); k++) {
${type.name} y = posted[k];
if (present[k]) { ${step} }
}
}\n${WAIT}`;
  return sealed(code`{
${type.name} x = ${expression(scope, type, 1)}, r = 0;
uint source = ${expression(scope, UINT, 1)};
int active = ${active} ? 1 : 0;
${eitherForm(`if (active) r = ${call};`, plain)}${observe(scope, "r", type)}}`);
}

interface Action {
  readonly call: string;
  /** The plain form starts `r` as this, and runs `step` for the value `y` of each active work-item `k` in the team. */
  readonly start: string;
  readonly step: string;
  readonly width: number;
  /** Whether some work-items may skip the call. */
  readonly mayBranch: boolean;
}

function gathering({ random }: Scope, { items, size }: Teams): Action {
  const team = random.pick(["work_group", "sub_group", "sub_group_non_uniform", "sub_group_clustered"]);
  const isClustered = team.endsWith("clustered");
  const mayBranch = isClustered || team.endsWith("non_uniform");
  const op = random.pick(mayBranch ? (Object.keys(COMBINERS) as (keyof typeof COMBINERS)[]) : ["add", "min", "max"]);
  const [span, counts] = isClustered ? ["reduce", SPANS.reduce] : random.pick(Object.entries(SPANS));
  const cluster = random.pick(SUB_GROUP_SIZES.filter((each) => each <= size));
  return {
    call: `${team}_${span}_${op}(x${isClustered ? `, ${cluster}` : ""})`,
    start: op === "min" || op === "and" ? "-1" : `${Number(op === "mul")}`,
    step: `if (${counts}) r = ${COMBINERS[op]};`,
    width: team === "work_group" ? items : isClustered ? cluster : size,
    mayBranch,
  };
}

function shuffling({ random }: Scope, { items, size }: Teams): Action {
  const common = { start: "0", width: size };
  if (random.chance(0.4)) {
    return { ...common, call: "sub_group_broadcast_first(x)", step: "r = y; break;", mayBranch: true };
  }
  const step = `if (k % ${size} == source % min(${size}u, ${items} - lid / ${size} * ${size})) r = y;`;
  return { ...common, call: "sub_group_shuffle(x, source % get_sub_group_size())", step, mayBranch: false };
}

const voting = ({ size }: Teams): Action => ({
  call: "sub_group_ballot_inclusive_scan(sub_group_ballot(x & 1))",
  start: "0",
  step: "if (k <= lid) r += y & 1;",
  width: size,
  mayBranch: true,
});

/** Steps on volatile memory by the first few work-items, with no barrier between them. */
function warpSteps(scope: Scope, { items }: Teams, type: Numeric): Part {
  const { random } = scope;
  const runners = random.between(1, items);
  const sources = [1, 2, 3].slice(random.below(3)).map(() => `v[(lid + ${random.below(items)}) % ${items}]`);
  const own = sources.map((source) => `v[lid] += ${source} * 3;`).join("\n");
  const plain = sources.map((source) => `y = ${source} * 3;\n${WAIT}\nif (lid < ${runners}) v[lid] += y;\n${WAIT}`);
  return sealed(code`{
volatile local ulong* v = posted;
ulong y = ${expression(scope, type, 1)};
v[lid] = y;\n${WAIT}
${eitherForm(`if (lid < ${runners}) {\n${own}\n}`, plain.join("\n"))}${WAIT}
h = h * 31 + (uint)(v[lid] >> 7);\n${WAIT}
}`);
}
