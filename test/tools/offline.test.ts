// The entry point cleat/compiler.

import { expect, test } from "vitest";
import { BuildError, compile, openBinary } from "../../src/compiler/index.js";

const SOURCE = `
__attribute__((reqd_work_group_size(4, 2, 1)))
kernel void tiles(global const float* in, local float* tile, global float* out, int3 size) {
  tile[get_local_id(0)] = in[size.x];
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = tile[size.y];
}
kernel void peek(read_only image2d_t image, sampler_t sampler, global uint4* out) {
  *out = read_imageui(image, sampler, (int2)(0));
}`;

test("describes kernels as plain data", () => {
  expect(compile(SOURCE).kernels[0]).toEqual({
    name: "tiles",
    requiredLocalSize: [4, 2, 1],
    args: [
      { name: "in", type: "float*", addressSpace: "global", byteLength: 0, readOnly: true },
      { name: "tile", type: "float*", addressSpace: "local", byteLength: 0, readOnly: false },
      { name: "out", type: "float*", addressSpace: "global", byteLength: 0, readOnly: false },
      { name: "size", type: "int3", addressSpace: "private", byteLength: 16, readOnly: false },
    ],
  });
});

test("a binary opens as the same program", () => {
  const program = compile(SOURCE);
  const opened = openBinary(program.binary());
  expect(opened.kernels).toEqual(program.kernels);
  expect(opened.wgsl("tiles")).toBe(program.wgsl("tiles"));
});

test("WGSL follows the required local size and the settings", () => {
  const program = compile(SOURCE);
  expect(program.wgsl("tiles", { localBytes: { tile: 40 } })).toMatch(/array<\w+, ?10u?>[\s\S]*@workgroup_size\(4, ?2/);
  expect(program.wgsl("peek", { images: { image: { order: "R", type: "UNSIGNED_INT8" } } })).toContain(
    "texture_2d<u32>",
  );
});

test.each([
  ["tile", {}, "CL_INVALID_KERNEL_NAME"],
  ["tiles", { local: 8 }, "CL_INVALID_WORK_GROUP_SIZE"],
  ["peek", { local: [] }, "CL_INVALID_WORK_GROUP_SIZE"],
  ["peek", { local: [1.5] }, "CL_INVALID_WORK_GROUP_SIZE"],
  ["tiles", { localBytes: { out: 4 } }, "CL_INVALID_ARG_INDEX"],
  ["tiles", { localBytes: { tile: -4 } }, "CL_INVALID_ARG_SIZE"],
  ["tiles", { localBytes: { tile: 1 << 20 } }, "CL_OUT_OF_RESOURCES"],
])("wgsl(%j, %j) throws %s", (name, settings, code) => {
  expect(() => compile(SOURCE).wgsl(name, settings)).toThrow(expect.objectContaining({ code }));
});

test("readHeader supplies includes, and a missing one is a BuildError", () => {
  const source = '#include "name.h"\nkernel void NAME() {}';
  const readHeader = (path) => (path === "lib/name.h" ? "#define NAME found" : undefined);
  expect(compile(source, { fileName: "lib/main.cl", readHeader }).kernels[0].name).toBe("found");
  expect(() => compile(source, { readHeader })).toThrow(BuildError);
});

test("a required local size that no device allows is refused", () => {
  const program = compile("kernel __attribute__((reqd_work_group_size(8, 8, 0x80000000))) void k() {}");
  expect(() => program.wgsl("k")).toThrow("larger than any device allows");
});

test("gives the layout of each argument", () => {
  const program = compile("kernel void k(global short2* pairs, global void* raw) {}");
  expect(program.layouts("k")).toEqual([{ kind: "vector", scalar: "i16", lanes: 2, size: 4, align: 4 }, undefined]);
});
