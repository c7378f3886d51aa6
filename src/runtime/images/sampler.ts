// Samplers. They hold no GPU object: their bits become constants in the shader.

import { CLError } from "../../compiler/errors.js";
import { SAMPLER_BITS } from "../../compiler/image-formats.js";
import type { Sampler, SamplerSettings } from "../api/memory.js";
import { checkChoice, checkObject } from "../checks.js";

const namesOf = <T extends object>(table: T): (keyof T)[] => Object.keys(table) as (keyof T)[];

export class SamplerObject implements Sampler {
  readonly normalizedCoords: boolean;
  readonly addressing: Sampler["addressing"];
  readonly filter: Sampler["filter"];
  readonly bits: number;

  constructor(settings: SamplerSettings) {
    const { normalizedCoords, addressing, filter } = checkObject(settings, "createSampler: the settings");
    const code = "CL_INVALID_VALUE";
    this.normalizedCoords = checkChoice(normalizedCoords, [true, false], "createSampler: normalizedCoords", code);
    this.addressing = checkChoice(addressing, namesOf(SAMPLER_BITS.addressing), "createSampler: addressing", code);
    this.filter = checkChoice(filter, namesOf(SAMPLER_BITS.filter), "createSampler: filter", code);
    if (addressing.endsWith("REPEAT") && !normalizedCoords) {
      throw new CLError(
        code,
        `createSampler: ${addressing} is defined only for normalized coordinates. Set normalizedCoords.`,
      );
    }
    const normalized = normalizedCoords ? SAMPLER_BITS.normalizedCoords : 0;
    this.bits = normalized | SAMPLER_BITS.addressing[addressing] | SAMPLER_BITS.filter[filter];
  }

  get [Symbol.toStringTag](): string {
    return "sampler";
  }
}
