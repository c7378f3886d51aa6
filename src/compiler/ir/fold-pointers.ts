// Moves casts between address spaces out of the way, so that most generic pointers become ordinary ones.

import type { Builder } from "./builder.js";
import type { Instr, Value } from "./nodes.js";

/** The pointer that this one was cast from. */
const uncast = (value: Value): Value | undefined =>
  value.op === "bitcast" && value.type.space && value.args[0].type.space ? value.args[0] : undefined;

export function foldPointerCast(b: Builder, instr: Instr): Value | undefined {
  const { args, type } = instr;
  if (instr.op === "select") {
    const [yes, no] = [uncast(args[1]), uncast(args[2])];
    return yes && yes.type === no?.type ? b.bitcast(b.select(args[0], yes, no), type) : undefined;
  }
  if (!args[0]?.type.space) return undefined;
  if (instr.op === "convert" && args[0].op === "const") return b.constant(type, 0);
  const source = uncast(args[0]);
  if (!source) return undefined;
  switch (instr.op) {
    case "offset":
      return b.bitcast(b.offset(source, args[1], instr.stride), type);
    case "load":
    case "store":
    case "atomic":
      return b.emit({ ...instr, args: [source, ...args.slice(1)] });
    case "convert":
      // A `const` table at program scope is `global` to the source.
      return type.space === (source.type.space === "constant" ? "global" : source.type.space)
        ? b.bitcast(source, type)
        : b.constant(type, 0);
    default:
      return undefined;
  }
}
