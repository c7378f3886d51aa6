// The shaders of one kernel, by shape of launch. A repeated launch finds its own by comparing a few integers.

import { CLError } from "../../compiler/errors.js";
import type { LaunchShape, Shader } from "../../compiler/launch.js";
import { entry } from "../../compiler/maps.js";
import type { Engine } from "../engine/engine.js";
import { compilerFault } from "../engine/pipeline.js";
import { RecentMap } from "../recent-map.js";
import type { ProgramCode } from "../workers/index.js";
import type { KernelSummary } from "../workers/summary.js";
import { Draft } from "./draft.js";
import type { Grouping } from "./range.js";
import { Variant } from "./variant.js";
import { Widener } from "./widening.js";

const MOST_SIGNATURES = 64;
const MOST_SHAPES = 512;

const keyOf = (shape: LaunchShape): string => JSON.stringify(shape);

/** A widened shape may ask for more `__local` memory than there is. The exact one is then used after all. */
const isTooWide = (error: unknown, widened: LaunchShape, shape: LaunchShape): boolean =>
  widened !== shape && error instanceof CLError && error.code === "CL_OUT_OF_RESOURCES";

/** Shared by all the `Kernel` objects that a program makes of one kernel. */
export class Variants {
  readonly kernel: KernelSummary;
  readonly grouping: Grouping;
  /** How many all its variants have had. */
  specialisations = 0;
  private readonly widener: Widener;
  /** The most recently used comes first. */
  private readonly entries: { readonly signature: Int32Array; readonly variant: Variant }[] = [];
  private readonly byShape = new RecentMap<string, Variant>(MOST_SHAPES);
  private readonly compiling = new Map<string, Promise<Variant>>();

  constructor(
    readonly engine: Engine,
    private readonly program: ProgramCode,
    private readonly index: number,
  ) {
    const { kernels, options } = program.summary;
    this.kernel = kernels[index];
    this.widener = new Widener(!options.checkBounds);
    this.grouping = {
      ...this.kernel,
      unevenGroups: !options.uniformGroups,
      settleLocalSize: (ideal, global) => this.widener.localSize(ideal, global),
    };
  }

  find(signature: Int32Array): Variant | undefined {
    const { entries } = this;
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      let same = 0;
      while (same < signature.length && entry.signature[same] === signature[same]) same++;
      if (same < signature.length) continue;
      for (let later = index; later > 0; later--) entries[later] = entries[later - 1];
      entries[0] = entry;
      return entry.variant;
    }
    return undefined;
  }

  /** Compiles on this thread, unless the shape has been prepared or shares another's shader. */
  add(signature: Int32Array, shape: LaunchShape, mayDraft: boolean): Variant {
    const compile = (each: LaunchShape): Variant => (mayDraft ? this.compileDraft(each) : this.compile(each));
    const variant = entry(this.byShape, keyOf(shape), () => {
      const widened = this.widener.widen(shape);
      try {
        return entry(this.byShape, keyOf(widened), () => compile(widened));
      } catch (error) {
        if (isTooWide(error, widened, shape)) return compile(shape);
        throw error;
      }
    });
    if (this.entries.unshift({ signature: signature.slice(), variant }) > MOST_SIGNATURES) this.entries.pop();
    return variant;
  }

  /** Gives the variant that `add` will, without holding up this thread. */
  prepare(shape: LaunchShape): Promise<Variant> {
    return this.once(keyOf(shape), async () => {
      const widened = this.widener.widen(shape);
      if (keyOf(widened) === keyOf(shape)) return this.compileInBackground(shape);
      return this.once(keyOf(widened), () => this.compileInBackground(widened)).catch((error) => {
        if (isTooWide(error, widened, shape)) return this.compileInBackground(shape);
        throw error;
      });
    });
  }

  /** The variant is not kept here. */
  async compileInBackground(shape: LaunchShape): Promise<Variant> {
    const { engine, kernel } = this;
    const shader = await this.program.shaderInBackground(this.index, shape, engine.target).catch(this.blame);
    return new Variant(engine, kernel, shape, shader);
  }

  private async once(key: string, make: () => Promise<Variant>): Promise<Variant> {
    const { byShape, compiling } = this;
    const start = (): Promise<Variant> => make().finally(() => compiling.delete(key));
    const variant = byShape.get(key) ?? (await entry(compiling, key, start));
    // A launch may have compiled the same shape meanwhile.
    return entry(byShape, key, () => variant);
  }

  /** Most kernels have no draft, and get their full shader. */
  private compileDraft(shape: LaunchShape): Variant {
    const variant = this.compile(shape, true);
    if (variant.shader.isDraft)
      variant.draft = new Draft(
        this.engine,
        () => this.compile(shape),
        () => this.compileInBackground(shape),
      );
    return variant;
  }

  private compile(shape: LaunchShape, draft = false): Variant {
    const { engine, kernel } = this;
    let shader: Shader;
    try {
      shader = this.program.shader(this.index, { ...shape, draft }, engine.target);
    } catch (cause) {
      shader = this.blame(cause);
    }
    return new Variant(engine, kernel, shape, shader);
  }

  private readonly blame = (cause: unknown): never => {
    throw cause instanceof CLError ? cause : compilerFault(this.kernel.name, String(cause), cause);
  };
}
