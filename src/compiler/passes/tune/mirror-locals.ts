// Lets a `__local` array that is stored a scalar at a time be loaded 16 bytes at a time. WGSL has wide loads only from
// arrays of vectors, where a store to one lane may write them all. So after a barrier, the group copies the array to a
// mirror of vectors, if the loads before its next change repay that.

import { Aliasing, synchronises } from "../../analysis/aliasing.js";
import { alignmentOf } from "../../analysis/congruence.js";
import { chooseLayout, type Layout } from "../../analysis/layout.js";
import { analyseProgramPointers } from "../../analysis/points-to.js";
import { analyseUniformity, UNIFORM } from "../../analysis/uniformity.js";
import { addressOf, type Builder, u32 } from "../../ir/builder.js";
import type { Body, Func, Instr, Load, Value, Variable } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, typeOf } from "../../ir/types.js";
import { baseOf, bodiesOf, contains, isAccess, isCompound, walk } from "../../ir/walk.js";
import { groupSizeOf, type LaunchShape } from "../../launch.js";
import { addTo, entry } from "../../maps.js";
import type { Target } from "../../target.js";

const WIDE = 16;
/** More group memory than this would leave too few groups running at once. Every device has a little more. */
const MOST_BYTES = 15_360;
/** Costs and gains are counted in loads of one word. A mirror must gain this for its barrier, and for each round of copying. */
const BARRIER_COST = 16;
const ROUND_COST = 16;
const GAIN_PER_LOAD = 3;
const ASSUMED_TRIPS = 4;

/** The wide loads of one array, from a barrier to the array's next change. */
interface Stretch {
  readonly barrier: Instr;
  readonly array: Variable;
  readonly loads: Load[];
}

function arrayLoadedBy(instr: Instr): Variable | undefined {
  if (instr.op !== "load" || instr.volatile || accessBytes(instr.type) % WIDE) return undefined;
  const base = baseOf(instr.args[0]);
  return base.op === "address" && base.variable.space === "local" ? base.variable : undefined;
}

export function mirrorLocals(func: Func, launch: LaunchShape, target: Target): Func | undefined {
  if (!contains(func.body, (instr) => arrayLoadedBy(instr) !== undefined)) return undefined;
  const layout = chooseLayout([func], analyseProgramPointers([func]), launch, target);
  const padded = ({ size }: Variable): number => size + WIDE;
  let room = layout.variables.reduce((left, each) => left - (each.space === "local" ? padded(each) : 0), MOST_BYTES);
  const mirrors = new Map<Variable, Value>();
  const copiedAfter = new Map<Instr, Variable[]>();
  const redirected = new Map<Instr, Value>();
  for (const { barrier, array, loads } of findStretches(func, launch, layout)) {
    if (!mirrors.has(array) && padded(array) > room) continue;
    const mirror = entry(mirrors, array, () => {
      room -= padded(array);
      return addressOf({ name: `${array.name}_mirror`, space: "local", size: array.size, align: WIDE });
    });
    addTo(copiedAfter, barrier, array);
    for (const load of loads) redirected.set(load, mirror);
  }
  if (!mirrors.size) return undefined;

  return rewrite(func, (b, instr, args) => {
    const mirror = redirected.get(instr);
    if (mirror) return b.load(instr.type, rebased(b, args[0], mirror), WIDE);
    const arrays = copiedAfter.get(instr);
    if (!arrays || instr.op !== "barrier") return undefined;
    b.copy(instr, args);
    for (const array of arrays) copyTogether(b, array, mirrors.get(array) as Value, launch);
    b.emit({ ...instr, global: false });
    return null;
  });
}

const rebased = (b: Builder, pointer: Value, base: Value): Value =>
  pointer.op === "offset" ? b.offset(rebased(b, pointer.args[0], base), pointer.args[1], pointer.stride) : base;

const roundsToCopy = ({ size }: Variable, launch: LaunchShape): number =>
  Math.ceil(Math.floor(size / WIDE) / groupSizeOf(launch));

function copyTogether(b: Builder, array: Variable, mirror: Value, launch: LaunchShape): void {
  const item = [2, 1, 0].reduce<Value>(
    (outer, axis) => b.binary("add", b.binary("mul", outer, launch.localSize[axis]), b.workItem("localId", axis)),
    u32(0),
  );
  b.repeat(roundsToCopy(array, launch), (round) => {
    const index = b.binary("add", b.binary("mul", round, groupSizeOf(launch)), item);
    b.if(b.compare("lt", index, Math.floor(array.size / WIDE)), () => {
      const words = b.load(typeOf("u32", 4), b.offset(addressOf(array), index, WIDE), WIDE);
      b.store(b.offset(mirror, index, WIDE), words, WIDE);
    });
  });
}

/** Those that repay a copy. Every work-item must reach the barrier, since each copies a share. */
function findStretches(func: Func, launch: LaunchShape, layout: Layout): Stretch[] {
  const aliasing = new Aliasing(func, launch);
  const compounds = new Set<Instr>();
  walk(func.body, (instr) => isCompound(instr) && compounds.add(instr));
  const { levels } = analyseUniformity(func.body, compounds, new Set());
  const arrays = layout.variables.filter(
    (each) => each.space === "local" && layout.storageOf(each).element.lanes === 1,
  );

  function mayChange(instr: Instr, array: Variable): boolean {
    if (synchronises(instr)) return true;
    return isAccess(instr) && instr.op !== "load" && (aliasing.footprintOf(instr).memories?.includes(array) ?? true);
  }

  function stretchOf(array: Variable, barrier: Instr, following: Body): Stretch[] {
    const end = following.findIndex((instr) => contains([instr], (inner) => mayChange(inner, array)));
    const loads: Load[] = [];
    function gainIn(body: Body): number {
      return body.reduce((gain, instr) => {
        const inner = gainIn(bodiesOf(instr).flat()) * (instr.op === "loop" ? ASSUMED_TRIPS : 1);
        if (instr.op !== "load" || arrayLoadedBy(instr) !== array) return gain + inner;
        if (alignmentOf(layout.congruenceOf(instr)) < WIDE) return gain;
        loads.push(instr);
        return gain + (GAIN_PER_LOAD * accessBytes(instr.type)) / WIDE;
      }, 0);
    }
    const gain = gainIn(end < 0 ? following : following.slice(0, end));
    return gain > BARRIER_COST + ROUND_COST * roundsToCopy(array, launch) ? [{ barrier, array, loads }] : [];
  }

  const stretchesIn = (body: Body): Stretch[] =>
    body.flatMap((instr, at) =>
      instr.op === "barrier" && !instr.ordersOnly && levels.get(instr) === UNIFORM
        ? arrays.flatMap((array) => stretchOf(array, instr, body.slice(at + 1)))
        : bodiesOf(instr).flatMap(stretchesIn),
    );
  return stretchesIn(func.body);
}
