// Builds a new function from an old one, an instruction at a time. Nearly every pass is one of these.

import { entry } from "../maps.js";
import { Builder } from "./builder.js";
import type { Body, Func, Instr, Label, Local, Value } from "./nodes.js";
import { VOID } from "./types.js";
import { isFree, withBodies } from "./walk.js";

const FIELDLESS = new Set<Instr["op"]>([
  ...(["add", "sub", "mul", "div", "and", "or", "xor", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge"] as const),
  ...(["not", "select", "convert", "bitcast", "construct", "extract"] as const),
]);
export const isFieldless = ({ op }: Instr): boolean => FIELDLESS.has(op);

export class Rewriter extends Builder {
  /** Whether every instruction is made anew. Otherwise one that has not changed is shared with the old function. */
  protected cloning = false;
  private hasCloned = false;
  private readonly values = new Map<Value, Value>();
  private readonly labels = new Map<Label, Label>();

  /** Emits what replaces `instr`, whose arguments have become `args`, and gives its value if it has one. */
  protected visit(instr: Instr, args: readonly Value[]): Value | undefined {
    return this.copy(instr, args);
  }

  /** What an old value has become. Override it to replace constants, parameters and addresses. */
  valueFor(old: Value): Value {
    return this.values.get(old) ?? old;
  }

  replace(old: Value, value: Value): void {
    this.values.set(old, value);
  }

  /** Sends the old breaks from a block or loop somewhere else, until it is next rewritten itself. */
  redirect(old: Label, label: Label): void {
    this.labels.set(old, label);
  }

  /** Rewrites each instruction of an old list into the present one. */
  inline(body: Body): void {
    for (let at = 0; at < body.length && !this.ended; at++) this.rewriteOne(body[at]);
  }

  /** The same, for code that will stand in the new function more than once. */
  duplicate(body: Body): void {
    const { cloning } = this;
    this.cloning = true;
    this.hasCloned = true;
    this.inline(body);
    this.cloning = cloning;
  }

  protected rewriteOne(instr: Instr): void {
    let args = instr.args;
    for (let index = 0; index < args.length; index++) {
      const value = this.valueFor(args[index]);
      if (value === args[index]) continue;
      if (args === instr.args) args = args.slice();
      (args as Value[])[index] = value;
    }
    const value = this.visit(instr, args);
    if (!value || instr.type === VOID) return;
    if (value !== instr) {
      if (instr.name && !isFree(value)) value.name ??= instr.name;
      this.values.set(instr, value);
    } else if (this.hasCloned) this.values.delete(instr);
  }

  rewriteBody(body: Body): Instr[] {
    return this.collect(() => this.inline(body));
  }

  run(func: Func): Func {
    return { ...func, body: this.rewriteBody(func.body) };
  }

  /** The label for what a block or loop becomes. A clone needs one of its own. */
  protected relabel(old: Label): Label {
    const label = this.cloning ? { name: old.name } : old;
    this.redirect(old, label);
    return label;
  }

  protected labelFor(old: Label): Label {
    return this.labels.get(old) ?? old;
  }

  /** Emits `instr` unchanged but for its arguments, with its lists rewritten. A constant condition is resolved. */
  copy(instr: Instr, args: readonly Value[]): Value | undefined {
    switch (instr.op) {
      case "if":
      case "switch": {
        const [selector] = args;
        if (selector.op !== "const") return this.emit(withBodies({ ...instr, args }, (body) => this.rewriteBody(body)));
        if (instr.op === "if") this.inline(selector.value ? instr.whenTrue : instr.whenFalse);
        else {
          const chosen = instr.cases.find(({ values }) =>
            values.some((value) => (value | 0) === (Number(selector.value) | 0)),
          );
          this.inline(chosen?.body ?? instr.otherwise);
        }
        return undefined;
      }
      case "block":
      case "loop": {
        const label = this.relabel(instr.label);
        return this.emit({ ...instr, label, body: this.rewriteBody(instr.body) });
      }
      case "break":
        return this.emit({ ...instr, target: this.labelFor(instr.target) });
      default:
        return args === instr.args && !this.cloning ? this.append(instr) : this.emit(withArgs(instr, args));
    }
  }
}

/** Spelling out the commonest shapes is several times faster than a spread. */
function withArgs(instr: Instr, args: readonly Value[]): Instr {
  const { op, type, name } = instr;
  if (instr.op === "get" || instr.op === "set") return { op: instr.op, type, args, local: instr.local };
  return isFieldless(instr) ? ({ op, type, args, name } as Instr) : { ...instr, args };
}

/** Makes a copy of some code, with locals of its own, for another builder. */
export class Copier extends Rewriter {
  protected override cloning = true;
  private readonly locals = new Map<Local, Local>();

  emitInto(b: Builder, body: Body): void {
    for (const instr of this.rewriteBody(body)) b.append(instr);
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op !== "get" && instr.op !== "set") return this.copy(instr, args);
    const local = entry(this.locals, instr.local, () => ({ ...instr.local }));
    return this.append({ op: instr.op, type: instr.type, args, local });
  }
}

/** Gives the replacement's value, `null` for a replacement with no value, or `undefined` to keep the instruction. */
export type Visitor = (b: Rewriter, instr: Instr, args: readonly Value[]) => Value | null | undefined;

export function rewrite(func: Func, visitor: Visitor): Func {
  return new VisitorRewriter(visitor).run(func);
}

export class VisitorRewriter extends Rewriter {
  constructor(private readonly visitor: Visitor) {
    super();
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const value = this.visitor(this, instr, args);
    return value === undefined ? this.copy(instr, args) : (value ?? undefined);
  }
}
