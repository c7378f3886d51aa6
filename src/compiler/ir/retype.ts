// A rewriter that replaces some types by others throughout a function.

import { entry } from "../maps.js";
import type { Const, Func, Instr, Local, Value } from "./nodes.js";
import { Rewriter } from "./rewrite.js";
import type { Type } from "./types.js";
import { contains } from "./walk.js";

export abstract class Retyper extends Rewriter {
  private readonly locals = new Map<Local, Local>();

  protected abstract typeFor(type: Type): Type;
  /** Only asked about constants whose type changes. */
  protected abstract constantFor(old: Const): Value;
  /** Replaces an instruction that computes with a changed type. `undefined` keeps it, under the new type. */
  protected abstract lower(instr: Instr, args: readonly Value[]): Value | undefined;

  protected concerns(instr: Instr): boolean {
    return this.changes(instr) || instr.args.some((arg) => this.changes(arg));
  }

  protected changes({ type }: { readonly type: Type }): boolean {
    return this.typeFor(type) !== type;
  }

  override valueFor(old: Value): Value {
    return old.op === "const" && this.changes(old) ? this.constantFor(old) : super.valueFor(old);
  }

  override run(func: Func): Func {
    if (!func.params.some((param) => this.changes(param)) && !contains(func.body, (instr) => this.concerns(instr))) {
      return { ...func, result: this.typeFor(func.result) };
    }
    const params = func.params.map((old) => {
      const param = { ...old, type: this.typeFor(old.type) };
      this.replace(old, param);
      return param;
    });
    return { ...super.run(func), params, result: this.typeFor(func.result) };
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    if (!this.concerns(instr)) return this.copy(instr, args);
    const type = this.typeFor(instr.type);
    if (instr.op !== "get" && instr.op !== "set") return this.lower(instr, args) ?? this.copy({ ...instr, type }, args);
    const { name, type: held } = instr.local;
    const local = entry(this.locals, instr.local, () => ({ name, type: this.typeFor(held) }));
    return this.emit({ ...instr, type, args, local });
  }
}
