// Answers the work-item functions from WGSL's inputs, and sends spare groups and invocations home.

import { type Builder, u32 } from "../../ir/builder.js";
import type { Func, Instr, Value, WorkItemQuery } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { typeOf, U32 } from "../../ir/types.js";
import type { LaunchShape } from "../../launch.js";

const AXES = "xyz";
const TRIPLE = typeOf("u32", 3);

type Answers = Record<Exclude<WorkItemQuery, "workDim">, Value>;

/** `items` is the number of work-items that one invocation runs. `globalId` then numbers invocations in x. */
export function lowerWorkItems(func: Func, launch: LaunchShape, items: number): Func {
  const lowering = new WorkItems();
  const body = lowering.collect(() => {
    lowering.answers = prologue(lowering, launch, items);
    lowering.inline(func.body);
  });
  return { ...func, body };
}

class WorkItems extends Rewriter {
  answers: Answers[] = [];

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op === "workItem" && instr.query !== "workDim") return this.answers[instr.dimension][instr.query];
    if (instr.op !== "subgroupQuery") return this.copy(instr, args);
    const size = this.input("subgroup_size");
    if (instr.query === "size") return size;
    if (instr.query === "localId") return this.input("subgroup_invocation_id");
    return this.binary("div", this.input("local_invocation_index"), size);
  }
}

/** Computes every answer. Those that go unused are swept away. */
function prologue(b: Builder, launch: LaunchShape, items: number): Answers[] {
  const { localSize, workDim } = launch;
  const inputs = (builtin: string): Value[] => b.lanes(b.input(builtin, TRIPLE));
  const each = (make: (dimension: number) => Value): Value[] => [0, 1, 2].map(make);
  const leaveIf = (condition: Value): void => b.if(condition, () => b.return());
  const groupsFor = (size: Value, width: number): Value =>
    b.binary("add", b.binary("div", size, width), b.convert(b.compare("ne", b.binary("rem", size, width), 0), U32));

  if (launch.gated) leaveIf(b.compare("ne", b.extract(b.input("range", typeOf("u32", 4)), 3), 0));
  const range = launch.indirect ? inputs("range") : undefined;
  const asked = each((dimension) => {
    if (dimension >= workDim) return u32(1);
    if (launch.globalSize) return u32(launch.globalSize[dimension]);
    return range?.[dimension] ?? b.paramWord({ kind: "globalSize", dimension }, `global_size_${AXES[dimension]}`);
  });
  const groups = each((dimension) => groupsFor(asked[dimension], localSize[dimension] * (dimension ? 1 : items)));
  const roundsUp = launch.indirect && !launch.ragged;
  const sizes = roundsUp ? each((dimension) => b.binary("mul", groups[dimension], localSize[dimension])) : asked;

  const localIds = inputs("local_invocation_id");
  let groupIds = inputs("workgroup_id");
  let ids = inputs("global_invocation_id");
  if (launch.folded) {
    const [width, height] = inputs("num_workgroups");
    const [x, y, z] = groupIds;
    let rest = b.binary("add", x, b.binary("mul", width, b.binary("add", y, b.binary("mul", height, z))));
    groupIds = each((dimension) => {
      if (dimension >= workDim) return u32(0);
      if (dimension === workDim - 1) return rest;
      const id = b.binary("rem", rest, groups[dimension]);
      rest = b.binary("div", rest, groups[dimension]);
      return id;
    });
    leaveIf(b.compare("ge", groupIds[workDim - 1], groups[workDim - 1]));
    ids = each((dimension) =>
      b.binary("add", b.binary("mul", groupIds[dimension], localSize[dimension]), localIds[dimension]),
    );
  }
  for (let dimension = 0; launch.ragged && dimension < workDim; dimension++) {
    if (dimension || items === 1) leaveIf(b.compare("ge", ids[dimension], sizes[dimension]));
  }

  return [0, 1, 2].map((dimension) => {
    const label = `global_offset_${AXES[dimension]}`;
    const globalOffset = launch.hasOffset ? b.paramWord({ kind: "globalOffset", dimension }, label) : u32(0);
    return {
      globalId: b.binary("add", ids[dimension], globalOffset),
      localId: localIds[dimension],
      groupId: groupIds[dimension],
      globalSize: sizes[dimension],
      localSize: u32(localSize[dimension]),
      numGroups: launch.indirect ? groups[dimension] : b.binary("div", sizes[dimension], localSize[dimension]),
      globalOffset,
    };
  });
}
