// Finds the calls that ask for more ordering of memory than WebGPU has. Its atomics are relaxed, and only its
// barriers order anything, within one work-group.

import type { BuiltinCall, Value } from "../../ir/nodes.js";
import { constantOf } from "../../ir/walk.js";
import {
  GLOBAL_MEM_FENCE,
  orderIndexOf,
  RELAXED_ORDER,
  SUB_GROUP_SCOPE,
  WORK_GROUP_SCOPE,
  WORK_ITEM_SCOPE,
} from "../../memory-orders.js";

const ORDERED_ATOMIC = /^atomic_(fetch_|load|store|exchange|compare_exchange_|flag_)/;

const isOneOf = (value: Value | undefined, ...constants: number[]): boolean =>
  !!value && constants.includes(Number(constantOf(value)));
const staysInGroup = (scope: Value | undefined): boolean =>
  isOneOf(scope, WORK_ITEM_SCOPE, WORK_GROUP_SCOPE, SUB_GROUP_SCOPE);
const namesGlobal = (flags: Value): boolean => (Number(constantOf(flags)) & GLOBAL_MEM_FENCE) !== 0;

/** Whom a fence or barrier asks to see its global memory in order, if WebGPU cannot show them. */
function unservedScope({ fn, args }: BuiltinCall): "group" | "device" | undefined {
  const [flags, second, third] = args;
  if (!/fence$|_group_barrier$/.test(fn) || !namesGlobal(flags)) return undefined;
  if (fn.endsWith("barrier")) return second && !staysInGroup(second) ? "device" : undefined;
  if (isOneOf(second, RELAXED_ORDER) || isOneOf(third, WORK_ITEM_SCOPE)) return undefined;
  return staysInGroup(third) ? "group" : "device";
}

const FENCE_ADVICE = {
  group: "does not order global memory on WebGPU; use barrier(CLK_GLOBAL_MEM_FENCE)",
  device:
    "does not order memory between work-groups on WebGPU; pass the data through atomics, or read it in a later launch",
};

/** The warning for a call, if it needs one. */
export function orderingAdvice(call: BuiltinCall): string | undefined {
  const { fn, args } = call;
  const scope = unservedScope(call);
  if (scope) return `'${fn}' ${FENCE_ADVICE[scope]}`;
  if (!ORDERED_ATOMIC.test(fn) || isOneOf(args[orderIndexOf(fn)], RELAXED_ORDER)) return undefined;
  return (
    `'${fn}' is atomic, but on WebGPU it does not order other memory, as acquire, release and seq_cst would; ` +
    "say memory_order_relaxed if that is enough, or else publish the data with a barrier or in a later launch"
  );
}
