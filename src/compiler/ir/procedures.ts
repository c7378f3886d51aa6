// Walks and rewrites a function together with those that it calls.

import { entry } from "../maps.js";
import type { Body, Func, Instr, InstrOf } from "./nodes.js";
import { rewrite } from "./rewrite.js";
import { contains, isProcedureCall, walk } from "./walk.js";

/** Every pass asks this, and most leave a function as it was. */
const callers = new WeakMap<Body, boolean>();
export const callsProcedure = ({ body }: Func): boolean => entry(callers, body, () => contains(body, isProcedureCall));

/** These functions and all that they reach by the calls that `follows` holds for, each after its callees. */
export function calleesFirst(roots: readonly Func[], follows = ({ op }: Instr): boolean => op === "call"): Func[] {
  const ordered = new Set<Func>();
  function add(func: Func): void {
    if (ordered.has(func)) return;
    // Gathered first, so that the stack holds only the calls and not the nesting around each.
    const callees: Func[] = [];
    walk(func.body, (instr) => {
      if (follows(instr)) callees.push(calleeOf(instr));
    });
    for (const callee of callees) add(callee);
    ordered.add(func);
  }
  for (const func of roots) add(func);
  return [...ordered];
}

/** `func` and every procedure that it reaches, each before those that it calls. */
export const withProcedures = (func: Func): Func[] =>
  callsProcedure(func) ? calleesFirst([func], isProcedureCall).reverse() : [func];

export const calleeOf = (call: Instr): Func => (call as InstrOf<"call">).callee;

/** Transforms each of them once, and makes the calls name the results. `transform` is given the old functions. */
export function mapWithProcedures(func: Func, transform: (func: Func) => Func): Func {
  const results = new Map<Func, Func>();
  function visit(old: Func): Func {
    return entry(results, old, () => {
      const transformed = transform(old);
      const isStale = (instr: Instr): boolean => isProcedureCall(instr) && visit(calleeOf(instr)) !== calleeOf(instr);
      if (!callsProcedure(transformed) || !contains(transformed.body, isStale)) return transformed;
      return rewrite(transformed, (b, instr, args) =>
        instr.op === "call" && isStale(instr) ? b.append({ ...instr, args, callee: visit(instr.callee) }) : undefined,
      );
    });
  }
  return visit(func);
}
