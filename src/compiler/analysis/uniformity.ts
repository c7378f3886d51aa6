// Finds which values and which points of control may differ between the work-items of a group.
// It is never cleverer than WGSL's own analysis, which has the last word on where a barrier may stand.

import type { Body, Instr, Label, Local, Value } from "../ir/nodes.js";
import { bodiesOf, isCollective, isCompound, isExit, isPlainExit, isProcedureCall, walk } from "../ir/walk.js";
import { entry } from "../maps.js";

/** Every work-item gets here together. */
export const UNIFORM = 0;
/** So does every one that has not returned. Those that have may run along, as long as they change nothing. */
const THINNED = 1;
export const DIVERGENT = 2;

export interface Uniformity {
  /** The level of control at which an instruction runs. */
  readonly levels: ReadonlyMap<Instr, number>;
  /** The level inside a compound instruction. */
  readonly inside: ReadonlyMap<Instr, number>;
  readonly varying: ReadonlySet<Value | Local>;
}

const UNIFORM_INPUTS = new Set(["workgroup_id", "num_workgroups", "range"]);

const SOURCES = new Set<Instr["op"]>(["load", "atomic", "printf", "subgroupQuery", "collective", "update", "texture"]);

function isSource(instr: Instr): boolean {
  if (instr.op === "workItem") return instr.query === "globalId" || instr.query === "localId";
  if (instr.op === "input") return !UNIFORM_INPUTS.has(instr.builtin);
  if (instr.op === "read") return instr.storage.writable;
  if (instr.op === "length") return instr.storage.writable;
  return SOURCES.has(instr.op) || isProcedureCall(instr) || isCollective(instr);
}

/** A work-item that returns a value cannot run along, as a later `return` would replace its result. */
const isGone = (exit: Instr): boolean => exit.op === "return" && !exit.args.length;

/**
 * `open` holds the compound instructions that predication would take apart; it would guard any other as a whole.
 * `forced` holds those to be treated as divergent whatever their condition.
 */
export function analyseUniformity(body: Body, open: ReadonlySet<Instr>, forced: ReadonlySet<Instr>): Uniformity {
  const levels = new Map<Instr, number>();
  const inside = new Map<Instr, number>();
  const varying = new Set<Value | Local>();
  const exitLists = new Map<Instr, Instr[]>();
  let changed = true;

  const labelOf = (instr: Instr): Label | undefined =>
    instr.op === "block" || instr.op === "loop" ? instr.label : undefined;
  const escapes = (exit: Instr, from: Instr): boolean => exit.op !== "break" || exit.target !== labelOf(from);
  /** The exits that end or leave a compound instruction. */
  const exitsOf = (instr: Instr): Instr[] =>
    entry(exitLists, instr, () =>
      bodiesOf(instr)
        .flat()
        .flatMap((inner) =>
          isCompound(inner) ? exitsOf(inner).filter((exit) => escapes(exit, inner)) : isExit(inner) ? [inner] : [],
        ),
    );
  const diverges = (exit: Instr): boolean => levels.get(exit) === DIVERGENT;

  function mark(thing: Value | Local): void {
    changed ||= !varying.has(thing);
    varying.add(thing);
  }

  function levelInside(instr: Instr, level: number): number {
    if (forced.has(instr) || instr.args.some((arg) => varying.has(arg))) return DIVERGENT;
    const exits = exitsOf(instr);
    if (!open.has(instr)) return exits.some(diverges) || (level === THINNED && !isPlainExit(instr)) ? DIVERGENT : level;
    if (instr.op === "loop") return exits.some(diverges) ? DIVERGENT : level;
    // WGSL sees work-items meet again after a block only if nothing leaves it for somewhere else.
    const splits = exits.some((exit) => diverges(exit) && !escapes(exit, instr));
    return splits && exits.some((exit) => escapes(exit, instr)) ? DIVERGENT : level;
  }

  function visit(list: Body, start: number, isOpen: boolean): void {
    let level = start;
    for (const instr of list) {
      changed ||= level === DIVERGENT && isExit(instr) && !diverges(instr);
      levels.set(instr, level);
      if (isCompound(instr)) {
        inside.set(instr, levelInside(instr, level));
        for (const inner of bodiesOf(instr)) visit(inner, inside.get(instr) as number, open.has(instr));
        for (const exit of exitsOf(instr)) {
          if (diverges(exit) && escapes(exit, instr))
            level = Math.max(level, isGone(exit) && isOpen ? THINNED : DIVERGENT);
        }
      } else if (
        level === DIVERGENT ||
        isSource(instr) ||
        instr.args.some((arg) => varying.has(arg)) ||
        (instr.op === "get" && varying.has(instr.local))
      ) {
        mark(instr.op === "set" ? instr.local : instr);
      }
    }
  }

  walk(body, ({ args }) => {
    for (const arg of args) if (arg.op === "param" && arg.varies) varying.add(arg);
  });
  while (changed) {
    changed = false;
    visit(body, UNIFORM, true);
  }
  return { levels, inside, varying };
}
