// Takes a kernel, or a pure function, down the table of passes.

import type { Form } from "../ir/forms.js";
import type { Func } from "../ir/nodes.js";
import { callsProcedure, mapWithProcedures, withProcedures } from "../ir/procedures.js";
import { codePart } from "../parts/loaded.js";
import { optimise } from "./optimise/index.js";
import type { Compilation, Pass, Settings } from "./pass.js";
import { PASSES } from "./table.js";

/** Is told the kernel's IR after each row of the table, whether or not that did anything. */
export type Observer = (pass: string, func: Func) => void;

export function lowerKernel(compilation: Compilation, observe?: Observer): Func {
  let func = compilation.kernel.func;
  const forms = new Set<Form>();
  for (const pass of PASSES) {
    if (pass.scope === "pure functions") continue;
    const before = func;
    func = checked(pass, func, forms, compilation, (start) => {
      if (!isOn(pass, compilation) || (pass.scope === "lone kernel" && callsProcedure(start))) return start;
      const run = (each: Func): Func => runOn(each, pass, compilation);
      return pass.scope === "functions" || pass.scope === "procedures" ? mapWithProcedures(start, run) : run(start);
    });
    // A pass over all functions may yet change a pure one.
    if (pass.optional && func === before && pass.scope !== "functions") compilation.findings.idlePasses.push(pass.name);
    observe?.(pass.name, func);
  }
  return func;
}

export function lowerPureFunction(start: Func, settings: Settings): Func {
  let func = start;
  const forms = new Set<Form>();
  for (const pass of PASSES) {
    if (pass.scope !== "functions" && pass.scope !== "pure functions") continue;
    func = checked(pass, func, forms, settings, (each) => (isOn(pass, settings) ? runOn(each, pass, settings) : each));
  }
  return func;
}

type PassWith<Context> = Pick<Pass, "name" | "optional" | "thenOptimise"> & {
  applies?(context: Context): boolean | undefined;
  run(func: Func, context: Context): Func | undefined;
};

function isOn<Context extends Settings>(pass: PassWith<Context>, context: Context): boolean {
  if (pass.optional && context.target.tuning.skippedPasses.includes(pass.name)) return false;
  return !pass.applies || !!pass.applies(context);
}

function runOn<Context extends Settings>(func: Func, pass: PassWith<Context>, context: Context): Func {
  const result = pass.run(func, context) ?? func;
  return pass.thenOptimise && result !== func ? optimise(result, context.target) : result;
}

/** Under `validate`, holds a pass to what its row says. `forms` gathers what the passes so far have left. */
function checked(pass: Pass, func: Func, forms: Set<Form>, { target }: Settings, run: (func: Func) => Func): Func {
  if (!target.testing.validate) return run(func);
  const { validateFunc, validateForms } = codePart("checks");
  const check = (when: string, root: Func, wanted: Iterable<Form>): void => {
    try {
      for (const each of withProcedures(root)) {
        validateFunc(each, true);
        validateForms(each, wanted);
      }
    } catch (cause) {
      throw new Error(`${when} the pass ${pass.name}: ${(cause as Error).message}`, { cause });
    }
  };
  const unproven = pass.needs?.filter((form) => !forms.has(form)) ?? [];
  if (unproven.length) check("before", func, unproven);
  const result = run(func);
  for (const form of pass.leaves ?? []) forms.add(form);
  if (result !== func || pass.leaves) check("after", result, forms);
  return result;
}
