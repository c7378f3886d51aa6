// Lowers functions, each after those that it calls.

import { parameter, u32 } from "../../ir/builder.js";
import type { Param } from "../../ir/nodes.js";
import { VOID } from "../../ir/types.js";
import { entry } from "../../maps.js";
import type { Reporter } from "../diagnostics.js";
import { positionOf, type Token } from "../token.js";
import type { CFunction, Definition } from "../tree.js";
import { alignOf, irType, isRecord } from "../types.js";
import { Frame, inMemory, type Lowered, type LoweringSettings } from "./frame.js";
import { lowerBlock } from "./jumps.js";
import { checkPortability } from "./portability.js";

export class Lowering {
  private readonly done = new Map<CFunction, Lowered>();
  private instructions = 0;

  constructor(
    private readonly reporter: Reporter,
    private readonly settings: LoweringSettings = {},
  ) {}

  /** The function must be defined, and free of recursion. */
  lowered(declared: CFunction): Lowered {
    return entry(this.done, declared, () => {
      declared.define?.();
      this.reporter.throwIfFailed();
      return this.lower(declared, declared.definition as Definition);
    });
  }

  private countInstruction(at: Token): void {
    const { maxInstructions = Number.POSITIVE_INFINITY } = this.settings;
    if (++this.instructions <= maxInstructions) return;
    this.reporter.fatal(at, `the program has more operations than the limit of ${maxInstructions}; split it`);
  }

  private lower({ name, type, at, alwaysInline }: CFunction, definition: Definition): Lowered {
    const defined = [...definition.calls.keys()].filter((callee) => callee.definition ?? callee.define);
    const callees = new Map(defined.map((callee) => [callee, this.lowered(callee)]));
    const frame = new Frame(this.reporter, callees, this.settings, () => this.countInstruction(at));
    const params: Param[] = [];
    if (isRecord(type.result)) {
      params.push(parameter(0, irType(type.result), "result"));
      frame.result = { kind: "memory", pointer: params[0], align: alignOf(type.result) };
    }
    const result = frame.result ? VOID : irType(type.result);
    const body = frame.collect(() => {
      for (const object of definition.params) {
        const value = parameter(params.length, irType(object.type), object.name || "unnamed");
        params.push(value);
        if (isRecord(object.type))
          frame.places.set(object, { kind: "memory", pointer: value, align: alignOf(object.type) });
        else if (object.assigned || inMemory(object)) frame.write(frame.placeOf(object), value);
        else frame.places.set(object, { kind: "value", value });
      }
      if (definition.hasGoto) frame.seeking = frame.local("seeking", u32(0));
      lowerBlock(frame, definition.body, []);
      if (result !== VOID) frame.return(frame.constant(result, 0));
    });
    const func = { name, params, result, body, inline: alwaysInline || undefined, at: positionOf(at) };
    checkPortability(frame, body, at);
    const usesGroups =
      definition.usesGroups ||
      params.some((param) => param.type.space === "local") ||
      [...callees.values()].some((callee) => callee.usesGroups);
    const usesGlobals = frame.usesGlobals || [...callees.values()].some((callee) => callee.usesGlobals);
    return { func, hasBarrier: frame.barriers.size > 0, usesGroups, usesGlobals };
  }
}
