// The list of steps: for each, a kernel, its sizes, its repeat count and its arguments.

import { element, find } from "../../ui/dom.js";
import { formatSizes } from "../data/sizes.js";
import type { Setup, StepSetup } from "../project/project.js";
import { type Plan, type StepPlan, takesBuffer } from "../run/plan.js";
import { SAMPLERS } from "../run/plan-steps.js";
import type { Parameter, Signature } from "../translate.js";
import { button, labelled, menu, Rows, textBox, typedName } from "./controls.js";

interface Item {
  readonly number: number;
  readonly step: StepSetup;
  readonly kernels: readonly Signature[];
  /** Missing if the source no longer has the step's kernel. */
  readonly plan?: StepPlan;
}

export interface StepActions {
  edited(): void;
  run(step: StepSetup): void;
}

function argumentControl(step: StepSetup, parameter: Parameter, label: string): HTMLInputElement | HTMLSelectElement {
  const key = `arg ${parameter.name}` as const;
  if (parameter.type === "sampler_t") return menu(step, key, label, SAMPLERS.keys());
  const box = textBox(step, key, label);
  if (takesBuffer(parameter)) box.setAttribute("list", "buffer-names");
  return box;
}

export class StepsPanel {
  private readonly rows: Rows<Item>;
  private steps: StepSetup[] = [];
  private kernels: readonly Signature[] = [];

  constructor(
    root: HTMLElement,
    private readonly actions: StepActions,
  ) {
    this.rows = new Rows<Item>(
      find(root, "[data-steps]"),
      ({ number, step, kernels }) => [step, number, step.kernel, JSON.stringify(kernels)],
      (item) => this.makeRow(item),
    );
    find(root, "[name=add]").addEventListener("click", () => {
      const { steps, kernels } = this;
      const kernel = kernels.find(({ name }) => !steps.some((step) => step.kernel === name)) ?? kernels.at(-1);
      if (kernel) this.edit(() => steps.push({ kernel: kernel.name }));
    });
  }

  show({ steps }: Setup, kernels: readonly Signature[], plan: Plan): void {
    this.steps = steps;
    this.kernels = kernels;
    this.rows.show(
      steps.map((step, at) => ({
        number: at + 1,
        step,
        kernels,
        plan: plan.steps.find(({ setup }) => setup === step),
      })),
    );
  }

  private edit(change: () => void): void {
    change();
    this.actions.edited();
  }

  private makeRow({ number, step, kernels, plan }: Item): { node: HTMLElement; update(item: Item): void } {
    const label = (part: string): string => `Step ${number} ${part}`;
    const global = textBox(step, "global", label("global size"));
    const local = textBox(step, "local", label("local size"));
    const repeat = Object.assign(textBox(step, "repeat", label("repeats")), { placeholder: "1" });
    const parameters = plan?.kernel.args ?? [];
    const controls = parameters.map((parameter) =>
      argumentControl(step, parameter, label(`argument ${parameter.name}`)),
    );
    const takeOut = (): StepSetup[] => this.steps.splice(number - 1, 1);
    const up = button("↑", `Move step ${number} up`, () =>
      this.edit(() => this.steps.splice(number - 2, 0, ...takeOut())),
    );
    const remove = button("×", `Remove step ${number}`, () => this.edit(takeOut));
    const run = button("Run", `Run step ${number} alone`, () => this.actions.run(step));
    run.dataset.runs = "";
    const heading = element(
      "div",
      { className: "heading" },
      element("b", {}, String(number)),
      menu(step, "kernel", label("kernel"), new Set([...kernels.map(({ name }) => name), step.kernel])),
      run,
      up,
      remove,
    );
    const sizes = [labelled("Global size", global), labelled("Local size", local), labelled("Repeats", repeat)];
    const fields = parameters.map(({ name, type, addressSpace }, at) =>
      labelled(typedName(name, addressSpace === "local" ? `local ${type}` : type), controls[at]),
    );
    return {
      node: element("li", {}, heading, element("div", { className: "fields" }, ...sizes, ...fields)),
      update: ({ plan }) => {
        up.disabled = number === 1;
        remove.disabled = this.steps.length === 1;
        if (!plan) return;
        global.placeholder = formatSizes(plan.global);
        local.placeholder = plan.local ? formatSizes(plan.local) : "automatic";
        for (const [at, control] of controls.entries()) control.setAttribute("placeholder", plan.args[at].defaultText);
      },
    };
  }
}
