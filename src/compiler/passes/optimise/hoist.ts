// Loop-invariant code motion. It moves loads that nothing in their loop can change, and slow arithmetic, to before
// the loop. Cheap arithmetic is left to the driver, which knows how many registers are free.
// No load traps in WGSL, so one may be moved out of a branch, or out of a loop that makes no trip.

import { type Aliasing, concernsMemory } from "../../analysis/aliasing.js";
import { analyseLoop } from "../../analysis/loops.js";
import type { Body, Func, Instr, Loop, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes } from "../../ir/types.js";
import { bodiesOf, contains, isAccess, isCompound, isPure, withBodies } from "../../ir/walk.js";

/** A value that only some trips need is charged this many times its size. */
const BRANCH_CHARGE = 3;

/** `mostWords` bounds the registers that one nest of loops may tie up. Gives `undefined` if nothing moves. */
export function hoistInvariants(func: Func, aliasing: Aliasing, mostWords: number): Func | undefined {
  if (!contains(func.body, (instr) => instr.op === "loop")) return undefined;
  const tiedUp = new Map<Instr, number>();
  let hasMoved = false;
  const result = rewrite(func, (b, instr) => {
    if (instr.op !== "loop") return undefined;
    // Inner loops go first, so that what leaves them may leave this one too.
    const loop = { ...instr, body: b.rewriteBody(instr.body) };
    const { inside } = analyseLoop(loop);
    const held = [...inside].reduce((most, each) => Math.max(most, tiedUp.get(each) ?? 0), 0);
    const { moved, words } = chooseInvariants(loop, aliasing, mostWords - held);
    hasMoved ||= moved.size > 0;
    for (const each of inside) if (moved.has(each)) b.append(each);
    tiedUp.set(b.append(moved.size ? { ...loop, body: without(loop.body, moved) } : loop), held + words);
    return null;
  });
  return hasMoved ? result : undefined;
}

const without = (body: Body, gone: ReadonlySet<Instr>): Body =>
  body.flatMap((instr) => {
    if (gone.has(instr)) return [];
    return contains([instr], (inner) => gone.has(inner)) ? withBodies(instr, (inner) => without(inner, gone)) : instr;
  });

/** A user's function may never return, when given what the loop's own tests would have kept from it. */
const maySpeculate = (instr: Instr): boolean =>
  isPure(instr) && instr.op !== "texture" && instr.op !== "image" && (instr.op !== "call" || !!instr.callee.library);

const isSlow = ({ op }: Instr): boolean => op === "div" || op === "rem" || op === "call";

function chooseInvariants(loop: Loop, aliasing: Aliasing, room: number): { moved: Set<Instr>; words: number } {
  const { inside, sets } = analyseLoop(loop);
  const effects = [...inside].filter((instr) => instr.op !== "load" || instr.volatile).filter(concernsMemory);
  const invariant = new Set<Value>();
  const moved = new Set<Instr>();
  let words = 0;

  const isFixed = (value: Value): boolean => !inside.has(value) || invariant.has(value);

  function move(value: Value): void {
    if (inside.has(value)) moved.add(value);
  }

  function isUnchanged(load: Instr): boolean {
    const footprint = aliasing.footprintOf(load);
    return !effects.some((effect) => aliasing.mayWrite(effect, footprint));
  }

  function consider(instr: Instr, charge: number): void {
    const isPlainAccess = isAccess(instr) && instr.op !== "atomic" && !instr.volatile;
    const size = charge * Math.ceil(accessBytes(instr.type) / 4);
    if (isPlainAccess && isFixed(instr.args[0])) {
      if (words + size > room) return;
      if (instr.op === "store" || !isUnchanged(instr)) {
        // With its address outside the loop, the place may yet be promoted to a register.
        move(instr.args[0]);
        return;
      }
    } else if (instr.op === "get" ? sets.has(instr.local) : !maySpeculate(instr) || !instr.args.every(isFixed)) return;
    invariant.add(instr);
    if (!isPlainAccess && !(isSlow(instr) && charge === 1 && words + size <= room)) return;
    words += size;
    move(instr);
  }

  function scan(body: Body, charge: number): void {
    for (const instr of body) {
      if (!isCompound(instr)) consider(instr, charge);
      else for (const inner of bodiesOf(instr)) scan(inner, instr.op === "block" ? charge : BRANCH_CHARGE);
    }
  }

  scan(loop.body, 1);
  // A set's iterator also visits what is added on the way.
  for (const instr of moved) for (const arg of instr.args) move(arg);
  return { moved, words };
}
