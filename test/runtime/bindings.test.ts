import { expect, test } from "vitest";
import { ResourceType, WgslReflect } from "wgsl_reflect/wgsl_reflect.module.js";
import { compileProgram } from "../../src/compiler/front/compile.js";
import type { ArgumentShape, Binding } from "../../src/compiler/launch.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { compileShader } from "../../src/compiler/shader.js";
import { CORE_TARGET } from "../../src/compiler/target.js";

installAllParts();

const sources = import.meta.glob<string>("../cases/{basics,launch}/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});

function shapeOf(source: string, { kind, name }: { kind: string; name: string }, binding: number): ArgumentShape {
  const channelType = source.includes(`_imageui(${name}`) ? "UNSIGNED_INT8" : "FLOAT";
  if (kind === "buffer") return { kind, binding, atStart: binding % 2 === 0, alignment: 16, granule: 16 };
  if (kind === "image") return { kind, order: "RGBA", channelType };
  if (kind === "local") return { kind, bytes: 1024 };
  return kind === "sampler" ? { kind, bits: 0x12 } : { kind: "value" };
}

function claimed(binding: Binding): string {
  if (binding.kind === "params" || binding.kind === "range") return "Uniform";
  if (binding.kind === "texture") return binding.wgslType.includes("storage") ? "StorageTexture" : "Texture";
  return binding.kind === "log" || (binding.kind === "buffer" && binding.writable)
    ? "Storage read_write"
    : "Storage read";
}

test.each(Object.entries(sources))("wgsl_reflect agrees with the compiler's bindings for %s", (_, source) => {
  const { options, headers } = JSON.parse(source.split("/*case")[1].split("case*/")[0]);
  const program = compileProgram(source, { options, headers });
  for (const kernel of program.kernels) {
    for (const indirect of [false, true]) {
      const localSize = kernel.requiredLocalSize ?? [8, 2, 1];
      const args = kernel.args.map((arg, index) => shapeOf(source, arg, index));
      const launch = { args, workDim: 2, localSize, indirect, folded: indirect };
      const shader = compileShader(program, kernel, launch, CORE_TARGET);
      const reflection = new WgslReflect(shader.code);
      const [group = [], ...others] = reflection.getBindGroups();
      const printed = Array.from(group, ({ resourceType, access }) =>
        resourceType === ResourceType.Storage ? `Storage ${access}` : ResourceType[resourceType],
      );
      expect(others).toEqual([]);
      expect(printed).toEqual(shader.bindings.map(claimed));
      expect(reflection.entry.compute).toMatchObject([{ name: shader.entryPoint, workgroupSize: localSize }]);
      const params = group[shader.bindings.findIndex(({ kind }) => kind === "params")];
      expect(Math.ceil((params?.size ?? 0) / 16)).toBe(Math.ceil(shader.params.length / 4));
    }
  }
});
