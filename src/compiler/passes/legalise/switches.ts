// Splits a switch that has more case values than WGSL promises to allow.

import type { Builder } from "../../ir/builder.js";
import type { Case, Func, Instr, Value } from "../../ir/nodes.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { U32, VOID } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";

/** WGSL's 1,023 include `default`. */
const MOST_VALUES = 1022;

const isTooLong = (instr: Instr): boolean =>
  instr.op === "switch" && instr.cases.reduce((sum, { values }) => sum + values.length, 0) > MOST_VALUES;

export function splitSwitches(func: Func): Func {
  if (!contains(func.body, isTooLong)) return func;
  return rewrite(func, (b, instr, [selector]) => {
    if (instr.op !== "switch" || !isTooLong(instr)) return undefined;
    b.block("chosen", (done) => {
      const leaving = ({ values, body }: Case): Case => ({
        values,
        body: b.collect(() => {
          b.inline(body);
          b.break(done);
        }),
      });
      for (const cases of inChunks(instr.cases)) choose(b, selector, cases.map(leaving));
      b.inline(instr.otherwise);
    });
    return null;
  });
}

function inChunks(cases: readonly Case[]): Case[][] {
  const chunks: Case[][] = [];
  let room = 0;
  for (const each of cases) {
    if (each.values.length > room || !chunks.length) {
      chunks.push([]);
      room = MOST_VALUES;
    }
    chunks[chunks.length - 1].push(each);
    room -= each.values.length;
  }
  return chunks;
}

function choose(b: Rewriter, selector: Value, cases: readonly Case[]): void {
  const [{ values, body }] = cases;
  if (values.length <= MOST_VALUES) b.append({ op: "switch", type: VOID, args: [selector], cases, otherwise: [] });
  else b.append({ op: "if", type: VOID, args: [isAmong(b, selector, values)], whenTrue: body, whenFalse: [] });
}

/** One test for each run of consecutive values. */
function isAmong(b: Builder, selector: Value, values: readonly number[]): Value {
  const runs: { first: number; count: number }[] = [];
  for (const value of Uint32Array.from(values).sort()) {
    const last = runs.at(-1);
    if (last && value === last.first + last.count) last.count++;
    else runs.push({ first: value, count: 1 });
  }
  const word = b.convert(selector, U32);
  return b.any(runs.map(({ first, count }) => b.compare("lt", b.binary("sub", word, first), count)));
}
