// Chooses the WGSL array behind each variable, once all its accesses are known: vectors where every access allows,
// else scalars of the one type used, else words, and atomic words where items share a word or use atomics.

import { refusal } from "../errors.js";
import { type Fact, withBits } from "../ir/facts.js";
import type { Atomic, Func, Instr, Load, Storage, Store, Value, Variable } from "../ir/nodes.js";
import { accessBytes, laneBytes, type Type, typeOf, U32 } from "../ir/types.js";
import { accessedType, isAccess, walk } from "../ir/walk.js";
import type { BufferShape, LaunchShape } from "../launch.js";
import { addTo, entry } from "../maps.js";
import type { Target } from "../target.js";
import { alignmentOf, analyseCongruences, type Congruence } from "./congruence.js";
import { type PointsTo, reachedBy } from "./points-to.js";

/** Each work-item has its own copy, and WGSL allows a private array fewer than 65,536 elements. */
const MOST_PRIVATE_BYTES = 2 ** 17;

export type Access = Load | Store | Atomic;

export interface Layout {
  storageOf(variable: Variable): Storage;
  /** Where an access starts within its array. */
  congruenceOf(access: Access): Congruence;
  readonly variables: readonly Variable[];
}

/** How a variable is bound, if it is a buffer. An image that is written through a buffer has a binding to itself. */
export function bufferShapeOf({ argument }: Variable, launch: LaunchShape | undefined): BufferShape | undefined {
  const shape = argument === undefined ? undefined : launch?.args[argument];
  if (shape?.kind !== "image") return shape?.kind === "buffer" ? shape : undefined;
  return (
    shape.view ?? { kind: "buffer", binding: -1 - (argument as number), atStart: true, alignment: 16, granule: 16 }
  );
}

/** Whether it is the block that holds the program's own variables. */
export const isGlobals = (variable: Variable | null): boolean => variable?.space === "global" && !!variable.bytes;

/** The same for variables that may overlap. */
export const memoryOf = (variable: Variable, launch: LaunchShape | undefined): Variable | number =>
  bufferShapeOf(variable, launch)?.binding ?? variable;

export const startAlignmentOf = (variable: Variable, launch: LaunchShape | undefined): number =>
  bufferShapeOf(variable, launch)?.alignment ?? 16;

