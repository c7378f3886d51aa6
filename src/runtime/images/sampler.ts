// Samplers. They hold no GPU object: their bits become constants in the shader.

import { SAMPLER_BITS } from "../../compiler/image-formats.js";
import { checkSettings } from "../../compiler/usage.js";
import type { Sampler, SamplerSettings } from "../api/memory.js";
import { checkChoice, invalid } from "../checks.js";
import { SAMPLER } from "../forms.js";

const namesOf = <T extends object>(table: T): (keyof T)[] => Object.keys(table) as (keyof T)[];

export class SamplerObject implements Sampler {
  readonly normalizedCoords: boolean;
  readonly addressing: Sampler["addressing"];
  readonly filter: Sampler["filter"];
  readonly bits: number;

  constructor(settings: SamplerSettings) {
    const { normalizedCoords, addressing, filter } = checkSettings(settings, "createSampler: the settings", SAMPLER);
    this.normalizedCoords = checkChoice(normalizedCoords, [true, false], "createSampler: normalizedCoords");
    this.addressing = checkChoice(addressing, namesOf(SAMPLER_BITS.addressing), "createSampler: addressing");
    this.filter = checkChoice(filter, namesOf(SAMPLER_BITS.filter), "createSampler: filter");
    if (addressing.endsWith("REPEAT") && !normalizedCoords) {
      throw invalid(`createSampler: ${addressing} is defined only for normalized coordinates. Set normalizedCoords.`);
    }
    const normalized = normalizedCoords ? SAMPLER_BITS.normalizedCoords : 0;
    this.bits = normalized | SAMPLER_BITS.addressing[addressing] | SAMPLER_BITS.filter[filter];
  }

  get [Symbol.toStringTag](): string {
    return "sampler";
  }
}
