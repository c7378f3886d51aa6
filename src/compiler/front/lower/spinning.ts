// Finds loops that only wait for another work-item.

import { advancesItself } from "../../analysis/waiting.js";
import type { Body, BuiltinCall, Instr } from "../../ir/nodes.js";
import { constantOf, walk } from "../../ir/walk.js";

const isAtomicCall = (instr: Instr): instr is BuiltinCall => instr.op === "builtin" && instr.fn.startsWith("atom");
const isSetToConstant = (instr: Instr): boolean =>
  instr.op === "store" && instr.args[0].type.space === "private" && instr.args[1].op === "const";

/** Whether an atomic function only reads, or tries to take a lock. */
function isPoll({ fn, args }: BuiltinCall, resetsExpected: boolean): boolean {
  if (/_load|test_and_set/.test(fn)) return true;
  // Each failure updates what is expected, so without a reset the loop only retries.
  if (fn.includes("compare_exchange")) return resetsExpected;
  const operand = args[1] && constantOf(args[1]);
  return /xchg|exchange|_or|_and/.test(fn) ? operand !== undefined : fn.includes("_add") && Number(operand) === 0;
}

/** A longer loop is taken to do some work, which also bounds the search. */
const LONGEST_SPIN = 200;

/** The read or the call with which a loop polls memory, if it does nothing else that could bring about its end. */
export function pollOf(body: Body, waits: (instr: Instr) => boolean): Instr | undefined {
  const all: Instr[] = [];
  walk(body, (instr) => void all.push(instr));
  const own = new Set(all);
  // This also visits what it adds, and so looks into the callees' callees.
  for (const instr of all) {
    if (all.length > LONGEST_SPIN) return undefined;
    if (instr.op === "call") walk(instr.callee.body, (inner) => void all.push(inner));
  }
  const calls = all.filter(({ op }) => op === "call");
  const resetsExpected = all.some(isSetToConstant);
  const polls = all.filter((instr) =>
    isAtomicCall(instr)
      ? isPoll(instr, resetsExpected)
      : instr.op === "load" && instr.volatile && instr.args[0].type.space !== "private",
  );
  const works = (instr: Instr): boolean =>
    (isAtomicCall(instr) && !polls.includes(instr) && !instr.fn.endsWith("fence")) ||
    (["store", "loop"].includes(instr.op) && !isSetToConstant(instr)) ||
    waits(instr);
  if (!polls.length || all.some(works)) return undefined;
  return advancesItself(all, [...polls, ...calls]) ? undefined : own.has(polls[0]) ? polls[0] : calls[0];
}
