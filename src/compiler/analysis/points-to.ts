// Which variables each pointer may point into. `null` among them means that it may point nowhere.

import type { Body, Func, Instr, Local, Value, Variable } from "../ir/nodes.js";
import type { Type } from "../ir/types.js";
import { baseOf, walk } from "../ir/walk.js";
import { entry } from "../maps.js";

export type Roots = ReadonlySet<Variable | null>;
/** What holds a pointer. A function stands for its result. */
export type Holder = Value | Local | Func;
export type PointsTo = (pointer: Holder) => Roots;

const NOWHERE: Roots = new Set([null]);

/** A `const` table at program scope is `global` to the source, and `constant` here. */
export const mayBeIn = (type: Type) => (root: Variable | null) =>
  !root ||
  root.space === type.space ||
  type.space === "generic" ||
  (type.space === "global" && root.space === "constant");

/**
 * For one function alone. A pointer that may have come from another function has `null` among its roots, and may then
 * point into variables that are not among them.
 */
export const analysePointers = (body: Body): PointsTo => analyse([{ body }], false);

/** For a kernel and all its procedures, where every root is known. */
export const analyseProgramPointers = (funcs: readonly Func[]): PointsTo => analyse(funcs, true);

function analyse(funcs: readonly (Func | { body: Body })[], isWhole: boolean): PointsTo {
  const sets = new Map<object, Set<Variable | null>>();
  /** What a pointer read from memory or made from an integer may point into. */
  const escaped = new Set<Variable | null>([null]);
  const flows: { instr: Instr; func: Func }[] = [];

  function rootsOf(pointer: Holder): Roots {
    const base = "op" in pointer ? baseOf(pointer) : pointer;
    if (!("op" in base)) return entry(sets, base, () => new Set());
    if (base.op === "const" || (!isWhole && (base.op === "param" || base.op === "call"))) return NOWHERE;
    if (base.op === "address") return entry(sets, base.variable, () => new Set([base.variable]));
    return entry(sets, base.op === "get" ? base.local : base.op === "call" ? base.callee : base, () => new Set());
  }

  let changed = true;
  function flow(from: Iterable<Variable | null>, into: Roots): void {
    const { size } = into;
    for (const root of from) (into as Set<Variable | null>).add(root);
    changed ||= into.size > size;
  }

  const tables = new Set<Variable>();
  for (const func of funcs) {
    walk(func.body, (instr) => {
      for (const arg of instr.args) if (arg.op === "address" && arg.variable.bytes) tables.add(arg.variable);
      const concerns = instr.type.space || instr.args.some((arg) => arg.type.space);
      if (concerns && instr.op !== "offset") flows.push({ instr, func: func as Func });
    });
  }
  for (const table of tables) {
    // Another launch may have kept a pointer to one of the program's variables in another.
    if (table.space === "global") escaped.add(table);
    for (const { target } of table.pointers ?? []) {
      escaped.add(target);
      tables.add(target);
    }
  }

  function follow(instr: Instr, func: Func): void {
    const { op, args, type } = instr;
    if (op === "set") flow(rootsOf(args[0]), rootsOf(instr.local));
    else if (op === "select") for (const arg of args.slice(1)) flow(rootsOf(arg), rootsOf(instr));
    else if (op === "store" && args[1].type.space) flow(rootsOf(args[1]), escaped);
    else if (op === "bitcast" && args[0].type.space) flow(rootsOf(args[0]), type.space ? rootsOf(instr) : escaped);
    else if (op === "convert") flow([null, ...rootsOf(args[0])].filter(mayBeIn(type)), rootsOf(instr));
    else if ((op === "load" || op === "bitcast") && type.space)
      flow([...escaped].filter(mayBeIn(type)), rootsOf(instr));
    else if (op === "return" && isWhole) flow(rootsOf(args[0]), rootsOf(func));
    else if (op === "call" && isWhole) {
      for (const [index, arg] of args.entries())
        if (arg.type.space) flow(rootsOf(arg), rootsOf(instr.callee.params[index]));
    }
  }

  while (changed) {
    changed = false;
    for (const { instr, func } of flows) follow(instr, func);
  }
  return rootsOf;
}

/** The variables that an access may reach. Nothing changes a table, but an atomic may stand for a load of one. */
export const reachedBy = ({ op, args }: Instr, rootsOf: PointsTo): Variable[] =>
  [...rootsOf(args[0])].filter(
    (root): root is Variable =>
      !!root && (op === "load" || root.space !== "constant" || (op === "atomic" && !!root.bytes)),
  );

/** The one variable that a pointer always points into, if there is one. */
export function onlyRoot(roots: Roots): Variable | undefined {
  const [first] = roots;
  return roots.size === 1 && first ? first : undefined;
}
