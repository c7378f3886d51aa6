// All that the user has entered, as the text of each control. An empty or missing text stands for the default.

import type { KernelDescription } from "cleat/compiler";

export interface StepSetup {
  kernel: string;
  global?: string;
  local?: string;
  repeat?: string;
  /** A buffer's name, a value, a length of local memory, or a sampler. */
  [argument: `arg ${string}`]: string | undefined;
}

export interface BufferSetup {
  name: string;
  size?: string;
  /** Values, or an expression of the index. */
  contents?: string;
  /** The key of a data file, which takes the place of `contents`. */
  file?: string;
  /** An image's channel type, or the scalar that a `void*` points to. */
  type?: string;
  order?: string;
}

/** How one program is run and shown. */
export interface Setup {
  steps: StepSetup[];
  buffers: BufferSetup[];
  /** How many times the whole list of steps runs. */
  rounds?: string;
  shownBuffer?: string;
  shownAs?: string;
}

export interface Project {
  /** The example or the file that it began as. */
  title: string;
  source: string;
  headers: { name: string; text: string }[];
  options: string;
  checkBounds: boolean;
  /** The one in use comes first. The others are for kernels that were in the source before, and may come back. */
  setups: Setup[];
}

const MOST_SETUPS = 10;

const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
const listOf = (value: unknown): Record<string, unknown>[] => (Array.isArray(value) ? value.map(Object) : []);
const textsOf = (fields: object): Record<string, string> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => typeof value === "string"));

/** Makes a whole project of what a link or the browser's storage holds, whatever its shape. */
export function toProject(data: unknown): Project {
  const { title, source, headers, options, checkBounds, setups } = Object(data);
  return {
    title: textOf(title),
    source: textOf(source),
    headers: listOf(headers).map(({ name, text }) => ({ name: textOf(name), text: textOf(text) })),
    options: textOf(options),
    checkBounds: checkBounds !== false,
    setups: (listOf(setups).length > 0 ? listOf(setups) : [{}]).map((setup) => ({
      ...textsOf(setup),
      steps: listOf(setup.steps).map((step) => ({ ...textsOf(step), kernel: textOf(step.kernel) })),
      buffers: listOf(setup.buffers).map((buffer) => ({ ...textsOf(buffer), name: textOf(buffer.name) })),
    })),
  };
}

export const fileKeysOf = ({ setups }: Project): string[] =>
  setups.flatMap(({ buffers }) => buffers.flatMap(({ file }) => file || []));

/** The setup of the buffer with this name, which is added if there is none. */
export function bufferSetup({ buffers }: Setup, name: string): BufferSetup {
  return buffers.find((buffer) => buffer.name === name) ?? buffers[buffers.push({ name }) - 1];
}

type Kernels = readonly KernelDescription[];

const hasKernel = (kernels: Kernels, name: string): boolean => kernels.some((kernel) => kernel.name === name);

/** A new kernel with the parameters of one that has gone is taken to be that kernel under another name. */
function followRenames({ steps }: Setup, before: Kernels, after: Kernels): void {
  const added = after.filter(({ name }) => !hasKernel(before, name));
  for (const gone of before.filter(({ name }) => !hasKernel(after, name))) {
    const renamed = added.find(({ args }) => JSON.stringify(args) === JSON.stringify(gone.args));
    for (const step of steps) if (renamed && step.kernel === gone.name) step.kernel = renamed.name;
  }
}

/**
 * Puts first the setup that suits the source's kernels. Another program gets a new one, with a step for each kernel,
 * so that it inherits no size, value or view. Returns whether the setup in use is another one now.
 */
export function adaptSetup(project: Project, before: Kernels, after: Kernels): boolean {
  const [current] = project.setups;
  const suits = ({ steps }: Setup): boolean => steps.some(({ kernel }) => hasKernel(after, kernel));
  if (!project.setups.slice(1).some(suits)) followRenames(current, before, after);
  const chosen = project.setups.find(suits) ?? { steps: after.map(({ name }) => ({ kernel: name })), buffers: [] };
  const others = project.setups.filter((setup) => setup !== chosen && setup.steps.length > 0);
  project.setups = [chosen, ...others].slice(0, MOST_SETUPS);
  return chosen !== current;
}
