// Program binaries: what they keep, how other releases open them, and what they refuse.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seal, serializeProgram } from "../../src/compiler/binary/index.js";
import { deserializeProgram } from "../../src/compiler/binary/read.js";
import { unseal } from "../../src/compiler/binary/stored.js";
import { crc32 } from "../../src/compiler/binary/stream.js";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { describe as offline } from "../../src/compiler/offline.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { compileShader } from "../../src/compiler/shader.js";
import { CORE_TARGET } from "../../src/compiler/target.js";
import { parseCase } from "../cases/case.js";

const CASES = import.meta.glob("../cases/{pointers,types,control,barriers}/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});

const SOURCE = `#include "node.h"
#warning kept
constant Node last = { -0.0f, 0 }, first = { SCALE, &last };
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void walk(global float* out, long bias) {
  for (constant Node* node = &first; node; node = node->next) out[get_global_id(0)] += node->value + (bias >> 40);
}`;
const SETTINGS = {
  options: "-DSCALE=2.5f -cl-fast-relaxed-math",
  headers: { "node.h": "typedef struct Node { float value; constant struct Node* next; } Node;" },
};

const shaders = (program) => program.kernels.map(({ name }) => offline(program).wgsl(name));
const invalid = (message) =>
  expect.objectContaining({ code: "CL_INVALID_BINARY", message: expect.stringContaining(message) });
const withOtherIr = (binary) => seal({ ...unseal(binary), irVersion: 0, ir: Uint8Array.of(1, 2, 3) });

test.each(Object.keys(CASES))("%s is the same program when loaded and when rebuilt", (path) => {
  const { source, ...settings } = parseCase(CASES[path]);
  const program = compileProgram(source, settings);
  const binary = serializeProgram(program);
  const expected = shaders(program);
  expect(serializeProgram(deserializeProgram(binary))).toEqual(binary);
  expect(shaders(deserializeProgram(binary))).toEqual(expected);
  expect(shaders(deserializeProgram(withOtherIr(binary)))).toEqual(expected);
});

test("a binary keeps reflection, options and warnings, and loads without its source being parsed", () => {
  const program = compileProgram(SOURCE, SETTINGS);
  const loaded = deserializeProgram(seal({ ...unseal(serializeProgram(program)), source: "not C" }));
  expect({ ...loaded, origin: null }).toEqual({ ...program, origin: null });
  expect(loaded.buildLog).toContain("warning: kept");
  expect(loaded.options.fastMath).toBe(true);
});

test("a binary of format version 1 opens", () => {
  const binary = readFileSync(new URL("version-1.bin", import.meta.url));
  const expected = shaders(compileProgram(SOURCE, SETTINGS));
  expect(shaders(deserializeProgram(withOtherIr(binary)))).toEqual(expected);
  const [kernel] = deserializeProgram(binary).kernels;
  expect([kernel.name, kernel.requiredLocalSize, kernel.args.map(({ type }) => type)]).toEqual([
    "walk",
    [2, 1, 1],
    ["float*", "long"],
  ]);
});

test("program-scope variables keep their first values and pointers, and their zeros take no room", () => {
  const source = "int zeros[1 << 20]; int one = 1; global int* p = &one; kernel void k(int i) { zeros[i] = *p++; }";
  const program = compileProgram(source, { options: "-cl-std=CL2.0" });
  const binary = serializeProgram(program);
  const { globals } = deserializeProgram(binary);
  expect(binary.length).toBeLessThan(1000);
  expect(Buffer.compare(globals.bytes, program.globals.bytes)).toBe(0);
  expect(globals.pointers.map(({ target }) => target === globals)).toEqual([true]);
});

test("every changed byte and every truncation is refused", () => {
  const binary = serializeProgram(compileProgram(SOURCE, SETTINGS));
  for (let at = 0; at < binary.length; at++) {
    expect(() => deserializeProgram(binary.with(at, binary[at] ^ 16))).toThrow(invalid("Cannot load"));
    expect(() => deserializeProgram(binary.subarray(0, at))).toThrow(invalid("Cannot load"));
  }
  expect(() => deserializeProgram(binary.with(8, 3))).toThrow(invalid("its format is version 3"));
  expect(() => deserializeProgram(SOURCE)).toThrow(invalid("not a Uint8Array"));
});

test("IR that breaks the rules is refused, though its checksum is right", () => {
  const program = compileProgram(SOURCE, SETTINGS);
  const [kernel] = program.kernels;
  const repeated = { ...kernel, func: { ...kernel.func, body: [...kernel.func.body, ...kernel.func.body] } };
  const open = (changed) => () => deserializeProgram(serializeProgram({ ...program, kernels: [changed] }));
  expect(open(repeated)).toThrow(invalid("invalid IR"));
  expect(open({ ...kernel, args: kernel.args.toReversed() })).toThrow(invalid("disagrees with its function"));
});

test("the checksum is the standard CRC-32", () => {
  expect(crc32(new TextEncoder().encode("123456789"))).toBe(0xcbf43926);
});

test("a kernel that writes an image which its reflection calls read-only is refused", () => {
  installAllParts();
  const program = compileProgram("kernel void k(write_only image2d_t to) { write_imagef(to, (int2)0, (float4)1); }");
  const [kernel] = program.kernels;
  const forged = { ...kernel, args: [{ ...kernel.args[0], readOnly: true }] };
  const launch = { args: [{ kind: "image", order: "RGBA", channelType: "FLOAT" }], workDim: 1, localSize: [1, 1, 1] };
  expect(() => compileShader(program, forged, launch, CORE_TARGET)).toThrow("cannot write 'to', which is read-only");
});
