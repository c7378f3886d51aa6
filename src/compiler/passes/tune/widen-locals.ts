// Gives each element of a `__local` array of bytes or shorts a word of its own, so that it needs no atomics.

import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { startAlignmentOf } from "../../analysis/layout.js";
import { bytesFromBase } from "../../ir/bits.js";
import { addressOf } from "../../ir/builder.js";
import type { Func, Instr, Value, Variable } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, U32, unsignedOf } from "../../ir/types.js";
import { accessedType, baseOf, isAccess, isNarrow, walk } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { addTo } from "../../maps.js";

/** More group memory than this would leave too few groups running at once. */
const MOST_BYTES = 8192;

export function widenLocals(func: Func, launch: LaunchShape): Func {
  const uses = new Map<Variable, Instr[]>();
  walk(func.body, (instr) => {
    for (const arg of instr.op === "offset" ? [] : instr.args) {
      const base = baseOf(arg);
      if (base.op === "address" && base.type.space === "local") addTo(uses, base.variable, instr);
    }
  });
  const widthOf = (access: Instr): number => accessBytes(accessedType(access));
  const candidates = [...uses].filter(([, all]) => all.every((use) => isNarrow(use) && accessedType(use).lanes === 1));
  if (!candidates.length) return func;

  const congruenceOf = analyseCongruences(func.body, (variable) => startAlignmentOf(variable, launch));
  const widened = new Map<Instr, Value>();
  let total = [...uses.keys()].reduce((sum, { size }) => sum + size, 0);
  for (const [variable, all] of candidates) {
    const width = widthOf(all[0]);
    const size = 4 * Math.ceil(variable.size / width);
    const isElement = (use: Instr): boolean =>
      widthOf(use) === width && alignmentOf(congruenceOf(use.args[0])) >= width;
    if (!all.every(isElement) || total + size - variable.size > MOST_BYTES) continue;
    total += size - variable.size;
    const words = addressOf({ ...variable, size });
    for (const use of all) widened.set(use, words);
  }
  if (!widened.size) return func;
  return rewrite(func, (b, instr, [pointer, value]) => {
    const words = widened.get(instr);
    if (!words || !isAccess(instr) || instr.op === "atomic") return undefined;
    const word = b.offset(words, b.binary("div", bytesFromBase(b, pointer), widthOf(instr)), 4);
    const bits = unsignedOf(accessedType(instr));
    if (instr.op === "load")
      return b.bitcast(b.convert(b.load(U32, word, 4, instr.at, instr.volatile), bits), instr.type);
    b.store(word, b.convert(b.bitcast(value, bits), U32), 4, instr.at, instr.volatile);
    return null;
  });
}
