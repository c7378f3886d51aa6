// Makes the plan of a run from a project's setup and its kernels' signatures.

import type { SamplerSettings } from "cleat";
import { elementType, enteredColumns } from "../data/elements.js";
import type { DataFiles } from "../data/files.js";
import { parseValues } from "../data/literals.js";
import { parseCount, parseRange, product, withoutThousands } from "../data/sizes.js";
import { bufferSetup, type Project, type StepSetup } from "../project/project.js";
import type { Parameter, Signature } from "../translate.js";
import { defaultGlobal, defaultLocal, defaultValue } from "./defaults.js";
import { type ArgumentPlan, isImage, type Plan, Problems, type StepPlan, takesBuffer } from "./plan.js";
import { planBuffer, sizeBuffer, targetOf, type UnsizedBuffer } from "./plan-buffers.js";

export const SAMPLERS: ReadonlyMap<string, SamplerSettings> = new Map(
  [false, true].flatMap((normalizedCoords) =>
    (["NEAREST", "LINEAR"] as const).flatMap((filter) =>
      (["CLAMP_TO_EDGE", "CLAMP", "NONE", "REPEAT", "MIRRORED_REPEAT"] as const)
        .slice(0, normalizedCoords ? undefined : 3)
        .map((addressing) => [
          `${filter}, ${addressing}${normalizedCoords ? ", normalized" : ""}`,
          { normalizedCoords, addressing, filter },
        ]),
    ),
  ),
);

function parseValue(text: string, { type, layout, byteLength }: Parameter): Uint8Array {
  if (!layout) return new Uint8Array(byteLength);
  const element = elementType(type, layout);
  const count = enteredColumns(element).length;
  const data = parseValues(count === 1 ? withoutThousands(text) : text, element);
  if (data?.size[0] === 1) return data.bytes;
  throw new Error(`The type ${type} takes ${count === 1 ? "one number" : `${count} numbers`}, not "${text}".`);
}

function planArgument(
  parameter: Parameter,
  step: StepSetup,
  range: Pick<StepPlan, "global" | "local">,
  label: string,
  problems: Problems,
): ArgumentPlan {
  const typed = step[`arg ${parameter.name}`];
  if (parameter.type === "sampler_t") {
    const [[defaultText, first]] = SAMPLERS;
    return { parameter, defaultText, sampler: SAMPLERS.get(typed ?? "") ?? first };
  }
  if (parameter.addressSpace === "local") {
    // The widest scalar, where the pointer does not say.
    const size = parameter.layout?.size ?? 8;
    const items = product(range.local ?? []);
    const bytesIn = (text: string): number =>
      / bytes$/.test(text) ? parseCount(text.slice(0, -6)) : size * parseCount(text);
    return {
      parameter,
      defaultText: `${items} elements`,
      localBytes: problems.read(label, typed, bytesIn) ?? size * items,
    };
  }
  const defaultText = defaultValue(parameter, range.global);
  const read = (text?: string): Uint8Array | undefined =>
    problems.read(label, text, (each) => parseValue(each, parameter));
  return { parameter, defaultText, value: read(typed) ?? read(defaultText) ?? new Uint8Array(parameter.byteLength) };
}

class Planner {
  readonly problems = new Problems();
  readonly buffers = new Map<string, UnsizedBuffer>();
  /** The global size of the first step that uses each buffer. */
  private readonly launched = new Map<string, readonly number[]>();

  constructor(
    private readonly project: Project,
    private readonly files: DataFiles,
  ) {}

