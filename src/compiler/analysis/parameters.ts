// Summarises what a function does through its pointer parameters, so that a caller need not look inside it.

import type { Func, Value } from "../ir/nodes.js";
import type { Type } from "../ir/types.js";
import { accessedType, baseOf, fixedOffset, isProcedureCall, uncast, walk } from "../ir/walk.js";
import { entry } from "../maps.js";

export interface ParameterAccess {
  /** In bytes from the pointer. Absent if it is only known at run time. */
  readonly offset?: number;
  readonly type: Type;
  readonly writes: boolean;
}

export interface ParameterSummary {
  /** For each parameter. Absent where the pointer may outlast the call, or its address be seen. */
  readonly accesses: readonly (readonly ParameterAccess[] | undefined)[];
  /** Whether it may reach private memory by a pointer that it reads from memory or makes from an integer. */
  readonly followsPointers: boolean;
}

const ELSEWHERE = -1;

const summaries = new WeakMap<Func, ParameterSummary>();

export const mayBePrivate = ({ space }: Type): boolean => space === "private" || space === "generic";

export const summariseParameters = (func: Func): ParameterSummary => entry(summaries, func, () => summarise(func));

function summarise(func: Func): ParameterSummary {
  const accesses = func.params.map((): Map<string, ParameterAccess> | undefined => new Map());
  const sourcesOf = traceParameters(func);
  let followsPointers = false;

  function note(pointer: Value, inner: readonly ParameterAccess[] | undefined): void {
    const start = baseOf(pointer).op === "param" ? fixedOffset(pointer) : undefined;
    for (const index of sourcesOf(pointer)) {
      if (index === ELSEWHERE) continue;
      if (!inner) accesses[index] = undefined;
      for (const { offset: within, type, writes } of inner ?? []) {
        const offset = start === undefined || within === undefined ? undefined : start + within;
        accesses[index]?.set(`${offset} ${type.name} ${writes}`, { offset, type, writes });
      }
    }
  }

  walk(func.body, (instr) => {
    const { op, type, args } = instr;
    if (instr.op === "call" && isProcedureCall(instr)) {
      const callee = summariseParameters(instr.callee);
      followsPointers ||= callee.followsPointers;
      for (const [index, arg] of args.entries()) if (arg.type.space) note(arg, callee.accesses[index]);
      return;
    }
    followsPointers ||= mayBePrivate(type) && (op === "load" || (op === "bitcast" && !args[0].type.space));
    if (op === "set" || (type.space && op !== "load")) return;
    for (const [index, arg] of args.entries()) {
      if (!arg.type.space) continue;
      const isAddress = index === 0 && (op === "load" || op === "store");
      note(arg, isAddress ? [{ offset: 0, type: accessedType(instr), writes: op === "store" }] : undefined);
    }
  });
  return { accesses: accesses.map((each) => each && [...each.values()]), followsPointers };
}

/** The index of the parameter that every pointer which a function returns is derived from, if there is one. */
export function returnedParameter(func: Func): number | undefined {
  const sourcesOf = traceParameters(func);
  const sources = new Set<number>();
  walk(func.body, ({ op, args }) => {
    if (op === "return") for (const source of sourcesOf(args[0])) sources.add(source);
  });
  const [only] = sources;
  return sources.size === 1 && only !== ELSEWHERE ? only : undefined;
}

/** Gives the indices of the parameters that a pointer may have been derived from, and `ELSEWHERE` for any other source. */
function traceParameters({ body }: Func): (pointer: Value) => ReadonlySet<number> {
  const sets = new Map<object, Set<number>>();
  const sourcesOf = (pointer: Value): Set<number> => {
    const base = baseOf(pointer);
    return entry(sets, base.op === "get" ? base.local : base, () => new Set(firstSources(base)));
  };
  for (let changed = true; changed; ) {
    changed = false;
    walk(body, (instr) => {
      const { op, type, args } = instr;
      const derives = op === "set" ? !!args[0].type.space : !!type.space && op !== "load" && op !== "offset";
      if (!derives) return;
      const into = instr.op === "set" ? entry(sets, instr.local, () => new Set()) : sourcesOf(instr);
      const { size } = into;
      for (const arg of args) if (arg.type.space) for (const index of sourcesOf(arg)) into.add(index);
      changed ||= into.size > size;
    });
  }
  return sourcesOf;
}

function firstSources(base: Value): number[] {
  if (base.op === "param") return [base.index];
  const passesOn = base.op === "get" || base.op === "select" || uncast(base) !== base;
  return passesOn ? [] : [ELSEWHERE];
}
