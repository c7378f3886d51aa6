// Walks and rewrites a function together with the procedures that it calls.

import { entry } from "../maps.js";
import type { Func, Instr, InstrOf } from "./nodes.js";
import { rewrite } from "./rewrite.js";
import { contains, isProcedureCall, walk } from "./walk.js";

export const callsProcedure = (func: Func): boolean => contains(func.body, isProcedureCall);

/** `func` and every procedure that it reaches, each before those that it calls. */
export function withProcedures(func: Func): Func[] {
  const calleesFirst = new Set<Func>();
  (function visit(caller: Func): void {
    walk(caller.body, (instr) => {
      if (isProcedureCall(instr) && !calleesFirst.has(calleeOf(instr))) visit(calleeOf(instr));
    });
    calleesFirst.add(caller);
  })(func);
  return [...calleesFirst].reverse();
}

export const calleeOf = (call: Instr): Func => (call as InstrOf<"call">).callee;

/** Transforms each of them once, and makes the calls name the results. `transform` is given the old functions. */
export function mapWithProcedures(func: Func, transform: (func: Func) => Func): Func {
  const results = new Map<Func, Func>();
  function visit(old: Func): Func {
    return entry(results, old, () => {
      const transformed = transform(old);
      const isStale = (instr: Instr): boolean => isProcedureCall(instr) && visit(calleeOf(instr)) !== calleeOf(instr);
      if (!contains(transformed.body, isStale)) return transformed;
      return rewrite(transformed, (b, instr, args) =>
        instr.op === "call" && isStale(instr) ? b.append({ ...instr, args, callee: visit(instr.callee) }) : undefined,
      );
    });
  }
  return visit(func);
}