  planStep(setup: StepSetup, kernel: Signature, number: number): StepPlan {
    const { problems } = this;
    const label = (part: string): string => `Step ${number}, ${part}`;
    const given = kernel.args
      .filter(takesBuffer)
      .map((parameter) => this.giveBuffer(parameter, setup, label(parameter.name)));
    const buffers = given.map(({ buffer }) => this.buffers.get(buffer) as UnsizedBuffer);
    const typedLocal = problems.read(label("local size"), setup.local, parseRange);
    const global =
      problems.read(label("global size"), setup.global, parseRange) ??
      defaultGlobal(kernel, this.knownSize(buffers), typedLocal);
    for (const { name } of buffers) if (!this.launched.has(name)) this.launched.set(name, global);
    const range = { global, local: typedLocal ?? defaultLocal(kernel, global) };
    const args = kernel.args.map(
      (parameter) =>
        given.find((each) => each.parameter === parameter) ??
        planArgument(parameter, setup, range, label(parameter.name), problems),
    );
    return {
      number,
      setup,
      kernel,
      ...range,
      args,
      repeat: problems.read(label("repeats"), setup.repeat, parseCount) ?? 1,
    };
  }

  /** The largest size among a step's images, or else its buffers. Failing that, an earlier launch's with one of them. */
  private knownSize(buffers: readonly UnsizedBuffer[]): readonly number[] | undefined {
    const suitable = buffers.some(({ image }) => image) ? buffers.filter(({ image }) => image) : buffers;
    const [largest] = suitable.flatMap(({ size }) => (size ? [size] : [])).sort((a, b) => product(b) - product(a));
    return largest ?? suitable.map(({ name }) => this.launched.get(name)).find(Boolean);
  }

  /** Parameters of one name and one type share a buffer, unless the user names another. */
  private giveBuffer(parameter: Parameter, step: StepSetup, label: string): ArgumentPlan & { buffer: string } {
    const { project, files, problems, buffers } = this;
    const namesake = buffers.get(parameter.name)?.parameter;
    const clashes = namesake && namesake.type !== parameter.type && (isImage(parameter) || targetOf(parameter));
    const defaultText = clashes ? `${parameter.name}_${parameter.type.replace(/\W/g, "")}` : parameter.name;
    const name = step[`arg ${parameter.name}`]?.trim() || defaultText;
    const known = buffers.get(name);
    if (!/^[\p{L}_$][\p{L}\d_$]*$/u.test(name)) {
      problems.messages.push(
        `${label}: "${name}" is not a buffer's name. Values go under Buffers, in the box "Starts as".`,
      );
    } else if (known && known.parameter.type !== parameter.type && (known.image || isImage(parameter))) {
      problems.messages.push(`${label}: ${name} is in use as ${known.parameter.type}. Name another buffer.`);
    }
    if (!known) {
      buffers.set(
        name,
        planBuffer(bufferSetup(project.setups[0], name), parameter, { source: project.source, files, problems }),
      );
    }
    return { parameter, defaultText, buffer: name };
  }
}

export function makePlan(project: Project, kernels: readonly Signature[], files: DataFiles): Plan {
  const [setup] = project.setups;
  const planner = new Planner(project, files);
  const { problems } = planner;
  const steps = setup.steps.flatMap((step, index) => {
    const kernel = kernels.find(({ name }) => name === step.kernel);
    if (kernel) return planner.planStep(step, kernel, index + 1);
    problems.messages.push(
      `Step ${index + 1}: the source has no kernel ${step.kernel}. Choose another, or remove the step.`,
    );
    return [];
  });
  const buffers = [...planner.buffers.values()].map((buffer) => {
    const users = steps.filter(({ args }) => args.some((arg) => "buffer" in arg && arg.buffer === buffer.name));
    const largest = users.reduce((most, step) => (product(step.global) > product(most.global) ? step : most));
    return sizeBuffer(buffer, largest, problems);
  });
  const rounds = problems.read("Rounds", setup.rounds, parseCount) ?? 1;
  // Each keystroke in a buffer's name would otherwise leave an empty setup behind.
  setup.buffers = setup.buffers.filter(
    ({ name, ...texts }) => planner.buffers.has(name) || Object.values(texts).some(Boolean),
  );
  return { steps, buffers, rounds, problems: problems.messages };
}
