// Builds a new function from an old one, an instruction at a time. Nearly every pass is one of these.

import { Builder } from "./builder.js";
import type { Body, Func, Instr, Label, Local, Value } from "./nodes.js";
import { entry, isFree, withBodies } from "./walk.js";

export class Rewriter extends Builder {
  protected values = new Map<Value, Value>();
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

  /** Rewrites each instruction of an old list into the present one. */
  inline(body: Body): void {
    for (const instr of body) {
      if (this.ended) return;
      const args = instr.args.length ? instr.args.map((arg) => this.valueFor(arg)) : instr.args;
      const value = this.visit(instr, args);
      if (!value || instr.type.kind === "void") continue;
      if (instr.name && !isFree(value)) value.name ??= instr.name;
      this.values.set(instr, value);
    }
  }

  rewriteBody(body: Body): Instr[] {
    return this.collect(() => this.inline(body));
  }

  run(func: Func): Func {
    return { ...func, body: this.rewriteBody(func.body) };
  }

  /** Gives a copy of a block or loop a label of its own. */
  protected relabel(old: Label): Label {
    const label = { name: old.name };
    this.labels.set(old, label);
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
        return this.emit({ ...instr, args });
    }
  }
}

/** Makes a copy of some code, with locals of its own, for another builder. */
export class Copier extends Rewriter {
  private readonly locals = new Map<Local, Local>();

  emitInto(b: Builder, body: Body): void {
    for (const instr of this.rewriteBody(body)) b.append(instr);
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (instr.op !== "get" && instr.op !== "set") return this.copy(instr, args);
    return this.emit({ ...instr, args, local: entry(this.locals, instr.local, () => ({ ...instr.local })) });
  }
}

/** Gives the replacement's value, `null` for a replacement with no value, or `undefined` to keep the instruction. */
export type Visitor = (b: Rewriter, instr: Instr, args: readonly Value[]) => Value | null | undefined;

export function rewrite(func: Func, visitor: Visitor): Func {
  return new VisitorRewriter(visitor).run(func);
}

class VisitorRewriter extends Rewriter {
  constructor(private readonly visitor: Visitor) {
    super();
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const value = this.visitor(this, instr, args);
    return value === undefined ? this.copy(instr, args) : (value ?? undefined);
  }
}
