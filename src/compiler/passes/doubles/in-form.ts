// Lets a function of the library that is written for a working form serve as a built-in on `double`.

import { libraryFunction } from "../../builtins/library.js";
import { Builder, parameter } from "../../ir/builder.js";
import type { Func } from "../../ir/nodes.js";
import { typeOf } from "../../ir/types.js";
import { entry } from "../../maps.js";
import type { WorkingForm } from "./working-forms.js";

const DOUBLE = typeOf("f64");
const wrappers = new WeakMap<Func, Func>();

/** Unpacks each operand and packs the result. Once that is inlined, the operations around it undo both. */
export function onDoubles(func: Func, { prefix, type }: WorkingForm): Func {
  return entry(wrappers, func, () => {
    const b = new Builder();
    const params = func.params.map((each) => parameter(each.index, each.type === type ? DOUBLE : each.type, "x"));
    const body = b.collect(() => {
      const operands = params.map((x) => (x.type === DOUBLE ? b.call(libraryFunction(`${prefix}unpack`), [x]) : x));
      b.return(b.call(libraryFunction(`${prefix}pack`), [b.call(func, operands)]));
    });
    return { name: func.name, params, result: DOUBLE, body, inline: true };
  });
}
