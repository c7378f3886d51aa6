// Recognises the branch that `&&` or `||` makes, when skipping it leads straight to a `break` or `return`.

import { valueWhen } from "../../ir/fold.js";
import type { Body, Instr, Local, Value } from "../../ir/nodes.js";
import { isPlainExit } from "../../ir/walk.js";

/** The exit that follows `body[at]` and is certain to be taken when that `if`'s `condition` is false. */
export function exitWhenSkipped(
  body: Body,
  at: number,
  condition: Value,
  known: (local: Local) => Value | undefined,
): Instr | undefined {
  const get = body[at + 1];
  if (get?.op !== "get" || get.type !== condition.type) return undefined;
  const negated = body[at + 2]?.op === "not" && body[at + 2].args[0] === get;
  const test = body[at + (negated ? 3 : 2)];
  if (!test || !isPlainExit(test) || test.args[0] !== (negated ? body[at + 2] : get)) return undefined;
  const [exit] = test.whenTrue;
  const held = known(get.local);
  return held && valueWhen(held, condition, 0) === Number(!negated) && !exit.args.length ? exit : undefined;
}
