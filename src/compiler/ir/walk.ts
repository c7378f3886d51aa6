// Questions about the shape of the IR that many passes ask.

import type { Atomic, Body, If, Instr, Label, Load, Local, Scalar, Store, Value, Variable } from "./nodes.js";
import { accessBytes, type Type } from "./types.js";

const NO_BODIES: readonly Body[] = [];

/** The lists that an instruction holds. */
export function bodiesOf(instr: Instr): readonly Body[] {
  switch (instr.op) {
    case "if":
      return [instr.whenTrue, instr.whenFalse];
    case "block":
    case "loop":
      return [instr.body];
    case "switch":
      return [...instr.cases.map((each) => each.body), instr.otherwise];
    default:
      return NO_BODIES;
  }
}

/** A copy of an instruction with each of its lists replaced. */
export function withBodies(instr: Instr, replace: (body: Body) => Body): Instr {
  switch (instr.op) {
    case "if":
      return { ...instr, whenTrue: replace(instr.whenTrue), whenFalse: replace(instr.whenFalse) };
    case "block":
    case "loop":
      return { ...instr, body: replace(instr.body) };
    case "switch": {
      const cases = instr.cases.map(({ values, body }) => ({ values, body: replace(body) }));
      return { ...instr, cases, otherwise: replace(instr.otherwise) };
    }
    default:
      return instr;
  }
}

export const isCompound = ({ op }: Instr): boolean => op === "if" || op === "block" || op === "loop" || op === "switch";
export const isExit = (instr: Instr | undefined): boolean => instr?.op === "break" || instr?.op === "return";
/** `if (c) break;` or `if (c) return;` */
export const isPlainExit = (instr: Instr): instr is If =>
  instr.op === "if" && !instr.whenFalse.length && instr.whenTrue.length === 1 && isExit(instr.whenTrue[0]);
/** Whether a value stands in no list. */
export const isFree = ({ op }: Value): boolean => op === "const" || op === "param" || op === "address";

/** Visits every instruction in source order, each before those that it holds. */
export function walk(body: Body, visit: (instr: Instr) => void): void {
  // Until the engine has optimised it, an indexed loop is far quicker than `for...of`.
  for (let at = 0; at < body.length; at++) {
    const instr = body[at];
    visit(instr);
    if (isCompound(instr)) for (const inner of bodiesOf(instr)) walk(inner, visit);
  }
}

export function contains(body: Body, test: (instr: Instr) => boolean): boolean {
  for (let at = 0; at < body.length; at++) {
    const instr = body[at];
    if (test(instr)) return true;
    if (isCompound(instr)) for (const inner of bodiesOf(instr)) if (contains(inner, test)) return true;
  }
  return false;
}

export function sizeOfBody(body: Body): number {
  let size = 0;
  walk(body, () => size++);
  return size;
}

export const breaksFrom = (body: Body, label: Label): boolean =>
  contains(body, (instr) => instr.op === "break" && instr.target === label);

export function assignedLocals(body: Body): Set<Local> {
  const locals = new Set<Local>();
  walk(body, (instr) => {
    if (instr.op === "set") locals.add(instr.local);
  });
  return locals;
}

const EFFECTS = new Set<Instr["op"]>([
  ...([
    "set",
    "store",
    "atomic",
    "builtin",
    "barrier",
    "collective",
    "printf",
    "write",
    "update",
    "uniformRead",
  ] as const),
  ...(["if", "block", "loop", "switch", "break", "return"] as const),
]);

export const isCollective = (instr: Instr): boolean => instr.op === "intrinsic" && /^(subgroup|quad)/.test(instr.fn);

/** Such a call may read and write any memory that other functions can reach, and may wait at barriers. */
export const isProcedureCall = (instr: Instr): boolean => instr.op === "call" && !!instr.callee.procedure;

/** Whether an instruction must run even if its value goes unused. It holds once calls are linked. */
export const hasEffect = (instr: Instr): boolean =>
  instr.type.kind === "void" || EFFECTS.has(instr.op) || isProcedureCall(instr);

/** Whether a value depends on its arguments alone, so that it may be moved or shared. */
export function isPure(instr: Instr): boolean {
  const { op } = instr;
  return !(hasEffect(instr) || op === "get" || op === "load" || isCollective(instr) || readsWritable(instr));
}

const readsWritable = (instr: Instr): boolean => instr.op === "read" && instr.storage.writable;

/** The value of a constant scalar, or of a vector whose lanes are all that constant. */
export function constantOf(value: Value): Scalar | undefined {
  if (value.op === "const") return value.value;
  if (value.op !== "construct") return undefined;
  const first = value.args[0];
  if (first.op !== "const") return undefined;
  return value.args.every((lane) => lane.op === "const" && Object.is(lane.value, first.value))
    ? first.value
    : undefined;
}

export const isConstant = (value: Value): boolean =>
  value.op === "const" || (value.op === "construct" && value.args.every((lane) => lane.op === "const"));

export function sameValue(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.op === "const") return b.op === "const" && a.type === b.type && Object.is(a.value, b.value);
  return a.op === "address" && b.op === "address" && a.variable === b.variable;
}

export const isAccess = (instr: Instr): instr is Load | Store | Atomic =>
  instr.op === "load" || instr.op === "store" || instr.op === "atomic";
export const accessedType = (instr: Instr): Type => (instr.op === "store" ? instr.args[1].type : instr.type);
/** Whether it loads or stores less than a word. */
export const isNarrow = (instr: Instr): boolean => isAccess(instr) && accessBytes(accessedType(instr)) < 4;

/** The value that a pointer was derived from by `offset` alone. */
export function baseOf(pointer: Value): Value {
  let base = pointer;
  while (base.op === "offset") base = base.args[0];
  return base;
}

/** The pointer that this one was cast from, or else itself. */
export const uncast = (pointer: Value): Value =>
  pointer.op === "bitcast" && pointer.type.space && pointer.args[0].type.space ? pointer.args[0] : pointer;

/** How many bytes a pointer is from its base, if that is constant. */
export function fixedOffset(pointer: Value): number | undefined {
  let offset = 0;
  for (let step = pointer; step.op === "offset"; step = step.args[0]) {
    const index = step.args[1];
    if (index.op !== "const") return undefined;
    offset += (Number(index.value) | 0) * step.stride;
  }
  return offset;
}

/** Where a pointer points, if that is a fixed place in one variable. */
export function fixedPlace(pointer: Value): { variable: Variable; offset: number } | undefined {
  const [base, offset] = [baseOf(pointer), fixedOffset(pointer)];
  return base.op === "address" && offset !== undefined ? { variable: base.variable, offset } : undefined;
}
