// Decides which atomics on 64 bits or floats can do without a lock or a retry loop. The quick ways pass through states
// that no atomic may see, so they serve only a memory where every update commutes and nobody looks at the value.

import { memoryOf } from "../../analysis/layout.js";
import { analysePointers } from "../../analysis/points-to.js";
import type { Atomic, Func, Instr, Value, Variable } from "../../ir/nodes.js";
import { F32, isLong, laneBytes } from "../../ir/types.js";
import { accessedType, isAccess, isProcedureCall, walk } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";
import { usedValues } from "./dependencies.js";

/** The updates of one width to one memory that may overlap in time. */
interface Arena {
  /** What is done there: the kinds of update that commute, and `OBSERVES` for anything else. */
  readonly kinds: Set<string>;
  /** Whether its atomics must each take effect at one instant. */
  isStrict: boolean;
}

const OBSERVES = "observes";

function kindOf({ fn, type }: Atomic): string {
  if (fn === "add" || fn === "sub") return isLong(type) || type === F32 ? "sum" : OBSERVES;
  return isLong(type) && (fn === "and" || fn === "or" || fn === "xor") ? fn : OBSERVES;
}

/**
 * Gives the accesses that must each take effect at one instant. Besides atomics, those are the 64-bit loads and
 * volatile stores of the same memory, which a native driver does not tear.
 */
export function findStrictAccesses(func: Func, launch: LaunchShape): Set<Instr> {
  const rootsOf = analysePointers(func.body);
  const used = usedValues(func.body);

  const arenas = new Map<Variable | number, Map<string, Arena>>();
  /** Counts the barriers that every work-item passes once. They end an arena in group memory. */
  let phase = 0;
  const arenasOf = (pointer: Value, bytes: number): Arena[] =>
    [...rootsOf(pointer)].flatMap((root) => {
      if (!root) return [];
      const ofMemory = entry(arenas, memoryOf(root, launch), () => new Map<string, Arena>());
      const key = `${bytes} ${root.space === "local" ? phase : 0}`;
      return entry(ofMemory, key, () => ({ kinds: new Set<string>(), isStrict: false }));
    });

  const accesses = new Map<Instr, Arena[]>();
  function survey(instr: Instr): void {
    if (isProcedureCall(instr)) {
      const reached = instr.args
        .filter(({ type }) => type.space)
        .flatMap((arg) => [4, 8].flatMap((n) => arenasOf(arg, n)));
      for (const arena of reached) arena.kinds.add(OBSERVES);
    }
    if (!isAccess(instr) || accessedType(instr).lanes > 1 || (instr.op === "store" && !instr.volatile)) return;
    // A `__constant` argument may share a buffer with atomics, but none of them changes what it reads.
    if (instr.args[0].type.space === "constant") return;
    const reached = arenasOf(instr.args[0], laneBytes(accessedType(instr)));
    accesses.set(instr, reached);
    if (instr.op !== "atomic" && !instr.volatile) return;
    for (const { kinds } of reached) kinds.add(instr.op === "atomic" && !used.has(instr) ? kindOf(instr) : OBSERVES);
  }
  for (const instr of func.body) {
    if (instr.op === "barrier" && !instr.ordersOnly) phase++;
    walk([instr], survey);
  }

  // An atomic that may reach several arenas is lowered in one way for all, so strictness spreads through it.
  const ofAtomics = [...accesses].flatMap(([instr, reached]) => (instr.op === "atomic" ? [reached] : []));
  const needsStrict = ({ isStrict, kinds }: Arena): boolean => isStrict || kinds.size > 1 || kinds.has(OBSERVES);
  for (let changed = true; changed; ) {
    const spreading = ofAtomics.filter((reached) => reached.some(needsStrict)).flat();
    changed = spreading.some(({ isStrict }) => !isStrict);
    for (const arena of spreading) arena.isStrict = true;
  }
  const isStrict = ([instr, reached]: [Instr, Arena[]]): boolean =>
    (laneBytes(accessedType(instr)) === 8 || (instr.op === "atomic" && instr.type === F32)) &&
    reached.some((arena) => arena.isStrict);
  return new Set([...accesses].filter(isStrict).map(([instr]) => instr));
}
