// Which `set`s each `get` may see.

import type { Block, Body, Instr, Label, Local, Loop } from "../ir/nodes.js";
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

  function arrive(meeting: Map<Local, Definition>, changes?: ReadonlyMap<Local, Definition | undefined>): void {
    for (const [local, { sources }] of meeting) {
      const definition = changes?.get(local) ?? current.get(local);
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
    for (const outcome of outcomes) arrive(after, outcome);
    leave(after);
  }

  function visitLabelled({ op, label, body: inner }: Block | Loop): void {
    const assigned = assignedLocals(inner);
    const after = meetings(assigned);
    const next = op === "loop" ? meetings(assigned) : after;
    exits.set(label, after);
    if (op === "loop") {
      arrive(next);
      leave(next);
    }
    visit(inner);
    if (!isExit(inner.at(-1))) arrive(next);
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
      else if (instr.op === "block" || instr.op === "loop") visitLabelled(instr);
    }
  }

  visit(body);
  return seen;
}
