// Makes a procedure that returns one of its pointers, moved, return how far it moved. Its callers then still know what
// the result points into, and how it is aligned.

import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { returnedParameter } from "../../analysis/parameters.js";
import type { Builder } from "../../ir/builder.js";
import { withBits } from "../../ir/facts.js";
import type { Func, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { I32, U32 } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";

export type Caller = (b: Builder, args: readonly Value[]) => Value;

export function callerByDistance(func: Func): Caller | undefined {
  const index = func.result.space ? returnedParameter(func) : undefined;
  if (index === undefined) return undefined;
  const start = func.params[index];
  const congruenceOf = analyseCongruences(
    func.body,
    () => 1,
    (value) => (value === start ? withBits(value.type, 15, 0) : undefined),
  );
  let unit = 16;
  walk(func.body, ({ op, args }) => {
    if (op === "return") unit = Math.min(unit, alignmentOf(congruenceOf(args[0])));
  });
  const measuring = rewrite(func, (b, { op }, [pointer]) => {
    if (op !== "return") return undefined;
    const bytes = b.binary("sub", b.bitcast(pointer, U32), b.bitcast(start, U32));
    b.return(b.binary("shr", b.convert(bytes, I32), Math.log2(unit)));
    return null;
  });
  const callee = { ...measuring, result: I32 };
  return (b, args) => b.bitcast(b.offset(args[index], b.call(callee, args), unit), func.result);
}
