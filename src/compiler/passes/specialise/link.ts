// Replaces built-ins by their code, and inlines every call that WGSL could not make or that later passes must see
// through. What stays a call is a pure function of scalars and short vectors, so all other passes see one function.

import { costOfBody, costOfFunc } from "../../analysis/cost.js";
import { expandBuiltin, libraryFunction } from "../../builtins/link.js";
import { refusal } from "../../errors.js";
import type { Builder } from "../../ir/builder.js";
import type { Body, Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite, VisitorRewriter } from "../../ir/rewrite.js";
import { isWide, type Type } from "../../ir/types.js";
import { contains, hasEffect, isCollective, isCompound, isConstant, isExit, walk } from "../../ir/walk.js";
import { LIMITS } from "../../limits.js";
import { entry } from "../../maps.js";
import type { CodeOptions } from "../../program.js";
import type { Target } from "../../target.js";
import { optimise } from "../optimise/index.js";
import { inlineCall } from "./inline.js";

/** A function this cheap is clearer and folds better in place. */
const TINY_COST = 4;
/** A function this cheap is inlined if its arguments are constants. */
const FOLDABLE_COST = 50;
/** WGSL allows a function no more. */
const MOST_PARAMETERS = 255;
/** The most that a function may cost once the driver has inlined the rest. */
const MOST_COST = 20_000_000;

export class Linker {
  private readonly linked = new WeakMap<Func, Func>();
  private readonly callees = new WeakMap<Func, Func>();
  private readonly mustInline = new WeakMap<Func, boolean>();

  constructor(readonly settings: { readonly target: Target; readonly options: CodeOptions }) {}

  private linkCallee(func: Func, library: boolean): Func {
    return entry(this.callees, func, () => optimise(this.link(func, library), this.settings.target));
  }

  link(func: Func, library = false): Func {
    return entry(this.linked, func, () => {
      let size = 0;
      const grow = (body: Body): void => {
        walk(body, () => size++);
        if (size > LIMITS.inlinedInstructions) throw tooLarge(func);
      };
      grow(func.body);
      const expanded = rewrite(func, (b, instr, args) => {
        if (instr.op !== "call" && instr.op !== "builtin") return undefined;
        let value: Value | undefined;
        const emitted = b.collect(() => {
          value = this.replace(b, instr, args, library);
        });
        grow(emitted);
        for (const each of emitted) b.append(each);
        return value ?? null;
      });
      if (costOfBody(expanded.body) > MOST_COST) throw tooLarge(func);
      return { ...expanded, library };
    });
  }

  /** Calls a function of the built-in library by name. */
  callLibrary(b: Builder, name: string, args: readonly Value[]): Value {
    return this.call(b, this.linkCallee(libraryFunction(name), true), args) as Value;
  }

  private replace(b: Builder, instr: Instr, args: readonly Value[], library: boolean): Value | undefined {
    if (instr.op === "call") return this.call(b, this.linkCallee(instr.callee, library), args);
    if (instr.op !== "builtin") return undefined;
    const costOf = (func: Func): number => costOfFunc(this.linkCallee(func, true));
    // The expansion may call library functions, which are linked in turn.
    const body = b.collect(() => {
      const value = expandBuiltin(b, instr, args, { ...this.settings, costOf });
      b.return(instr.type.kind === "void" ? undefined : value);
    });
    const end = body.pop() as Instr;
    const expander = new VisitorRewriter((inner, each, operands) =>
      each.op === "call" || each.op === "builtin" ? (this.replace(inner, each, operands, true) ?? null) : undefined,
    );
    for (const each of expander.rewriteBody(body)) b.append(each);
    return end.args[0] && expander.valueFor(end.args[0]);
  }

  private call(b: Builder, callee: Func, args: readonly Value[]): Value | undefined {
    const inline =
      entry(this.mustInline, callee, () => needsInlining(callee, this.settings.options)) ||
      (args.every(isConstant) && costOfFunc(callee) < FOLDABLE_COST);
    return inline ? inlineCall(b, callee, args) : b.call(callee, args);
  }
}

const isPlain = (type: Type): boolean => !(type.space || type.kind === "image" || type.kind === "void" || isWide(type));

function needsInlining(func: Func, options: CodeOptions): boolean {
  if (func.params.length > MOST_PARAMETERS) return true;
  if (func.inline || !isPlain(func.result) || !func.params.every((param) => isPlain(param.type))) return true;
  const isOwnMemory = ({ space }: Type): boolean =>
    space === undefined || ((space === "private" || space === "constant") && (!options.checkBounds || !!func.library));
  const reachesOutside = (instr: Instr): boolean =>
    (hasEffect(instr) && !isCompound(instr) && !isExit(instr) && instr.op !== "set" && instr.op !== "store") ||
    instr.op === "workItem" ||
    instr.op === "subgroupQuery" ||
    isCollective(instr) ||
    (instr.op === "bitcast" && !!(instr.type.space ?? instr.args[0].type.space)) ||
    !instr.args.every((arg) => isOwnMemory(arg.type));
  return costOfFunc(func) <= TINY_COST || contains(func.body, reachesOutside);
}

function tooLarge(func: Func): Error {
  return refusal(
    func.at,
    `'${func.name}' is too large once its calls are inlined, as they must be on a GPU; ` +
      "call the large functions from fewer places, for instance from a loop",
  );
}