export function chooseLayout(
  funcs: readonly Func[],
  rootsOf: PointsTo,
  launch: LaunchShape | undefined,
  target: Target,
): Layout {
  const shapeOf = (variable: Variable): BufferShape | undefined => bufferShapeOf(variable, launch);
  const keyOf = (variable: Variable): Variable | number => memoryOf(variable, launch);
  const startAlignment = (variable: Variable): number => startAlignmentOf(variable, launch);

  const variables = new Set<Variable>();
  const accesses = new Map<Variable | number, Access[]>();
  const congruences = new Map<Access, Congruence>();
  /** The functions that name or access each variable. */
  const users = new Map<Variable, Set<Func>>();
  function survey(instr: Instr, func: Func, proven: (value: Value) => Congruence): void {
    for (const arg of instr.args) {
      if (arg.op !== "address") continue;
      variables.add(arg.variable);
      entry(users, arg.variable, () => new Set()).add(func);
    }
    if (!isAccess(instr)) return;
    const roots = reachedBy(instr, rootsOf);
    for (const root of roots) {
      addTo(accesses, keyOf(root), instr);
      entry(users, root, () => new Set()).add(func);
    }
    const known = proven(instr.args[0]);
    // Casts that break the rules of alignment work on CPUs, so they work here. Only where nothing can be proved,
    // behind a pointer with several roots, is the source's promise believed, and then only up to a word.
    const promised = instr.op === "atomic" ? 4 : Math.min(instr.align, 4, ...roots.map(startAlignment));
    const believed = (instr.op === "atomic" || roots.length > 1) && known.modulus < promised && known.remainder === 0;
    congruences.set(instr, believed ? { modulus: promised, remainder: 0 } : known);
  }
  /** The alignment of each pointer parameter. Callers come first, so it is known in time. */
  const passed = new Map<Value, number>();
  const given = (value: Value): Fact | undefined =>
    passed.has(value) ? withBits(value.type, (passed.get(value) as number) - 1, 0) : undefined;
  for (const func of funcs) {
    const proven = analyseCongruences(func.body, startAlignment, given);
    walk(func.body, (instr) => {
      survey(instr, func, proven);
      for (const [at, param] of instr.op === "call" ? instr.callee.params.entries() : []) {
        if (param.type.space) passed.set(param, Math.min(passed.get(param) ?? 16, alignmentOf(proven(instr.args[at]))));
      }
    });
  }
  for (const variable of variables) for (const pointer of variable.pointers ?? []) variables.add(pointer.target);

  const congruenceOf = (access: Access): Congruence => congruences.get(access) as Congruence;
  const coversWhole = (access: Access, bytes: number): boolean =>
    alignmentOf(congruenceOf(access)) >= bytes && accessBytes(accessedType(access)) % bytes === 0;

  function elementFor(all: readonly Access[], granule: number): Type {
    const types = all.map(accessedType).map((type) => (type.space ? U32 : type));
    const agree = types.length > 0 && types.every((type) => type.kind === types[0].kind && laneBytes(type) === 4);
    const fits = (lanes: number): boolean =>
      all.every(({ op }) => op !== "atomic") &&
      granule >= 4 * lanes &&
      types.some((type) => accessBytes(type) > 2 * lanes) &&
      // A store to one component may write the whole vector.
      all.every((access) =>
        access.op === "load" ? congruenceOf(access).modulus >= 4 * lanes : coversWhole(access, 4 * lanes),
      );
    return typeOf(agree ? types[0].kind : "u32", [4, 2].find(fits) ?? 1);
  }

  function storageFor(variable: Variable): Storage {
    const { name, size, space, bytes } = variable;
    const all = accesses.get(keyOf(variable)) ?? [];
    const shape = shapeOf(variable);
    const writable = all.some((access) => access.op !== "load");
    const needsAtomics = (access: Access): boolean =>
      access.op === "atomic" || !!access.volatile || (access.op === "store" && !coversWhole(access, 4));
    const atomic = space !== "private" && writable && all.some(needsAtomics);
    let element =
      target.testing.wordMemory || (space === "constant" && bytes)
        ? U32
        : elementFor(all, atomic ? 4 : (shape?.granule ?? 16));
    if (atomic && element.kind === "f32") element = U32;
    if (shape) {
      const sharing = [...variables].filter((other) => keyOf(other) === shape.binding);
      const indices = sharing.map((other) => other.argument as number).sort((a, b) => a - b);
      return { name, kind: "buffer", element, length: 0, atomic, writable, arguments: [...new Set(indices)] };
    }
    const length = Math.max(1, Math.ceil(size / accessBytes(element)));
    if (space === "private" && size > MOST_PRIVATE_BYTES) {
      throw refusal(
        variable.at,
        `'${name}' takes ${size} bytes of private memory, over the limit of ${MOST_PRIVATE_BYTES}; keep it in a __global buffer`,
      );
    }
    const isShared = variable.shared || (users.get(variable) as Set<Func>)?.size > 1;
    if (!bytes)
      return {
        name,
        kind: space === "local" ? "workgroup" : isShared ? "private" : "function",
        element,
        length,
        atomic,
        writable: true,
      };
    const words = new Uint32Array((length * accessBytes(element)) / 4);
    new Uint8Array(words.buffer).set(bytes);
    if (space === "global") return { name, kind: "buffer", element, length, atomic, writable, words };
    return { name, kind: "table", element: U32, length, atomic: false, writable: false, words };
  }

  const storages = new Map<Variable | number, Storage>();
  return {
    storageOf: (variable) => entry(storages, keyOf(variable), () => storageFor(variable)),
    congruenceOf,
    variables: [...variables],
  };
}
