// Which `set`s each `get` may see.

import type { Body, Instr, Label, Local } from "../ir/nodes.js";
import { assignedLocals, bodiesOf, isExit } from "../ir/walk.js";
import { ScopedMap } from "./scoped-map.js";

/** One `set`, or the meeting of several paths. */
export interface Definition {
  readonly set?: Instr;
  readonly sources: Definition[];
}

/** Maps each `get` to what it sees. One that nothing reaches is left out. */
export function reachingDefinitions(body: Body): Map<Instr, Definition> {
  const seen = new Map<Instr, Definition>();
  const current = new ScopedMap<Local, Definition>();
  const exits = new Map<Label, Map<Local, Definition>>();

  const meetings = (locals: Iterable<Local>): Map<Local, Definition> =>
    new Map(Array.from(locals, (local) => [local, { sources: [] }]));

  function arrive(meeting: Map<Local, Definition>): void {
    for (const [local, { sources }] of meeting) {
      const definition = current.get(local);
      if (definition && definition !== sources.at(-1)) sources.push(definition);
    }
  }

  function leave(meeting: Map<Local, Definition>): void {
    for (const [local, definition] of meeting) current.set(local, definition);
  }

  function visitBranches(branches: readonly Body[]): void {
    const mark = current.mark();
    const outcomes: Map<Local, Definition | undefined>[] = [];
    for (const branch of branches) {
      visit(branch);
      if (!isExit(branch.at(-1))) outcomes.push(current.changesSince(mark));
      current.rollBack(mark);
    }
    const after = meetings(outcomes.flatMap((outcome) => [...outcome.keys()]));
    for (const [local, { sources }] of after) {
      for (const outcome of outcomes) {
        const definition = outcome.get(local) ?? current.get(local);
        if (definition && definition !== sources.at(-1)) sources.push(definition);
      }
    }
    leave(after);
  }

  function visit(list: Body): void {
    for (const instr of list) {
      if (instr.op === "set") current.set(instr.local, { set: instr, sources: [] });
      else if (instr.op === "get") {
        const definition = current.get(instr.local);
        if (definition) seen.set(instr, definition);
      } else if (instr.op === "break") arrive(exits.get(instr.target) as Map<Local, Definition>);
      else if (instr.op === "if" || instr.op === "switch") visitBranches(bodiesOf(instr));
      else if (instr.op === "block" || instr.op === "loop") {
        const assigned = assignedLocals(instr.body);
        const after = meetings(assigned);
        const next = instr.op === "loop" ? meetings(assigned) : after;
        exits.set(instr.label, after);
        if (instr.op === "loop") {
          arrive(next);
          leave(next);
        }
        visit(instr.body);
        if (!isExit(instr.body.at(-1))) arrive(next);
        leave(after);
      }
    }
  }

  visit(body);
  return seen;
}
