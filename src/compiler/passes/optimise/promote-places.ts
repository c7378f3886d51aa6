// Scalar promotion: keeps a place in memory that a loop stores to in a register while the loop runs, as for
// `out[i] += x`. It is stored afterwards only if the loop did store, so no other work-item's value is overwritten.

import { type Aliasing, concernsMemory, type Footprint, isSamePlace } from "../../analysis/aliasing.js";
import { analyseLoop } from "../../analysis/loops.js";
import { type Builder, FALSE, TRUE } from "../../ir/builder.js";
import type { Body, Func, Instr, Load, Local, Loop, Store } from "../../ir/nodes.js";
import { rewrite, VisitorRewriter } from "../../ir/rewrite.js";
import { accessBytes, BOOL } from "../../ir/types.js";
import { accessedType, bodiesOf, contains, isCompound, isExit } from "../../ir/walk.js";
import { entry } from "../../maps.js";

interface Place {
  readonly accesses: readonly (Load | Store)[];
  readonly stores: readonly Store[];
  readonly register: Local;
  /** Something else in the loop may read it, so its stores stay where they are. */
  readonly isWatched: boolean;
}

/** `mostWords` bounds the registers that one loop may take. Gives `undefined` if nothing is promoted. */
export function promotePlaces(func: Func, aliasing: Aliasing, mostWords: number): Func | undefined {
  if (!contains(func.body, (instr) => instr.op === "loop")) return undefined;
  let hasPromoted = false;
  const result = rewrite(func, (b, instr) => {
    if (instr.op !== "loop") return undefined;
    const loop = { ...instr, body: b.rewriteBody(instr.body) };
    const places = choosePlaces(loop, aliasing, mostWords);
    hasPromoted ||= places.length > 0;
    if (places.length) emitPromoted(b, loop, places);
    else b.append(loop);
    return null;
  });
  return hasPromoted ? result : undefined;
}

function choosePlaces(loop: Loop, aliasing: Aliasing, mostWords: number): Place[] {
  const { inside } = analyseLoop(loop);
  const effects = [...inside].filter(concernsMemory);
  const fixed = effects.filter(
    (instr): instr is Load | Store =>
      (instr.op === "load" || instr.op === "store") && !instr.volatile && !inside.has(instr.args[0]),
  );
  const places: Place[] = [];
  const tried: Footprint[] = [];
  let words = 0;
  for (const store of fixed) {
    const [footprint, type] = [aliasing.footprintOf(store), accessedType(store)];
    const size = Math.ceil(accessBytes(type) / 4);
    if (store.op !== "store" || type.space || words + size > mostWords) continue;
    if (tried.some((other) => isSamePlace(other, footprint))) continue;
    tried.push(footprint);
    const accesses = fixed.filter(
      (other) => accessedType(other) === type && isSamePlace(aliasing.footprintOf(other), footprint),
    );
    const others = effects.filter((other) => !(accesses as Instr[]).includes(other));
    if (others.some((other) => aliasing.mayWrite(other, footprint))) continue;
    const stores = accesses.filter((access) => access.op === "store");
    const isWatched = others.some((other) => aliasing.mayRead(other, footprint));
    if (isWatched && stores.length === accesses.length) continue;
    words += size;
    places.push({ accesses, stores, isWatched, register: { name: "held", type } });
  }
  return places;
}

/** Numbers the stretches of straight code. Two instructions in one stretch run equally often. */
function numberStretches(whole: Body): Map<Instr, number> {
  const numbers = new Map<Instr, number>();
  let count = 0;
  function visit(body: Body): void {
    let stretch = count++;
    for (const instr of body) {
      numbers.set(instr, stretch);
      for (const inner of bodiesOf(instr)) visit(inner);
      if (isCompound(instr) && contains([instr], isExit)) stretch = count++;
    }
  }
  visit(whole);
  return numbers;
}

function emitPromoted(b: Builder, loop: Loop, places: readonly Place[]): void {
  // Places that are stored together share a flag, so that their last stores can be joined into a vector.
  const stretches = numberStretches(loop.body);
  const groups = new Map<string, { isDirty: Local; members: Place[] }>();
  const roles = new Map<Instr, { register: Local; isDirty?: Local }>();
  for (const place of places) {
    const { accesses, stores, register, isWatched } = place;
    const key = [...new Set(stores.map((store) => stretches.get(store)))].join();
    const group = isWatched
      ? undefined
      : entry(groups, key, () => ({ isDirty: { name: "stored", type: BOOL }, members: [] }));
    group?.members.push(place);
    for (const access of accesses) roles.set(access, { register, isDirty: group?.isDirty });
    const load = accesses.find((access) => access.op === "load");
    b.set(register, load ? b.emit({ ...load }) : b.constant(register.type, 0));
  }
  for (const { isDirty } of groups.values()) b.set(isDirty, FALSE);

  function writeBack(into: Builder): void {
    for (const { isDirty, members } of groups.values()) {
      into.if(into.get(isDirty), () => {
        for (const {
          stores: [store],
          register,
        } of members)
          into.emit({ ...store, args: [store.args[0], into.get(register)] });
      });
    }
  }

  const { exits } = analyseLoop(loop);
  const promoter = new VisitorRewriter((inner, instr, args) => {
    if (exits.has(instr) && !(instr.op === "break" && instr.target === loop.label)) writeBack(inner);
    const role = roles.get(instr);
    if (!role) return undefined;
    if (instr.op === "load") return inner.get(role.register);
    inner.set(role.register, args[1]);
    if (!role.isDirty) return undefined;
    inner.set(role.isDirty, TRUE);
    return null;
  });
  b.append({ ...loop, body: promoter.rewriteBody(loop.body) });
  writeBack(b);
}
