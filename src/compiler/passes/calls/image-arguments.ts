// Gives a procedure a clone for each set of images that it is called with. WGSL could pass a texture, but an image's
// format decides the code that reads it. Until its `image` instructions are lowered, a clone names the kernel's own
// parameters.

import type { Func, Instr, Param, Value } from "../../ir/nodes.js";
import { mapWithProcedures } from "../../ir/procedures.js";
import { rewrite } from "../../ir/rewrite.js";
import { IMAGE } from "../../ir/types.js";
import { contains, isProcedureCall } from "../../ir/walk.js";
import { entry } from "../../maps.js";
import type { Target } from "../../target.js";
import { optimise } from "../optimise/index.js";
import { cloneWithArguments, inlineCalls } from "./inline.js";

const passesImage = (instr: Instr): boolean => isProcedureCall(instr) && instr.args.some(({ type }) => type === IMAGE);
/** Such a call is inlined, so that a use of the image is refused at its own line. */
const choosesImage = ({ args }: Instr): boolean => args.some(({ op, type }) => type === IMAGE && op !== "param");

export function bindImageArguments(kernel: Func, target: Target): Func {
  const clones = new Map<Func, Map<string, Func>>();

  function cloneOf(callee: Func, given: readonly Value[]): Func {
    const key = given.map((arg) => (arg.type === IMAGE ? (arg as Param).index : "")).join();
    const byImages = entry(clones, callee, () => new Map<string, Func>());
    return entry(byImages, key, () => {
      const clone = cloneWithArguments(callee, (_, { index, type }, addParam) =>
        type === IMAGE ? given[index] : addParam(type),
      );
      return optimise(clone, target);
    });
  }

  return mapWithProcedures(kernel, (func) => {
    if (!contains(func.body, passesImage)) return func;
    return rewrite(inlineCalls(func, choosesImage), (b, instr, args) => {
      if (instr.op !== "call" || !passesImage(instr)) return undefined;
      return b.call(
        cloneOf(instr.callee, args),
        args.filter(({ type }) => type !== IMAGE),
      );
    });
  });
}
