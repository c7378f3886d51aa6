// Mends a function in which a pass has moved values into narrower lists than their uses, by passing them in locals.

import type { Body, Func, Instr, Local, Value } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { bodiesOf, isFree } from "../../ir/walk.js";
import { entry } from "../../maps.js";

export function repairScopes(func: Func): Func {
  const visible = new Set<Value>();
  const carriers = new Map<Value, Local>();
  (function scan(body: Body): void {
    for (const instr of body) {
      for (const arg of instr.args) {
        if (!isFree(arg) && !visible.has(arg))
          entry(carriers, arg, () => ({ name: arg.name ?? "value", type: arg.type }));
      }
      for (const inner of bodiesOf(instr)) scan(inner);
      visible.add(instr);
    }
    for (const instr of body) visible.delete(instr);
  })(func.body);
  return carriers.size ? new Carrier(carriers).run(func) : func;
}

class Carrier extends Rewriter {
  constructor(private readonly carriers: ReadonlyMap<Value, Local>) {
    super();
  }

  override valueFor(old: Value): Value {
    const local = this.carriers.get(old);
    return local ? this.get(local) : super.valueFor(old);
  }

  // A fold could reach through a value to an argument that is out of scope too.
  override emit(instr: Instr): Value {
    return this.append(instr);
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const value = this.copy(instr, args);
    const local = this.carriers.get(instr);
    if (local) this.set(local, value as Value);
    return value;
  }
}
