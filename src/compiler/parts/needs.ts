// What some IR asks of the built-ins and the library, as plain data that may come from a worker.

import type { Body, Func, Instr } from "../ir/nodes.js";
import { isFloat, isLong, type Type } from "../ir/types.js";
import { contains, walk } from "../ir/walk.js";
import { groupPartFor } from "../passes/groups/needs.js";
import type { CodeOptions, CompiledProgram } from "../program.js";

/** A call to a built-in, with its types by name. */
export interface NeededCall {
  readonly fn: string;
  readonly signature: string;
  readonly type: string;
  readonly args: readonly string[];
}

export interface Needs {
  /** The parts that passes use, for operators and for kinds of argument. */
  readonly parts: Set<string>;
  /** One call for each overload. */
  readonly calls: Map<string, NeededCall>;
}

const isEmulatedFloat = ({ kind }: Type): boolean => kind === "f64" || kind === "f16";

/** The parts that hold the functions which `passes/legalise/soft-floats.ts` calls in place of an operator. */
function addOperatorParts({ op, type, args }: Instr, options: CodeOptions, parts: Set<string>): void {
  const operand = args[0]?.type ?? type;
  if (isEmulatedFloat(type) || isEmulatedFloat(operand)) parts.add("soft");
  if (options.doubles === "pairs" && (type.kind === "f64" || operand.kind === "f64")) parts.add("pairs");
  if ((op === "div" || op === "rem") && isLong(type)) parts.add("long");
  if (op === "convert" && (isLong(type) ? isFloat(operand) : isFloat(type) && isLong(operand))) parts.add("long");
  if (op === "div" && type.kind === "f32" && options.exactDivideSqrt) parts.add("exact-float");
}

/** Gathers the needs of code and of all that it calls. Each function is read once. */
export class NeedsFinder {
  private readonly seen = new Set<Func>();

  constructor(
    private readonly options: CodeOptions,
    readonly needs: Needs = { parts: new Set(), calls: new Map() },
  ) {}

  addFunc(func: Func): void {
    if (this.seen.has(func)) return;
    this.seen.add(func);
    this.addBody(func.body);
  }

  addBody(body: Body): void {
    const { parts, calls } = this.needs;
    walk(body, (instr) => {
      addOperatorParts(instr, this.options, parts);
      const groupPart = groupPartFor(instr);
      if (groupPart) parts.add(groupPart);
      if (instr.op === "switch" || instr.args.some(({ type }) => type.space === "private")) parts.add("oversize");
      if (instr.op === "call") this.addFunc(instr.callee);
      if (instr.op !== "builtin") return;
      const { fn, signature } = instr;
      const key = `${fn}(${signature})`;
      if (!calls.has(key)) {
        calls.set(key, { fn, signature, type: instr.type.name, args: instr.args.map(({ type }) => type.name) });
      }
    });
  }
}

export function needsOf({ kernels, options }: CompiledProgram): Needs {
  const finder = new NeedsFinder(options);
  for (const { func, args } of kernels) {
    finder.addFunc(func);
    if (contains(func.body, ({ op }) => op === "call")) finder.needs.parts.add("procedures").add("oversize");
    const images = args.filter(({ kind }) => kind === "image");
    if (images.length) finder.needs.parts.add("images");
    // An image of halves may be held in a buffer, where the shader converts them.
    if (images.some(({ readOnly, type }) => !readOnly || type === "image1d_buffer_t")) finder.needs.parts.add("soft");
  }
  return finder.needs;
}
