// Barriers inside procedures. WGSL allows such a call only where it can prove that the whole group makes it, so a
// function whose barriers need predication has those calls inlined first.

import { analyseUniformity } from "../../analysis/uniformity.js";
import type { Func, Instr, Storage, Value } from "../../ir/nodes.js";
import { calleeOf, mapWithProcedures, withProcedures } from "../../ir/procedures.js";
import { Rewriter, rewrite } from "../../ir/rewrite.js";
import { VOID } from "../../ir/types.js";
import { contains, isCompound, isProcedureCall, walk } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import { predicate } from "../legalise/predicate.js";
import { inlineCalls } from "./inline.js";

const waiting = new WeakMap<Func, boolean>();
const waits = (instr: Instr): boolean => instr.op === "barrier" || callWaits(instr);
const callWaits = (instr: Instr): boolean =>
  isProcedureCall(instr) && entry(waiting, calleeOf(instr), () => contains(calleeOf(instr).body, waits));

/** Each call that is left names a callee whose parameters say which of its arguments vary within the group. */
export function settleBarrierCalls(kernel: Func, predicatesAll: boolean | undefined): Func {
  const variants = new Map<Func, Map<string, Func>>();

  function settle(func: Func): Func {
    if (!contains(func.body, callWaits)) return func;
    const marked = withBarrierAtCalls(func);
    if (predicatesAll || predicate(marked) !== marked || predicate(func) !== func) return inlineCalls(func, callWaits);
    const open = new Set<Instr>();
    walk(func.body, (instr) => {
      if (isCompound(instr) && contains([instr], waits)) open.add(instr);
    });
    const { varying } = analyseUniformity(func.body, open, new Set());
    // One callee serves all of this function's calls.
    const varies = new Map<Func, boolean[]>();
    walk(func.body, (instr) => {
      if (!callWaits(instr)) return;
      const before = varies.get(calleeOf(instr));
      varies.set(
        calleeOf(instr),
        instr.args.map((arg, index) => varying.has(arg) || !!before?.[index]),
      );
    });
    return rewrite(func, (b, instr, args) =>
      callWaits(instr) ? b.call(variantOf(calleeOf(instr), varies.get(calleeOf(instr)) as boolean[]), args) : undefined,
    );
  }

  const variantOf = (callee: Func, varies: readonly boolean[]): Func =>
    entry(
      entry(variants, callee, () => new Map<string, Func>()),
      varies.join(),
      () => {
        const b = new Rewriter();
        const params = callee.params.map((old, index) => ({ ...old, varies: varies[index] }));
        for (const [index, old] of callee.params.entries()) b.replace(old, params[index]);
        return settle({ ...b.run(callee), params });
      },
    );

  return settle(kernel);
}

const withBarrierAtCalls = (func: Func): Func =>
  rewrite(func, (b, instr): Value | undefined => {
    if (callWaits(instr)) b.append({ op: "barrier", type: VOID, args: [], global: false });
    return undefined;
  });

/** With procedures there is no one order of accesses, so every barrier orders a buffer that is written and read. */
export function widenAllBarriers(kernel: Func): Func {
  const [written, read] = [new Set<Storage>(), new Set<Storage>()];
  for (const { body } of withProcedures(kernel)) {
    walk(body, (instr) => {
      if (!("storage" in instr) || instr.storage.kind !== "buffer" || instr.op === "length") return;
      (instr.op === "read" ? read : written).add(instr.storage);
    });
  }
  if (![...written].some((storage) => read.has(storage))) return kernel;
  return mapWithProcedures(kernel, (func) =>
    rewrite(func, (b, instr) => (instr.op === "barrier" ? b.append({ ...instr, global: true }) : undefined)),
  );
}
