// Turns a block into plain branches where it can: `if (c) { A; break } B` is `if (c) { A } else { B }`.
// That is the usual shape of an inlined early return and of `continue`.

import type { Body, Instr, Label } from "../../ir/nodes.js";
import { breaksFrom, isCompound, isExit, withBodies } from "../../ir/walk.js";

/** Each break that is removed nests the rest one level deeper. */
const MOST_LEVELS = 8;

/** The same code with no break to `label`, taking the end of `body` as that break's destination. */
export function withoutBreaks(body: Body, label: Label, levels = MOST_LEVELS): Body | undefined {
  const at = body.findIndex((instr) => breaksFrom([instr], label));
  if (at < 0) return body;
  const before = body.slice(0, at);
  const instr = body[at];
  const rest = body.slice(at + 1);
  if (instr.op === "break") return before;
  if (levels === 0) return undefined;
  const replacement = rest.length ? absorb(instr, rest) : instr;
  if (!replacement) return undefined;
  if (replacement.op === "loop" || replacement.op === "block") {
    return [...before, retarget(replacement, label, replacement.label)];
  }
  let failed = false;
  const result = withBodies(replacement, (inner) => {
    const cleared = withoutBreaks(inner, label, levels - 1);
    failed ||= !cleared;
    return cleared ?? inner;
  });
  return failed ? undefined : [...before, result];
}

/** Moves what follows an `if` into its only branch that goes on. */
function absorb(instr: Instr, rest: Body): Instr | undefined {
  if (instr.op !== "if") return undefined;
  if (isExit(instr.whenTrue.at(-1))) {
    return isExit(instr.whenFalse.at(-1)) ? instr : { ...instr, whenFalse: [...instr.whenFalse, ...rest] };
  }
  return isExit(instr.whenFalse.at(-1)) ? { ...instr, whenTrue: [...instr.whenTrue, ...rest] } : undefined;
}

function retarget(instr: Instr, from: Label, to: Label): Instr {
  if (instr.op === "break" && instr.target === from) return { ...instr, target: to };
  return isCompound(instr) ? withBodies(instr, (body) => body.map((inner) => retarget(inner, from, to))) : instr;
}
