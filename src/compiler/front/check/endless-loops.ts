// A CPU soon crashes in a loop that counts an unsigned number down past zero. A GPU hangs in it.

import { isUnsigned } from "../../ir/types.js";
import type { Expr } from "../tree.js";
import { isInteger, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import { isNull } from "./constants.js";

/** Whether a value is unsigned, or was until it was promoted. */
function isNeverNegative(value: Expr): boolean {
  if (value.type.kind === "numeric" && isUnsigned(value.type.ir)) return true;
  const from = value.kind === "convert" ? value.left : undefined;
  return !!from && isInteger(from.type) && sizeOf(from.type) < sizeOf(value.type) && isNeverNegative(from);
}

export function checkLoopCondition({ reporter }: Unit, condition: Expr): void {
  if (condition.kind !== "compare" || (condition.op !== "ge" && condition.op !== "le")) return;
  const { op, left, right } = condition;
  const [value, bound] = op === "ge" ? [left, right] : [right, left];
  if (!isNull(bound) || !isNeverNegative(value)) return;
  const remedy = "count in a signed type, or write 'for (i = n + 1; i-- > 0;)'";
  reporter.advise(condition.at, `an unsigned value is always at least 0, so this never ends the loop; ${remedy}`);
}
