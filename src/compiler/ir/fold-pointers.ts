// Moves casts between address spaces out of the way, so that most generic pointers become ordinary ones.

import type { Builder } from "./builder.js";
import type { Instr, Value } from "./nodes.js";
import { uncast } from "./walk.js";

export function foldPointerCast(b: Builder, instr: Instr): Value | undefined {
  const { args, type } = instr;
  if (instr.op === "select" && type.space) {
    const [yes, no] = [uncast(args[1]), uncast(args[2])];
    return yes.type !== type && yes.type === no.type ? b.bitcast(b.select(args[0], yes, no), type) : undefined;
  }
  if (!args[0]?.type.space) return undefined;
  if (instr.op === "convert" && args[0].op === "const") return b.constant(type, 0);
  const source = uncast(args[0]);
  if (source === args[0]) return undefined;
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
