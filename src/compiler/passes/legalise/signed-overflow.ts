// Computes without sign where a signed sum, product or shift may overflow. WGSL says that it wraps, but Safari
// leaves it to Metal, where overflow is undefined.

import { analyseLoop } from "../../analysis/loops.js";
import type { Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { unsignedOf } from "../../ir/types.js";
import { constantOf, contains, walk } from "../../ir/walk.js";

const WRAPS = new Set<Instr["op"]>(["add", "sub", "mul", "shl", "neg"]);

export function unsignArithmetic(func: Func): Func {
  const steps = counterSteps(func);
  const mayOverflow = (instr: Instr): boolean => instr.type.kind === "i32" && WRAPS.has(instr.op) && !steps.has(instr);
  if (!contains(func.body, mayOverflow)) return func;
  return rewrite(func, (b, instr, args) => {
    if (!mayOverflow(instr)) return undefined;
    const type = unsignedOf(instr.type);
    // Appended, because folding would take the conversions out again.
    const unsigned = b.append({ ...instr, type, name: undefined, args: args.map((arg) => b.convert(arg, type)) });
    return b.append({ op: "convert", type: instr.type, args: [unsigned] });
  });
}

/** The `i++` of each `for (; i < n; i++)`, and the like downwards. It cannot overflow, and must keep its shape. */
function counterSteps({ body }: Func): Set<Instr> {
  const steps = new Set<Instr>();
  walk(body, (loop) => {
    if (loop.op !== "loop") return;
    const { counted, sets } = analyseLoop(loop);
    if (!counted) return;
    const { local, counter, op, step, subtracts, head } = counted;
    const [next] = (sets.get(local) as Instr[])[0].args;
    const nearsBound = op === (subtracts ? "gt" : "lt") && constantOf(step) === 1;
    // The test must have passed, and have seen the counter with its sign.
    if (nearsBound && next.args[0] === counter && !head.includes(next)) steps.add(next);
  });
  return steps;
}
