// Redundant-load and dead-store elimination. A load of what this work-item has just loaded or stored takes that
// value, and a store goes if another overwrites it before anything can read it.

import { type Aliasing, concernsMemory, covers, type Footprint, isSamePlace } from "../../analysis/aliasing.js";
import type { Body, Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessedType, bodiesOf, contains, isCompound, isExit, walk } from "../../ir/walk.js";

/** Each remembered value may tie up a register, and each access is compared with all that are remembered. */
const MOST_REMEMBERED = 48;

interface Remembered {
  readonly access: Instr;
  readonly footprint: Footprint;
}

const contentOf = (access: Instr): Value => (access.op === "store" ? access.args[1] : access);

/** Gives `undefined` if every access is needed. */
export function forwardAccesses(func: Func, aliasing: Aliasing): Func | undefined {
  const known = new Map<Instr, Value>();
  const dead = new Set<Instr>();

  function effectsOf(instr: Instr): Instr[] {
    const effects: Instr[] = [];
    walk([instr], (inner) => {
      if (concernsMemory(inner)) effects.push(inner);
    });
    return effects;
  }

  function scan(body: Body, inherited: readonly Remembered[]): void {
    let held = inherited;
    /** The stores of this list that nothing has read yet. */
    let unread: readonly Remembered[] = [];
    for (const instr of body) {
      if (!isCompound(instr) && !concernsMemory(instr)) continue;
      const isPlain = (instr.op === "load" || instr.op === "store") && !instr.volatile;
      const own = isPlain ? { access: instr, footprint: aliasing.footprintOf(instr) } : undefined;
      const source = own && instr.op === "load" ? held.find((other) => holdsSame(other, own)) : undefined;
      if (source) {
        known.set(instr, contentOf(source.access));
        continue;
      }
      const effects = effectsOf(instr);
      const kept = held.filter(({ footprint }) => !effects.some((effect) => aliasing.mayWrite(effect, footprint)));
      for (const inner of bodiesOf(instr)) scan(inner, instr.op === "loop" ? kept : held);
      held = own ? [...kept.slice(-MOST_REMEMBERED), own] : kept;

      if (isCompound(instr) && contains([instr], isExit)) unread = [];
      unread = unread.filter(({ footprint }) => !effects.some((effect) => aliasing.mayRead(effect, footprint)));
      if (!own || instr.op !== "store") continue;
      for (const { access, footprint } of unread) if (covers(own.footprint, footprint)) dead.add(access);
      unread = [...unread.filter(({ access }) => !dead.has(access)).slice(-MOST_REMEMBERED), own];
    }
  }

  scan(func.body, []);
  if (!known.size && !dead.size) return undefined;
  return rewrite(func, (b, instr) => {
    const value = known.get(instr);
    if (value) return b.valueFor(value);
    return dead.has(instr) ? null : undefined;
  });
}

const holdsSame = (a: Remembered, b: Remembered): boolean =>
  accessedType(a.access) === accessedType(b.access) && isSamePlace(a.footprint, b.footprint);
