// What a row of the table of passes says, and what a pass is told.

import type { Form } from "../ir/forms.js";
import type { Func } from "../ir/nodes.js";
import type { LaunchShape, Shader } from "../launch.js";
import type { CodeOptions, KernelInfo } from "../program.js";
import type { Target } from "../target.js";
import type { Linker } from "./specialise/link.js";
import type { Grouping } from "./specialise/work-items.js";

/** What is the same for every launch, so that a function lowered under it can be kept. */
export interface Settings {
  readonly target: Target;
  readonly options: CodeOptions;
  readonly linker: Linker;
  /** A callee as it will be printed. For a procedure, that is only known once the last pass has run. */
  lowered(callee: Func): Func;
}

/** One kernel on its way to the shader for one launch. */
export interface Compilation extends Settings {
  readonly kernel: KernelInfo;
  readonly launch: LaunchShape;
  readonly findings: Findings;
}

/** What passes leave for later ones, and for the runtime. */
export interface Findings {
  grouping: Grouping;
  improvable: boolean;
  readonly idlePasses: string[];
  isDraft?: boolean;
  usage: Pick<Shader, "writtenArguments" | "addressedArguments">;
}

interface Row<Scope extends string, Context> {
  readonly name: string;
  readonly scope: Scope;
  readonly needs?: readonly Form[];
  /** These hold from here to the end, whether or not the pass `applies`. */
  readonly leaves?: readonly Form[];
  /** It only makes the shader faster, so a tuning may skip it. */
  readonly optional?: boolean;
  /** Whether to optimise a function again if the pass has changed it. */
  readonly thenOptimise?: boolean;
  applies?(context: Context): boolean | undefined;
  /** Gives `func` itself, or `undefined`, if there was nothing to do. */
  run(func: Func, context: Context): Func | undefined;
}

/**
 * The scope says which functions a pass is given. A _procedure_ is a called function that touches memory outside
 * itself, or asks about its work-item. Any other is _pure_, and is lowered once for all launches.
 */
export type Pass =
  // The kernel. The pass itself deals with the procedures.
  | Row<"program", Compilation>
  // The kernel, but only if it calls no procedure, so the pass sees every access to memory.
  | Row<"lone kernel", Compilation>
  // The kernel and each procedure.
  | Row<"procedures", Compilation>
  // The same, and each pure function too.
  | Row<"functions", Settings>
  // Each pure function.
  | Row<"pure functions", Settings>;
