// Replaces control flow by a flag, `active`, where WGSL would refuse it: around a barrier that it cannot prove
// uniform, and where nesting is too deep. `if (c) { A; barrier; B }` becomes `if (active) A; barrier; if (active) B`,
// and a loop around a barrier runs while any work-item is still active. Everything else stays as it was written.

import { analyseUniformity, DIVERGENT, UNIFORM, type Uniformity } from "../../analysis/uniformity.js";
import { refusal } from "../../errors.js";
import { write } from "../../ir/arrays.js";
import { Builder, FALSE, TRUE, u32 } from "../../ir/builder.js";
import type { Body, Func, If, Instr, Label, Local, Storage, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { BOOL, U32, VOID } from "../../ir/types.js";
import { bodiesOf, contains, hasEffect, isCompound, isExit, isPlainExit, withBodies } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { withoutBreaks } from "../optimise/tail-breaks.js";
import { repairScopes } from "./scopes.js";
import { withUniformReads } from "./uniform-reads.js";

/** WGSL allows about 60 levels. Code up to this height is left alone, and the rest is for loops around it. */
const TALLEST = 20;
const MOST_NESTED_LOOPS = 32;

const VOTE: Storage = { name: "vote", kind: "workgroup", element: U32, length: 1, atomic: false, writable: true };

interface Survey {
  readonly withBarrier: Set<Instr>;
  readonly tall: Set<Instr>;
  readonly open: Set<Instr>;
}

function survey(func: Func, everything: boolean): Survey {
  const withBarrier = new Set<Instr>();
  const tall = new Set<Instr>();
  function heightOf(instr: Instr, loops: number): number {
    if (loops > MOST_NESTED_LOOPS) {
      throw refusal(
        func.at,
        `'${func.name}' nests over ${MOST_NESTED_LOOPS} loops, counting those it calls; WGSL allows no more`,
      );
    }
    if (instr.op === "barrier") withBarrier.add(instr);
    if (!isCompound(instr)) return 0;
    let height = 1;
    for (const body of bodiesOf(instr)) {
      for (const inner of body) {
        height = Math.max(height, 1 + heightOf(inner, loops + Number(instr.op === "loop")));
        if (withBarrier.has(inner)) withBarrier.add(instr);
      }
    }
    if (height > TALLEST || everything) tall.add(instr);
    return height;
  }
  for (const instr of func.body) heightOf(instr, 0);
  return { withBarrier, tall, open: new Set([...withBarrier, ...tall]) };
}

/** `everything` predicates all control flow, for tests. */
export function predicate(original: Func, everything = false): Func {
  let func = original;
  let shape = survey(func, everything);
  if (!shape.open.size) return func;
  if ([...shape.open].some((instr) => instr.op === "switch")) {
    func = expandSwitches(func, shape.open);
    shape = survey(func, everything);
  }
  const uniformity = analyseUniformity(func.body, shape.open, shape.tall);
  if (!shape.tall.size && [...shape.withBarrier].every((instr) => uniformity.levels.get(instr) === UNIFORM))
    return func;
  const steered = shape.tall.size ? undefined : withUniformReads(func);
  return steered ?? repairScopes({ ...func, body: new Predicator(shape, uniformity).run(func) });
}

function expandSwitches(func: Func, open: ReadonlySet<Instr>): Func {
  return rewrite(func, (b, instr, [selector]) => {
    if (instr.op !== "switch" || !open.has(instr)) return undefined;
    const tests = instr.cases.map(({ values }) => b.any(values.map((value) => b.compare("eq", selector, value))));
    tests.push(b.not(b.any(tests)));
    for (const [index, body] of bodiesOf(instr).entries()) b.if(tests[index], () => b.inline(body));
    return null;
  });
}

/** Moves the old instructions without copying them, so values need no mapping. */
class Predicator extends Builder {
  private readonly active: Local = { name: "running", type: BOOL };
  /** Counts the votes, so that an old one is never mistaken for a new one. */
  private readonly round: Local = { name: "round", type: U32 };
  /** For an open block or loop: whether this work-item has left it early. */
  private readonly left = new Map<Label, Local>();
  private result?: Local;

  constructor(
    private readonly shape: Survey,
    private readonly uniformity: Uniformity,
  ) {
    super();
  }

  override emit(instr: Instr): Value {
    return this.append(instr);
  }

  run(func: Func): Body {
    if (func.result !== VOID) this.result = { name: "result", type: func.result };
    return this.collect(() => {
      this.set(this.active, TRUE);
      this.set(this.round, u32(0));
      this.openList(func.body);
      if (this.result) this.return(this.get(this.result));
    });
  }

  private openList(body: Body): void {
    const { levels, varying, inside } = this.uniformity;
    let guarded: Instr[] = [];
    const flush = (): void => {
      const run = guarded;
      guarded = [];
      if (run.length) this.if(this.get(this.active), () => this.closedList(run));
    };
    for (const instr of body) {
      const level = levels.get(instr);
      const isUniformExit =
        level !== DIVERGENT && (isExit(instr) || (isPlainExit(instr) && inside.get(instr) !== DIVERGENT));
      if (instr.op === "barrier" || isUniformExit) {
        flush();
        this.append(instr);
      } else if (this.shape.open.has(instr)) {
        flush();
        this.openCompound(instr);
      } else if (level === UNIFORM) this.closedList([instr]);
      // Uniform work never depends on the guarded kind, so it may overtake it.
      else if (instr.op === "set" ? !varying.has(instr.local) : !hasEffect(instr) && !varying.has(instr))
        this.append(instr);
      else guarded.push(instr);
    }
    flush();
  }

  /** Emits code as it is, except that an exit from open code only marks the work-item as inactive. */
  private closedList(body: Body): void {
    const leavesOpenCode = (instr: Instr): boolean =>
      this.uniformity.levels.get(instr) === DIVERGENT &&
      (instr.op === "return" || (instr.op === "break" && this.left.has(instr.target)));
    if (!contains(body, leavesOpenCode)) {
      for (const instr of body) this.append(instr);
      return;
    }
    const end = { name: "guarded" };
    const copy = (list: Body): void => {
      for (const instr of list) {
        if (!leavesOpenCode(instr)) {
          this.append(withBodies(instr, (inner) => this.collect(() => copy(inner))));
          continue;
        }
        if (instr.op === "break") this.set(this.left.get(instr.target) as Local, TRUE);
        else if (this.result) this.set(this.result, instr.args[0]);
        this.set(this.active, FALSE);
        this.break(end);
      }
    };
    const marked = this.collect(() => copy(body));
    const plain = withoutBreaks(marked, end) ?? [{ op: "block", type: VOID, args: [], label: end, body: marked }];
    for (const instr of plain) this.append(instr);
  }

  private openCompound(instr: Instr): void {
    const diverges = this.uniformity.inside.get(instr) === DIVERGENT;
    if (instr.op !== "block" && instr.op !== "loop") {
      if (diverges) this.bothBranches(instr as If);
      else this.append(withBodies(instr, (body) => this.collect(() => this.openList(body))));
      return;
    }
    const left = entry(this.left, instr.label, () => this.local(`left_${instr.label.name}`, FALSE));
    if (instr.op === "block" && diverges) this.openList(instr.body);
    else {
      const body = this.collect(() => {
        if (diverges) {
          const goesOn = this.shape.withBarrier.has(instr) ? this.anyActive() : this.get(this.active);
          this.if(this.not(goesOn), () => this.break(instr.label));
        }
        this.openList(instr.body);
      });
      this.append({ ...instr, body });
    }
    this.set(this.active, this.binary("or", this.get(this.active), this.get(left)));
  }

  private bothBranches({ args: [condition], whenTrue, whenFalse }: If): void {
    const before = this.get(this.active);
    const takesOther = this.binary("and", before, this.not(condition));
    this.set(this.active, this.binary("and", before, condition));
    this.openList(whenTrue);
    const arrived = this.get(this.active);
    this.set(this.active, takesOther);
    this.openList(whenFalse);
    this.set(this.active, this.binary("or", this.get(this.active), arrived));
  }

  private anyActive(): Value {
    const round = this.binary("add", this.get(this.round), 1);
    this.set(this.round, round);
    this.if(this.get(this.active), () => write(this, VOTE, u32(0), round));
    return this.compare("eq", this.append({ op: "uniformRead", type: U32, args: [], storage: VOTE }), round);
  }
}
