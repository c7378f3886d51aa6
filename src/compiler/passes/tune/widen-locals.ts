// Gives each element of a `__local` array of bytes or shorts a word of its own, so that it needs no atomics.

import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { startAlignmentOf } from "../../analysis/layout.js";
import { addressOf } from "../../ir/builder.js";
import type { Func, Instr, Value, Variable } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, I32, isSigned, type Type, U32, unsignedOf } from "../../ir/types.js";
import { accessedType, baseOf, isAccess, isNarrow, walk } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { addTo } from "../../maps.js";
import { inUnits, type Offset, plus, ZERO } from "../memory/offsets.js";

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
  const widened = new Map<Instr, { words: Value; element: Type }>();
  let total = [...uses.keys()].reduce((sum, { size }) => sum + size, 0);
  for (const [variable, all] of candidates) {
    const width = widthOf(all[0]);
    const size = 4 * Math.ceil(variable.size / width);
    const isElement = (use: Instr): boolean =>
      widthOf(use) === width && alignmentOf(congruenceOf(use.args[0])) >= width;
    if (!all.every(isElement) || total + size - variable.size > MOST_BYTES) continue;
    total += size - variable.size;
    const words = addressOf({ ...variable, size });
    const first = accessedType(all[0]);
    const element = isSigned(first) ? first : unsignedOf(first);
    for (const use of all) widened.set(use, { words, element });
  }
  if (!widened.size) return func;
  const loaded = new Map<Instr, Value>();
  return rewrite(func, (b, instr, [pointer, value]) => {
    const whole = instr.op === "convert" ? loaded.get(instr.args[0]) : undefined;
    if (whole) return b.convert(whole, instr.type);
    const wide = widened.get(instr);
    if (!wide || !isAccess(instr) || instr.op === "atomic") return undefined;
    const word = b.offset(wide.words, inUnits(b, offsetFromBase(pointer), widthOf(instr)), 4);
    // The word holds the element as C would promote it, so a load that is promoted needs nothing more.
    const promoted = isSigned(wide.element) ? I32 : U32;
    if (instr.op === "store") {
      b.store(word, b.convert(b.bitcast(value, wide.element), promoted), 4, instr.at, instr.volatile);
      return null;
    }
    const held = b.load(promoted, word, 4, instr.at, instr.volatile);
    if (instr.type === wide.element) loaded.set(instr, held);
    return b.bitcast(b.convert(held, wide.element), instr.type);
  });
}

const offsetFromBase = (pointer: Value): Offset =>
  pointer.op === "offset" ? plus(offsetFromBase(pointer.args[0]), pointer.args[1], pointer.stride) : ZERO;
