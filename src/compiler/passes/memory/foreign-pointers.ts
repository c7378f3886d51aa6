// An address means nothing outside its launch. Following one that another launch left in a buffer would silently
// reach the wrong memory, so that is refused.

import { isGlobals } from "../../analysis/layout.js";
import { onlyRoot, type PointsTo } from "../../analysis/points-to.js";
import { refusal } from "../../errors.js";
import type { Body, Instr, Local, Value, Variable } from "../../ir/nodes.js";
import { contains, isAccess, walk } from "../../ir/walk.js";

const isBuffer = (root: Variable | null): boolean => root?.space === "global" && !isGlobals(root);
const storesPointer = ({ op, args }: Instr): boolean => op === "store" && !!args[1].type.space;

export function refuseForeignPointers(body: Body, rootsOf: PointsTo): void {
  const mayPointInto = (pointer: Value, test: (root: Variable | null) => boolean): boolean =>
    [...rootsOf(pointer)].some(test);
  const isInBuffer = ({ args }: Instr): boolean => mayPointInto(args[0], isBuffer);
  const readsPointer = (instr: Instr): boolean => instr.op === "load" && !!instr.type.space && isInBuffer(instr);
  // A pointer can also be stored as an integer.
  const mayWritePointer = (instr: Instr): boolean =>
    (storesPointer(instr) && isInBuffer(instr)) ||
    (instr.op === "bitcast" && !instr.type.space && !!instr.args[0].type.space);

  walk(body, (instr) => {
    if (instr.op !== "store" || !storesPointer(instr) || !isGlobals(onlyRoot(rootsOf(instr.args[0])) ?? null)) return;
    if (!isBuffer(onlyRoot(rootsOf(instr.args[1])) ?? null)) return;
    throw refusal(
      instr.at,
      "this keeps a pointer into a buffer in a variable that outlasts the launch, and a buffer's address lasts for one " +
        "launch only; keep an index in its place, and pass the buffer to each kernel",
    );
  });
  if (!contains(body, readsPointer) || contains(body, mayWritePointer)) return;
  const foreign = new Set<Value | Local>();
  for (let size = -1; size < foreign.size; ) {
    size = foreign.size;
    walk(body, (instr) => {
      if (isAccess(instr) && foreign.has(instr.args[0])) {
        throw refusal(
          instr.at,
          "this pointer is read from a buffer, but this kernel stores none there, and an address lasts for one launch " +
            "only; store an index into the buffer in its place",
        );
      }
      const inherits = instr.op === "get" ? foreign.has(instr.local) : instr.args.some((arg) => foreign.has(arg));
      if (instr.op === "set" && inherits) foreign.add(instr.local);
      else if (readsPointer(instr) || (inherits && instr.type.space)) foreign.add(instr);
    });
  }
}
