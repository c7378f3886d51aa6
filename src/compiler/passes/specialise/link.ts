// Replaces built-ins by their code, and inlines calls. What stays a call is a pure function or a procedure.

import { costOfBody, costOfFunc } from "../../analysis/cost.js";
import { expandBuiltin, libraryFunction } from "../../builtins/link.js";
import type { Builder } from "../../ir/builder.js";
import type { BuiltinCall, Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite, VisitorRewriter } from "../../ir/rewrite.js";
import { isConstant, sizeOfBody } from "../../ir/walk.js";
import { LIMITS } from "../../limits.js";
import { entry } from "../../maps.js";
import { codePart } from "../../parts/loaded.js";
import type { CodeOptions } from "../../program.js";
import type { Target } from "../../target.js";
import { inlineCall, tooLarge } from "../calls/inline.js";
import { InliningPolicy, isTiny } from "../calls/inlining-policy.js";
import type { Caller } from "../calls/pointer-results.js";
import { isPureFunction } from "../calls/purity.js";
import { optimise } from "../optimise/index.js";

/** A function this cheap is inlined if its arguments are constants. */
const FOLDABLE_COST = 50;
/** The most that a function may cost once the driver has inlined the rest. */
const MOST_COST = 20_000_000;

interface Callee {
  readonly func: Func;
  readonly isInlined: boolean;
  readonly caller?: Caller;
}

export class Linker {
  private readonly kernels = new WeakMap<Func, Func>();
  private readonly library = new WeakMap<Func, Callee>();

  constructor(readonly settings: { readonly target: Target; readonly options: CodeOptions }) {}

  link(kernel: Func): Func {
    return entry(this.kernels, kernel, () => {
      const { target, options } = this.settings;
      const policy = new InliningPolicy(kernel, target);
      const callees = new Map<Func, Callee>();
      const calleeFor = (source: Func): Callee =>
        entry(callees, source, () => {
          const linked = optimise(this.expand(source, calleeFor), target);
          const func = { ...linked, procedure: !isPureFunction(linked, options.checkBounds) };
          const isInlined = policy.inlines(source, func);
          return { func, isInlined, caller: isInlined ? undefined : codePart("procedures").callerByDistance(func) };
        });
      return this.expand(kernel, calleeFor);
    });
  }

  /** Calls a function of the built-in library by name. */
  callLibrary(b: Builder, name: string, args: readonly Value[]): Value {
    return call(b, this.libraryCallee(libraryFunction(name)), args) as Value;
  }

  private readonly libraryCallee = (source: Func): Callee =>
    entry(this.library, source, () => {
      const func = optimise({ ...this.expand(source, this.libraryCallee), library: true }, this.settings.target);
      return { func, isInlined: !!func.inline || isTiny(func) || !isPureFunction(func, false) };
    });

  private expand(func: Func, calleeFor: (source: Func) => Callee): Func {
    let size = sizeOfBody(func.body);
    const expanded = rewrite(func, (b, instr, args) => {
      if (instr.op !== "call" && instr.op !== "builtin") return undefined;
      let value: Value | undefined;
      const emitted = b.collect(() => {
        value = instr.op === "call" ? call(b, calleeFor(instr.callee), args) : this.expandBuiltin(b, instr, args);
      });
      size += sizeOfBody(emitted);
      if (size > LIMITS.inlinedInstructions) throw tooLarge(func);
      for (const each of emitted) b.append(each);
      return value ?? null;
    });
    if (size > LIMITS.inlinedInstructions || costOfBody(expanded.body) > MOST_COST) throw tooLarge(func);
    return expanded;
  }

  private expandBuiltin(b: Builder, instr: BuiltinCall, args: readonly Value[]): Value | undefined {
    const costOf = (func: Func): number => costOfFunc(this.libraryCallee(func).func);
    // The expansion may call library functions, which are linked in turn.
    const body = b.collect(() => {
      const value = expandBuiltin(b, instr, args, { ...this.settings, costOf });
      b.return(instr.type.kind === "void" ? undefined : value);
    });
    const end = body.pop() as Instr;
    const expander = new VisitorRewriter((inner, each, operands) => {
      if (each.op === "builtin") return this.expandBuiltin(inner, each, operands) ?? null;
      return each.op === "call" ? (call(inner, this.libraryCallee(each.callee), operands) ?? null) : undefined;
    });
    for (const each of expander.rewriteBody(body)) b.append(each);
    return end.args[0] && expander.valueFor(end.args[0]);
  }
}

function call(b: Builder, { func, isInlined, caller }: Callee, args: readonly Value[]): Value | undefined {
  if (caller) return caller(b, args);
  const folds = !func.procedure && args.every(isConstant) && costOfFunc(func) < FOLDABLE_COST;
  return isInlined || folds ? inlineCall(b, func, args) : b.call(func, args);
}
