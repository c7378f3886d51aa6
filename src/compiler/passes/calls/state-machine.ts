// A driver inlines every call, and SwiftShader's build time grows with the square of what results. Where that would be
// minutes, this makes the kernel and its callees one loop over numbered steps, in which each callee stands once and a
// call is a jump. Such a shader runs far slower, so only a tuning for quick builds asks for it.

import { Builder, u32 } from "../../ir/builder.js";
import type { Body, Func, Instr, Label, Local, Value } from "../../ir/nodes.js";
import { Copier } from "../../ir/rewrite.js";
import { U32, VOID } from "../../ir/types.js";
import { bodiesOf, contains, isCollective, isCompound, isConstant, walk, withBodies } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { repairScopes } from "../legalise/scopes.js";
import { withoutBreaks } from "../optimise/tail-breaks.js";
import { inMemory, withoutBranches } from "./flat-steps.js";

/** A function of fewer instructions is no longer than the step that would call it. */
const LEAST_SHARED_SIZE = 30;
const DONE = 0;

/** A function whose arguments, result and way back are kept in locals. */
interface Routine {
  readonly start: number;
  readonly params: readonly Local[];
  readonly result?: Local;
  /** The step that it returns to. The kernel has none. */
  readonly resume?: Local;
}

const needsGroup = (instr: Instr): boolean =>
  instr.op === "barrier" || instr.op === "uniformRead" || isCollective(instr);

/** `lowered` gives what a callee has become. */
export function shareCallSites(kernel: Func, lowered: (callee: Func) => Func, mostSize: number): Func | undefined {
  const sizes = new Map<Func, number>();
  const inlinedSize = (func: Func): number =>
    entry(sizes, func, () => {
      let size = 0;
      walk(func.body, (instr) => {
        size += instr.op === "call" ? inlinedSize(lowered(instr.callee)) : 1;
      });
      return size;
    });
  if (inlinedSize(kernel) <= mostSize || [...sizes.keys()].some(({ body }) => contains(body, needsGroup)))
    return undefined;
  // Callers come first, so that a call reaches its callee in the same trip.
  const funcs = [...sizes.keys()].reverse().filter((func) => inlinedSize(func) >= LEAST_SHARED_SIZE);
  if (funcs.length < 2) return undefined;
  const machine = new Machine(funcs, lowered);
  return inMemory(withoutBranches(repairScopes({ ...kernel, body: machine.run() })), machine.state);
}

/** Copies a function so that its routine's locals stand for its parameters, its result and those of its callees. */
class RoutineCopier extends Copier {
  constructor(
    private readonly own: Routine,
    private readonly routineFor: (call: Instr) => Routine | undefined,
  ) {
    super();
  }

  /** These are made again at each use, so that no further local need carry them from step to step. */
  override valueFor(old: Value): Value {
    if (old.op === "param") return this.get(this.own.params[old.index]);
    const isCheap = old.op === "extract" ? old.args[1].op === "const" : old.op === "construct" && isConstant(old);
    return isCheap ? this.append({ ...old, args: old.args.map((arg) => this.valueFor(arg)) }) : super.valueFor(old);
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op === "return") {
      if (this.own.result) this.set(this.own.result, args[0]);
      this.return();
      return undefined;
    }
    const callee = this.routineFor(instr);
    if (!callee) return super.visit(instr, args);
    for (const [index, param] of callee.params.entries()) this.set(param, args[index]);
    this.append({ ...instr, type: VOID, args: [] });
    return callee.result && this.get(callee.result);
  }
}

class Machine extends Builder {
  readonly state: Local = { name: "step", type: U32 };
  private readonly routines = new Map<Func, Routine>();
  /** The step that follows each block or loop that has been taken apart. */
  private readonly ends = new Map<Label, number>();
  private steps = DONE;
  /** The step being gathered, and the routine that it is in. */
  private step = DONE;
  private code: Instr[] = [];
  private routine!: Routine;

