// Lowers `printf`. The host has the program's own constant strings, so `%s` sends only a pointer to one of those. Any
// other text travels in the record itself.

import { u32 } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { accessBytes, I32, typeOf, U32 } from "../../ir/types.js";
import { PRINTED_TEXT_BYTES, PRINTED_TEXT_VECTOR } from "../../printed-text.js";
import { fixedAddress } from "../check/static-data.js";
import type { Token } from "../token.js";
import type { CFunction, Expr, ExprOf } from "../tree.js";
import { type CType, sizeOf, UINT } from "../types.js";
import { clear } from "./aggregates.js";
import { lowerValue } from "./expressions.js";
import type { Frame } from "./frame.js";

const TEXT: CType = { kind: "array", element: UINT, length: PRINTED_TEXT_BYTES / 4 };

/** Whether a kernel has a `__constant` argument that may hold text. */
export const mayPrintArguments = ({ type }: CFunction): boolean =>
  type.params.some(
    (param) =>
      param.kind === "pointer" &&
      param.space === "constant" &&
      (param.target.kind !== "numeric" || sizeOf(param.target) === 1),
  );

const isOwnString = (frame: Frame, text: Expr, { type }: Value): boolean =>
  type.space === "constant" && (!frame.settings.printsArguments || !!fixedAddress(text));

export function lowerPrintf(frame: Frame, { format, args, texts, at }: ExprOf<"printf">): Value {
  const values = args.map((arg) => lowerValue(frame, arg));
  const sent = values.flatMap((value, index) => {
    if (!texts.has(index) || isOwnString(frame, args[index], value)) return [value];
    const precision = texts.get(index) ?? Number.POSITIVE_INFINITY;
    if (precision === "*" || precision > PRINTED_TEXT_BYTES) {
      const limit = `prints at most ${PRINTED_TEXT_BYTES} bytes of text that is not a literal`;
      frame.reporter.advise(args[index].at, `'%s' ${limit}; print it in pieces with '%.${PRINTED_TEXT_BYTES}s'`);
    }
    const most =
      precision === "*" ? frame.convert(values[index - 1], U32) : u32(Math.min(precision, PRINTED_TEXT_BYTES));
    return textAt(frame, value, most, args[index].at);
  });
  return frame.emit({ op: "printf", type: I32, args: sent, format, at: frame.position(at) });
}

/** Reads up to the final zero and no further than `most`, so that it stays inside the object. */
function textAt(frame: Frame, pointer: Value, most: Value, at: Token): Value[] {
  const copied = frame.temporary("text", TEXT, at);
  clear(frame, TEXT, copied);
  const count = frame.select(frame.compare("lt", most, PRINTED_TEXT_BYTES), most, PRINTED_TEXT_BYTES);
  frame.block("text", (end) => {
    frame.repeat(count, (index) => {
      const byte = frame.load(typeOf("u8"), frame.offset(pointer, index), 1, frame.position(at));
      frame.if(frame.compare("eq", byte, 0), () => frame.break(end));
      frame.store(frame.offset(copied.pointer, index), byte, 1);
    });
  });
  const step = accessBytes(PRINTED_TEXT_VECTOR);
  return Array.from({ length: PRINTED_TEXT_BYTES / step }, (_, i) =>
    frame.load(PRINTED_TEXT_VECTOR, frame.offset(copied.pointer, i * step), copied.align),
  );
}
