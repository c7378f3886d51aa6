// WGSL's `break` leaves only the innermost loop or switch, and a block is printed as a switch.
// A break that goes further sets a flag, which is tested after each construct on the way.

import { FALSE, TRUE } from "../../ir/builder.js";
import type { Block, Func, Instr, Label, Local, Loop, Value } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { BOOL, VOID } from "../../ir/types.js";
import { bodiesOf, contains } from "../../ir/walk.js";
import { entry } from "../../maps.js";

export const shortenBreaks = (func: Func): Func => new Breaks().run(func);

interface Frame {
  /** The label in the old function, which a switch lacks, and in the new one. */
  readonly old?: Label;
  readonly label: Label;
  /** The constructs further out that a break from here is heading for. */
  readonly passing: Set<Frame>;
}

class Breaks extends Rewriter {
  private readonly frames: Frame[] = [];
  private readonly flags = new Map<Frame, Local>();

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op === "break") {
      const target = this.frames.findLast((frame) => frame.old === instr.target) as Frame;
      if (target !== this.frames.at(-1)) this.set(this.flagFor(target), TRUE);
      this.headFor(target);
    } else if (instr.op === "block" || instr.op === "loop") {
      const [only] = instr.body;
      const wrapsSwitch = instr.op === "block" && instr.body.length === 1 && only.op === "switch";
      this.enclose(instr, instr.label, () => {
        if (wrapsSwitch) this.copy(only, [this.valueFor(only.args[0])]);
        else this.inline(instr.body);
      });
    } else if (
      instr.op === "switch" &&
      bodiesOf(instr).some((body) => contains(body, (inner) => inner.op === "break"))
    ) {
      this.enclose({ op: "block", type: VOID, args: [], label: { name: "switch" }, body: [] }, undefined, () =>
        this.copy(instr, args),
      );
    } else return this.copy(instr, args);
    return undefined;
  }

  private flagFor(frame: Frame): Local {
    return entry(this.flags, frame, () => ({ name: `leave_${frame.label.name}`, type: BOOL }));
  }

  private headFor(target: Frame): void {
    const innermost = this.frames.at(-1) as Frame;
    if (target !== innermost) innermost.passing.add(target);
    this.break(innermost.label);
  }

  private enclose(instr: Block | Loop, old: Label | undefined, fill: () => unknown): void {
    const frame: Frame = { old, label: { ...instr.label }, passing: new Set() };
    this.frames.push(frame);
    const body = this.collect(fill);
    this.frames.pop();
    const flag = this.flags.get(frame);
    if (flag) this.set(flag, FALSE);
    this.append({ ...instr, label: frame.label, body });
    for (const target of frame.passing) this.if(this.get(this.flagFor(target)), () => this.headFor(target));
  }
}