  /** The kernel is the first of `funcs`. */
  constructor(
    funcs: readonly Func[],
    private readonly lowered: (callee: Func) => Func,
  ) {
    super();
    for (const func of funcs) {
      const local = (name: string, type = U32): Local => ({ name: `${func.name}_${name}`, type });
      this.routines.set(func, {
        start: ++this.steps,
        params: func.params.map(({ name = "", type }) => local(name, type)),
        result: func.result === VOID ? undefined : local("result", func.result),
        resume: func === funcs[0] ? undefined : local("resume"),
      });
    }
  }

  // A fold could reach through a value to one of an earlier step.
  override emit(instr: Instr): Value {
    return this.append(instr);
  }

  run(): Body {
    return this.collect(() => {
      this.set(this.state, u32(DONE + 1));
      this.loop((done) => {
        for (const [func, routine] of this.routines) {
          [this.routine, this.step] = [routine, routine.start];
          this.takeApart(new RoutineCopier(routine, this.routineFor).rewriteBody(func.body));
          this.endStep(() => this.wayBack(), DONE);
        }
        this.if(this.compare("eq", this.get(this.state), DONE), () => this.break(done));
      });
    });
  }

  private readonly routineFor = (instr: Instr): Routine | undefined =>
    instr.op === "call" ? this.routines.get(this.lowered(instr.callee)) : undefined;

  private wayBack(): Value {
    return this.routine.resume ? this.get(this.routine.resume) : u32(DONE);
  }

  private takeApart(body: Body): void {
    for (const instr of body) {
      const callee = this.routineFor(instr);
      if (callee) {
        const next = ++this.steps;
        this.code.push(...this.collect(() => this.set(callee.resume as Local, u32(next))));
        this.endStep(() => u32(callee.start), next);
      } else if (isCompound(instr) && contains([instr], (each) => !!this.routineFor(each)))
        this.takeApartCompound(instr);
      else this.code.push(instr);
    }
  }

  private takeApartCompound(instr: Instr): void {
    const end = ++this.steps;
    if (instr.op === "block" || instr.op === "loop") this.ends.set(instr.label, end);
    if (instr.op === "block") {
      this.takeApart(instr.body);
      this.endStep(() => u32(end), end);
      return;
    }
    const bodies = bodiesOf(instr).filter((body) => body.length);
    const starts = new Map(bodies.map((body) => [body, ++this.steps]));
    const startOf = (body: Body): number => starts.get(body) ?? end;
    this.endStep(() => this.firstStep(instr, (body) => u32(startOf(body))), startOf(bodies[0]));
    for (const [index, body] of bodies.entries()) {
      this.takeApart(body);
      this.endStep(() => u32(instr.op === "loop" ? startOf(body) : end), startOf(bodies[index + 1]));
    }
  }

  private firstStep(instr: Instr, startOf: (body: Body) => Value): Value {
    const [selector] = instr.args;
    if (instr.op === "if") return this.select(selector, startOf(instr.whenTrue), startOf(instr.whenFalse));
    if (instr.op !== "switch") return startOf(bodiesOf(instr)[0]);
    return instr.cases.reduce(
      (chosen, { values, body }) =>
        this.select(this.any(values.map((value) => this.compare("eq", selector, value))), startOf(body), chosen),
      startOf(instr.otherwise),
    );
  }

  /** Emits the step that has been gathered, which goes on to `destination`, and starts gathering the step `next`. */
  private endStep(destination: () => Value, next: number): void {
    const end = { name: "step" };
    const copy = (body: Body): void => {
      for (const instr of body) {
        if (instr.op === "return") this.set(this.state, this.wayBack());
        else if (instr.op === "break" && this.ends.has(instr.target))
          this.set(this.state, u32(this.ends.get(instr.target) as number));
        else {
          this.append(withBodies(instr, (inner) => this.collect(() => copy(inner))));
          continue;
        }
        this.break(end);
      }
    };
    const body = this.collect(() => {
      copy(this.code);
      this.set(this.state, destination());
    });
    this.if(this.compare("eq", this.get(this.state), this.step), () => {
      for (const instr of withoutBreaks(body, end) ?? [{ op: "block", type: VOID, args: [], label: end, body }])
        this.append(instr);
    });
    [this.step, this.code] = [next, []];
  }
}
