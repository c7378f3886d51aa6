// Copies a function's body into a caller.

import { refusal } from "../../errors.js";
import { addressOf, Builder, parameter } from "../../ir/builder.js";
import type { Func, Instr, Label, Local, Param, Value, Variable } from "../../ir/nodes.js";
import { Copier, rewrite } from "../../ir/rewrite.js";
import { type Type, VOID } from "../../ir/types.js";
import { contains, isProcedureCall, sizeOfBody } from "../../ir/walk.js";
import { LIMITS } from "../../limits.js";
import { entry } from "../../maps.js";

/** With no recursion, the copies of a function are never active at once, so they can share its large arrays. */
const LARGEST_UNSHARED_BYTES = 256;

export function inlineCall(b: Builder, callee: Func, args: readonly Value[]): Value | undefined {
  const result = callee.result === VOID ? undefined : { name: `${callee.name}_result`, type: callee.result };
  b.block(callee.name, (exit) => {
    const inliner = new Inliner(exit, result);
    for (const [index, param] of callee.params.entries()) inliner.replace(param, args[index]);
    inliner.emitInto(b, callee.body);
  });
  return result && b.get(result);
}

/** Gives a value for one of a function's parameters, in a clone of it. `addParam` gives the clone a parameter. */
type ArgumentMaker = (b: Builder, old: Param, addParam: (type: Type) => Param) => Value;

/** A copy of a function with other parameters, from which `argumentFor` makes each of the old ones. */
export function cloneWithArguments(callee: Func, argumentFor: ArgumentMaker): Func {
  const params: Param[] = [];
  const b = new Builder();
  const body = b.collect(() => {
    const args = callee.params.map((old) =>
      argumentFor(b, old, (type) => {
        const param = parameter(params.length, type, old.name ?? "");
        params.push(param);
        return param;
      }),
    );
    const result = inlineCall(b, callee, args);
    if (result) b.return(result);
  });
  return { ...callee, params, body };
}

/** Inlines the calls to procedures that `chosen` holds for, and those that they bring with them. */
export function inlineCalls(start: Func, chosen: (call: Instr) => boolean): Func {
  const isChosen = (instr: Instr): boolean => isProcedureCall(instr) && chosen(instr);
  let func = start;
  while (contains(func.body, isChosen)) {
    let size = sizeOfBody(func.body);
    func = rewrite(func, (b, instr, args) => {
      if (instr.op !== "call" || !isChosen(instr)) return undefined;
      size += sizeOfBody(instr.callee.body);
      if (size > LIMITS.inlinedInstructions) throw tooLarge(start);
      return inlineCall(b, instr.callee, args) ?? null;
    });
  }
  return func;
}

export function tooLarge(func: Func): Error {
  return refusal(
    func.at,
    `'${func.name}' is too large once its calls are inlined, as a GPU's driver does with all of them; ` +
      "call the large functions from fewer places, for instance from a loop",
  );
}

class Inliner extends Copier {
  private readonly variables = new Map<Variable, Value>();

  constructor(
    private readonly exit: Label,
    private readonly result: Local | undefined,
  ) {
    super();
  }

  override valueFor(old: Value): Value {
    if (
      old.op !== "address" ||
      old.type.space !== "private" ||
      old.variable.shared ||
      old.variable.size > LARGEST_UNSHARED_BYTES
    ) {
      return super.valueFor(old);
    }
    return entry(this.variables, old.variable, () => addressOf({ ...old.variable }));
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op !== "return") return super.visit(instr, args);
    if (this.result) this.set(this.result, args[0]);
    this.break(this.exit);
    return undefined;
  }
}
