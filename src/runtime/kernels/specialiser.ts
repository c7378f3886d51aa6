// Builds shaders in which integer arguments and the global size are constants, once those have stopped changing.
// They are built in the background, and launches use the general shader until one is ready.

import { downloaded } from "../../compiler/download.js";
import { isInteger, typeOf } from "../../compiler/ir/types.js";
import type { LaunchShape } from "../../compiler/launch.js";
import { overrides } from "../testing.js";
import type { Tuner } from "../tuning/tuner.js";
import { type Arguments, GLOBAL_SIZE } from "./arguments.js";
import type { Specialisation, Variant } from "./variant.js";
import type { Variants } from "./variants.js";

/** How many launches an input must last at first. */
const PATIENCE = 8;
const MOST_PATIENCE = 2 ** 16;
const MOST_SPECIALISATIONS = { perVariant: 4, perKernel: 16 };
/** A smaller launch takes as long as its overhead, whatever the shader. */
const FEWEST_ITEMS = 1024;

export class Specialiser {
  private launches = 0;
  private nextReview: number;
  private readonly changedAt: Float64Array;
  private readonly patience: Float64Array;
  private general: Variant | undefined;
  private active: Specialisation | undefined;

  constructor(
    private readonly family: Variants,
    private readonly values: Arguments,
  ) {
    this.changedAt = new Float64Array(values.infos.length + 1);
    this.patience = new Float64Array(values.infos.length + 1).fill(PATIENCE);
    this.nextReview = PATIENCE;
  }

  /** The tuner of the most specialised form of `general` that is ready and fits the present inputs. */
  choose(general: Variant): Tuner | undefined {
    if (general !== this.general) this.nextReview = Math.min(this.nextReview, this.launches + PATIENCE);
    this.general = general;
    let best: Specialisation | undefined;
    const { specialisations } = general;
    for (let i = 0; i < specialisations.length; i++) {
      const candidate = specialisations[i];
      if (candidate.tuner?.ready && candidate.inputs.length > (best?.inputs.length ?? -1) && this.fits(candidate))
        best = candidate;
    }
    this.active = best;
    return best?.tuner;
  }

  /** Gives true if the chosen shader no longer fits. */
  changed(input: number): boolean {
    const spoilt = this.active?.inputs.includes(input) === true;
    if (spoilt) {
      this.backOff(input, 8);
      this.active = undefined;
    }
    this.changedAt[input] = this.launches;
    this.nextReview = Math.min(this.nextReview, this.launches + this.patience[input]);
    return spoilt;
  }

  /** Gives true if there is a better shader to choose. */
  launched(items: number): boolean {
    if (items < FEWEST_ITEMS && !overrides.everyLaunchIsLarge) return false;
    return ++this.launches >= this.nextReview && this.review();
  }

  private backOff(input: number, factor: number): void {
    this.patience[input] = Math.min(factor * this.patience[input], MOST_PATIENCE);
  }

  private fits({ words, indices }: Specialisation): boolean {
    for (let i = 0; i < words.length; i++) if (this.values.words[indices[i]] !== words[i]) return false;
    return true;
  }

  private review(): boolean {
    const general = this.general as Variant;
    const steady: number[] = [];
    this.nextReview = Number.POSITIVE_INFINITY;
    for (const input of this.candidates(general)) {
      if (this.launches >= this.changedAt[input] + this.patience[input]) {
        steady.push(input);
      } else {
        this.backOff(input, 2);
        this.nextReview = Math.min(this.nextReview, this.changedAt[input] + this.patience[input]);
      }
    }
    const { specialisations } = general;
    const known = specialisations.find(
      (each) => steady.every((input) => each.inputs.includes(input)) && this.fits(each),
    );
    const worthwhile = steady.length > 0 || general.shader.improvable || general.shape.coarsenable;
    const { perVariant, perKernel } = MOST_SPECIALISATIONS;
    const hasRoom = specialisations.length < perVariant && this.family.specialisations < perKernel;
    if (!known && worthwhile && hasRoom) this.request(general, steady);
    return known?.tuner?.ready === true && known !== this.active;
  }

  /** The integer scalars that the shader reads, and the global size if it reads that or gains by bounds on its ids. */
  private candidates({ shader, shape }: Variant): Set<number> {
    const { infos } = this.values;
    const inputs = new Set<number>(shader.improvable && !shape.indirect ? [infos.length] : []);
    for (const word of shader.params) {
      if (word.kind === "globalSize") inputs.add(infos.length);
      if (word.kind !== "argument") continue;
      const { layout } = infos[word.index];
      if (layout?.kind === "scalar" && isInteger(typeOf(layout.scalar))) inputs.add(word.index);
    }
    return inputs;
  }

  private request(general: Variant, inputs: readonly number[]): void {
    const { family, values } = this;
    const { starts, words } = values;
    const sizeInput = values.infos.length;
    const indices = inputs.flatMap((input) => {
      const [start, end] = input === sizeInput ? [GLOBAL_SIZE, GLOBAL_SIZE + 3] : [starts[input], starts[input + 1]];
      return Array.from({ length: end - start }, (_, i) => start + i);
    });
    const [x, y, z] = words.subarray(GLOBAL_SIZE);
    const shape: LaunchShape = {
      ...general.shape,
      hot: true,
      args: general.shape.args.map((arg, index) =>
        inputs.includes(index) ? { kind: "value", constant: values.valueBytes(index) } : arg,
      ),
      globalSize: inputs.includes(sizeInput) ? [x, y, z] : undefined,
    };
    const specialisation: Specialisation = { inputs, indices, words: indices.map((index) => words[index]) };
    general.specialisations.push(specialisation);
    family.specialisations++;

    async function tune(): Promise<void> {
      const { Tuner } = await downloaded("its tuner", import("../tuning/tuner.js"));
      specialisation.tuner = new Tuner(family, general);
      await specialisation.tuner.run(shape);
    }
    // The general shader is still right, so a failure costs only speed.
    tune().catch((error: unknown) => {
      if (!family.engine.released)
        console.warn(`cleat: kernel '${family.kernel.name}' could not be made faster.`, error);
    });
  }
}
