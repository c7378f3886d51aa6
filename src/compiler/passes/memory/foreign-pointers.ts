// An address means nothing outside its launch. Following one that another launch left in a buffer would silently
// reach the wrong memory, so that is refused.

import { refusal } from "../../errors.js";
import type { Body, Instr, Local, Value } from "../../ir/nodes.js";
import { contains, isAccess, walk } from "../../ir/walk.js";

const isInBuffer = ({ args }: Instr): boolean => args[0].type.space === "global";
const readsPointer = (instr: Instr): boolean => instr.op === "load" && !!instr.type.space && isInBuffer(instr);

/** A pointer can also be stored as an integer. */
const mayWritePointer = (instr: Instr): boolean =>
  (instr.op === "store" && !!instr.args[1].type.space && isInBuffer(instr)) ||
  (instr.op === "bitcast" && !!instr.args[0].type.space);

export function refuseForeignPointers(body: Body): void {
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
