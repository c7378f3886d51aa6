// Answers the work-item functions from WGSL's inputs, and sends spare groups and invocations home.

import { type Builder, u32 } from "../../ir/builder.js";
import type { Func, Instr, Value, WorkItemQuery } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { typeOf, U32 } from "../../ir/types.js";
import type { LaunchShape } from "../../launch.js";

const DIMENSIONS = [0, 1, 2];
const AXES = "xyz";

type Answers = Record<Exclude<WorkItemQuery, "workDim">, Value>;

export interface Grouping {
  /** How many work-items one invocation runs. `globalId` then numbers invocations in x. */
  readonly items: number;
  /** Whether the code itself keeps work-items past a ragged range from running. */
  readonly testsRange: boolean;
}

/** For code that `testsRange`: whether a work-item is past the range in dimension `from` or a later one. */
export function isPastRange(b: Builder, { ragged, workDim }: LaunchShape, from: number): Value {
  const dimensions = ragged ? DIMENSIONS.slice(from, workDim) : [];
  return b.any(dimensions.map((each) => b.compare("ge", b.workItem("globalId", each), b.workItem("globalSize", each))));
}

export function lowerWorkItems(func: Func, launch: LaunchShape, grouping: Grouping): Func {
  const lowering = new WorkItems();
  const body = lowering.collect(() => {
    // The kernel has sent them home before it calls anything.
    const leaveIf = (condition: Value): void =>
      func.procedure ? undefined : lowering.if(condition, () => lowering.return());
    lowering.answers = prologue(lowering, launch, grouping, leaveIf);
    lowering.inline(func.body);
  });
  return { ...func, params: func.procedure ? func.params : [], body };
}

class WorkItems extends Rewriter {
  answers: Answers[] = [];

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op === "workItem" && instr.query !== "workDim") return this.answers[instr.dimension][instr.query];
    return this.copy(instr, args);
  }
}

type LeaveIf = (condition: Value) => void;

const triple = (b: Builder, builtin: string): Value[] => b.lanes(b.input(builtin, typeOf("u32", 3)));

/** Computes every answer. Those that go unused are swept away. */
function prologue(b: Builder, launch: LaunchShape, { items, testsRange }: Grouping, leaveIf: LeaveIf): Answers[] {
  const { workDim, enqueuedLocalSize: boxed } = launch;
  const localSize = boxed ?? launch.localSize;
  if (launch.gated) leaveIf(b.compare("ne", b.extract(b.input("range", typeOf("u32", 4)), 3), 0));
  const asked = askedSizes(b, launch);
  const groups = asked.map((size, dimension) => {
    const width = localSize[dimension] * (dimension ? 1 : items);
    const hasRest = b.compare("ne", b.binary("rem", size, width), 0);
    return b.binary("add", b.binary("div", size, width), b.convert(hasRest, U32));
  });
  const firstItemOf = (group: Value, dimension: number): Value => b.binary("mul", group, localSize[dimension]);
  const sizes = launch.indirect && !launch.ragged ? groups.map(firstItemOf) : asked;
  const localIds = triple(b, "local_invocation_id");
  const firstGroup = (dimension: number): Value =>
    boxed && dimension < workDim
      ? b.paramWord({ kind: "firstGroup", dimension }, `first_group_${AXES[dimension]}`)
      : u32(0);
  const groupIds = launch.folded
    ? unfoldGroups(b, groups, workDim, leaveIf)
    : triple(b, "workgroup_id").map((id, dimension) => b.binary("add", id, firstGroup(dimension)));
  const ids =
    launch.folded || boxed
      ? groupIds.map((group, dimension) => b.binary("add", firstItemOf(group, dimension), localIds[dimension]))
      : triple(b, "global_invocation_id");
  for (let dimension = 0; launch.ragged && !testsRange && dimension < workDim; dimension++) {
    leaveIf(b.compare("ge", ids[dimension], sizes[dimension]));
  }

  return DIMENSIONS.map((dimension) => {
    const label = `global_offset_${AXES[dimension]}`;
    const globalOffset = launch.hasOffset ? b.paramWord({ kind: "globalOffset", dimension }, label) : u32(0);
    return {
      globalId: b.binary("add", ids[dimension], globalOffset),
      localId: localIds[dimension],
      groupId: groupIds[dimension],
      globalSize: sizes[dimension],
      localSize: u32(launch.localSize[dimension]),
      enqueuedLocalSize: u32(localSize[dimension]),
      numGroups: launch.indirect || boxed ? groups[dimension] : b.binary("div", sizes[dimension], localSize[dimension]),
      globalOffset,
    };
  });
}

function askedSizes(b: Builder, { workDim, globalSize, indirect }: LaunchShape): Value[] {
  const range = indirect ? triple(b, "range") : undefined;
  return DIMENSIONS.map((dimension) => {
    if (dimension >= workDim) return u32(1);
    if (globalSize) return u32(globalSize[dimension]);
    return range?.[dimension] ?? b.paramWord({ kind: "globalSize", dimension }, `global_size_${AXES[dimension]}`);
  });
}

/** The group's place in a grid of `groups`, from its place in a dispatch of any shape. */
function unfoldGroups(b: Builder, groups: readonly Value[], workDim: number, leaveIf: LeaveIf): Value[] {
  const [width, height] = triple(b, "num_workgroups");
  const [x, y, z] = triple(b, "workgroup_id");
  let rest = b.binary("add", x, b.binary("mul", width, b.binary("add", y, b.binary("mul", height, z))));
  const ids = groups.slice(0, workDim - 1).map((count) => {
    const id = b.binary("rem", rest, count);
    rest = b.binary("div", rest, count);
    return id;
  });
  leaveIf(b.compare("ge", rest, groups[workDim - 1]));
  return [...ids, rest, u32(0), u32(0)].slice(0, 3);
}
