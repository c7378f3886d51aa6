// Finds each entry point's @workgroup_size. wgsl_reflect cannot parse an expression there, and reads `8u` as 1, so
// WebGPU's own compiler evaluates whatever is not a plain number.

import sizeSource from "../../../shaders/runtime/workgroup-size.wgsl?raw";
import type { Triple } from "../../compiler/program.js";
import { Allocation } from "../engine/allocation.js";
import type { Engine } from "../engine/engine.js";
import { Pipeline, WRITE_SLOT } from "../engine/pipeline.js";

/** The attribute with its arguments, and the name of the function after it. */
const ATTRIBUTE = /@\s*workgroup_size\s*\(([^@{]*?)(?:,\s*)?\)(?=\s*(?:@[^{]*?)?\bfn\s+([^\s(]+))/g;
const SIZE_BYTES = 12;

/** Takes source with no comments. Every line stays where it is. */
export const withoutSizes = (code: string): string => code.replace(ATTRIBUTE, (text) => text.replace(/./g, " "));

export async function workgroupSize(engine: Engine, code: string, entryPoint: string): Promise<Triple> {
  const [, extents] = [...code.matchAll(ATTRIBUTE)].find(([, , name]) => name === entryPoint) as RegExpExecArray;
  const plain = extents.split(",").map((extent) => Number(extent.replace(/[iu]\s*$/, "")));
  const [x, y = 1, z = 1] = plain.every((extent) => extent >= 1) ? plain : await evaluate(engine, code, extents);
  return [x, y, z];
}

async function evaluate(engine: Engine, source: string, extents: string): Promise<Uint32Array> {
  const name = "cleat_measure";
  const code = `${source}\n${sizeSource.replace("EXTENTS", () => extents)}`;
  const pipeline = new Pipeline(engine, { name, code, entryPoint: name, slots: [WRITE_SLOT], paramSources: [] });
  await pipeline.build();
  const memory = new Allocation(engine, SIZE_BYTES);
  // A batch of its own keeps the user's faults from spoiling it.
  memory.use();
  engine.batch.bind(pipeline, pipeline.bindGroup([memory]), pipeline.params).dispatchWorkgroups(1);
  engine.batch.commit();
  const size = engine.readback.read(
    SIZE_BYTES,
    (encoder, destination) => encoder.copyBufferToBuffer(memory.buffer, 0, destination, 0, SIZE_BYTES),
    (bytes) => new Uint32Array(bytes.slice(0)),
  );
  memory.free();
  engine.batch.flush();
  return size;
}
