// Chooses how a kernel's sub-groups are made, and lowers their queries and all collectives.
//
// | The kernel requires                           | Its sub-groups are           |
// | no size                                       | the hardware's               |
// | a size that the hardware's cannot be under    | equal parts of those         |
// | another size that the device lets it ask for  | the hardware's, at that size |
// | any other, or the device has no subgroups     | teams in group memory        |

import { MASK_WORDS } from "../../builtins/lane-masks.js";
import { u32 } from "../../ir/builder.js";
import { combine } from "../../ir/combine.js";
import type { Collective, Combiner, Func, Instr, Value } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { groupSizeOf } from "../../launch.js";
import { entry } from "../../maps.js";
import type { Compilation } from "../pass.js";
import { HardwareTeam } from "./hardware-team.js";
import { Board, MemoryTeam } from "./memory-team.js";
import type { Team } from "./team.js";

/** What most kernels that name no size were written on. */
const USUAL_SIZE = 32;
/** A work-group collective reads a team's slots and then one for each team, so both should be few. */
const teamSizeFor = (items: number): number => (items > 16 && items <= 256 ? 16 : 32);

export function lowerCollectives(func: Func, compilation: Compilation): Func {
  const subGroupSize = sizeToAskFor(compilation);
  const lowering = new Collectives(compilation, subGroupSize);
  return { ...func, subGroupSize, body: lowering.lower(func) };
}

function sizeToAskFor({ kernel, launch, target }: Compilation): number | undefined {
  const { subGroupSizes, choosesSubGroupSize } = target.capabilities;
  const required = kernel.requiredSubGroupSize;
  const canAsk = choosesSubGroupSize && required && launch.localSize[0] % required === 0;
  return canAsk && subGroupSizes.indexOf(required) > 0 ? required : undefined;
}

class Collectives extends Rewriter {
  private readonly items: number;
  private subGroup!: Team;
  /** For work-group collectives. A scan needs lanes in the order of local ids, which WGSL does not promise. */
  private inMemory!: MemoryTeam;
  private ordered!: Team;
  private unordered!: Team;
  private readonly totals = new Map<Team, Board>();

  constructor(
    private readonly compilation: Compilation,
    private readonly askedSize: number | undefined,
  ) {
    super();
    this.items = groupSizeOf(compilation.launch);
  }

  lower(func: Func): Instr[] {
    return this.collect(() => {
      this.makeTeams();
      this.inline(func.body);
    });
  }

  private makeTeams(): void {
    const { kernel, target } = this.compilation;
    const required = kernel.requiredSubGroupSize;
    const sizes = this.askedSize ? [this.askedSize] : target.capabilities.subGroupSizes;
    const hardware = { sizes, hasId: target.capabilities.subGroupId };
    this.subGroup =
      (required ?? 1) <= (sizes[0] ?? 0)
        ? new HardwareTeam(this, hardware, required)
        : new MemoryTeam(this, "sub_group", this.items, required ?? USUAL_SIZE);
    this.inMemory = new MemoryTeam(this, "work_group", this.items, teamSizeFor(this.items));
    this.unordered = sizes.length ? new HardwareTeam(this, hardware) : this.inMemory;
    this.ordered = target.capabilities.lockstepWidth ? this.unordered : this.inMemory;
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const { subGroup } = this;
    if (instr.op === "subgroupQuery") return subGroup[instr.query === "localId" ? "lane" : instr.query];
    if (instr.op !== "collective") return this.copy(instr, args);
    const [x, operand] = args;
    const inWorkGroup = instr.scope === "workGroup";
    switch (instr.fn) {
      case "ballot": {
        const mask = subGroup.ballot(x);
        return this.construct(Array.from({ length: MASK_WORDS }, (_, word) => mask[word] ?? u32(0)));
      }
      case "shuffle":
        return this.construct(
          this.lanes(x).map((part) =>
            inWorkGroup ? this.inMemory.fromItem(part, operand) : subGroup.shuffle(part, operand),
          ),
        );
      default: {
        const combiner = instr.combiner as Combiner;
        return inWorkGroup ? this.overTeams(instr.fn, combiner, x) : subGroup.gather(combiner, x, operand)[instr.fn];
      }
    }
  }

  /** Gathers within each team, and then the teams' totals. */
  private overTeams(fn: Exclude<Collective["fn"], "shuffle" | "ballot">, combiner: Combiner, x: Value): Value {
    const team = fn === "reduce" ? this.unordered : this.ordered;
    const within = team.gather(combiner, x);
    const mostTeams = Math.ceil(this.items / team.leastSize);
    if (mostTeams === 1) return within[fn];
    const board = entry(this.totals, team, () => new Board(this, "teams", mostTeams, team.id));
    const teams = this.binary("add", this.binary("div", u32(this.items - 1), team.size), 1);
    const across = board.gather(combiner, within.reduce, u32(0), teams, within.isFirst);
    return fn === "reduce" ? across.reduce : combine(this, combiner, across.exclusive, within[fn]);
  }
}
