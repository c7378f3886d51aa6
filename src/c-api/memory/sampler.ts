// Samplers.

import type { Sampler } from "../../index.js";
import { ADDRESSING_MODES, FILTER_MODES, nameIn, QUERIES } from "../constants.js";
import { ApiContext } from "../context.js";
import { hex, invalid } from "../errors.js";
import { ApiObject } from "../objects.js";
import { NO_PROPERTIES, type Properties, readProperties } from "../properties.js";
import { answer, type Question } from "../queries.js";
import type { Session } from "../session.js";

type Modes = [normalized: number, addressing: number, filter: number];

export class ApiSampler extends ApiObject {
  static readonly noun = "sampler";
  static readonly invalid = "CL_INVALID_SAMPLER";

  constructor(
    session: Session,
    context: ApiContext,
    readonly sampler: Sampler,
    readonly modes: Modes,
    readonly properties: Properties,
  ) {
    super(session.objects, context);
  }
}

function createSampler(session: Session, context: ApiContext, modes: Modes, properties: Properties): number {
  if (modes[0] > 1) invalid(`normalized_coords is ${modes[0]}. Pass CL_TRUE or CL_FALSE.`);
  const sampler = session.gpu.createSampler({
    normalizedCoords: modes[0] === 1,
    addressing: nameIn(ADDRESSING_MODES, modes[1]) ?? invalid(`${hex(modes[1])} is no addressing mode.`),
    filter: nameIn(FILTER_MODES, modes[2]) ?? invalid(`${hex(modes[2])} is no filter mode.`),
  });
  return new ApiSampler(session, context, sampler, modes, properties).handle;
}

export function clCreateSampler(
  session: Session,
  context: number,
  normalized: number,
  addressing: number,
  filter: number,
): number {
  return createSampler(
    session,
    session.objects.get(ApiContext, context),
    [normalized, addressing, filter],
    NO_PROPERTIES,
  );
}

export function clCreateSamplerWithProperties(session: Session, handle: number, list: number): number {
  const context = session.objects.get(ApiContext, handle);
  const keys = [QUERIES.SAMPLER_NORMALIZED_COORDS, QUERIES.SAMPLER_ADDRESSING_MODE, QUERIES.SAMPLER_FILTER_MODE];
  const properties = readProperties(session.heap, list, 8, keys, "CL_INVALID_VALUE");
  const defaults: Modes = [1, ADDRESSING_MODES.CLAMP, FILTER_MODES.NEAREST];
  const modes = keys.map((key, index) => properties.values.get(key) ?? defaults[index]) as Modes;
  return createSampler(session, context, modes, properties);
}

export function clRetainSampler(session: Session, sampler: number): void {
  session.objects.get(ApiSampler, sampler).retain();
}

export function clReleaseSampler(session: Session, sampler: number): void {
  session.objects.get(ApiSampler, sampler).release();
}

export function clGetSamplerInfo(session: Session, handle: number, ...question: Question): void {
  const { references, root, modes, properties } = session.objects.get(ApiSampler, handle);
  answer(session.heap, question, {
    SAMPLER_REFERENCE_COUNT: references,
    SAMPLER_CONTEXT: root.handle,
    SAMPLER_NORMALIZED_COORDS: modes[0],
    SAMPLER_ADDRESSING_MODE: modes[1],
    SAMPLER_FILTER_MODE: modes[2],
    SAMPLER_PROPERTIES: properties.bytes,
  });
}
