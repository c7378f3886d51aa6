// Finds out which of the device's own instructions give OpenCL's results, so that the compiler need not emulate them.

import source from "../../../shaders/runtime/probe.wgsl?raw";
import halvesSource from "../../../shaders/runtime/probe-halves.wgsl?raw";
import { CLError } from "../../compiler/errors.js";
import { halfFromBits, halfToBits } from "../../compiler/ir/scalars.js";
import type { Capabilities, Quirks } from "../../compiler/target.js";

const ROW_LENGTH = 4;
/** Ties both ways, a value just past a tie, denormals, overflow and a zero's sign. */
const HARD_FOR_HALF = [2049, 2051, -2049.001, 3 * 2 ** -25, 2 ** -25, -1e-30, 65519, 65520, -1e9, 1 / 0];
const ROWS = [
  // A square less its rounded self, which leaves 2^-24 only if the product was kept whole.
  [1 + 2 ** -12, 1 + 2 ** -12, -1 - 2 ** -11],
  [Number.NaN, 1, 0],
  [1, Number.NaN, 0],
  ...HARD_FOR_HALF.map((x) => [x, 0, 0]),
];
/** Spread by the golden ratio over [-1, 1] and over the whole range. */
const EXP2_SAMPLES = Array.from({ length: 128 }, (_, k) => Math.fround((((k * 1.236068) % 2) - 1) * (k % 2 ? 1 : 126)));
const EXP2_EXACT = [Number.NaN, 1 / 0, -1 / 0, 200, -200, 0, 1, -10];
const EXP2_OPERANDS = [...EXP2_EXACT, ...EXP2_SAMPLES];
/** `exp` adds up to 0.7 ulp to this, and OpenCL allows it 3. */
const EXP2_ULPS = 2.25;

const isCloseExp2 = (x: number, result: number): boolean =>
  EXP2_EXACT.includes(x)
    ? Object.is(result, Math.fround(2 ** x))
    : Math.abs(result - 2 ** x) <= EXP2_ULPS * 2 ** (Math.floor(x) - 23);

/** Zeros, subnormals, values whose sums and products tie or overflow, and what is not finite. */
const HALF_OPERANDS = [0, -0, 2 ** -24, -3 * 2 ** -16, 0.5, 1, 1.5, 1025, -2050, 65504, 1 / 0, Number.NaN];

/** Each invocation replaces one row of four words. */
async function run(device: GPUDevice, code: string, operands: ArrayBuffer): Promise<ArrayBuffer> {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = operands.byteLength;
  const rows = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const results = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(rows, 0, operands);
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const entries = [{ binding: 0, resource: { buffer: rows } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(size / 4 / ROW_LENGTH);
  pass.end();
  encoder.copyBufferToBuffer(rows, 0, results, 0, size);
  device.queue.submit([encoder.finish()]);
  try {
    await results.mapAsync(GPUMapMode.READ);
    return results.getMappedRange().slice(0);
  } catch (cause) {
    throw new CLError("CL_DEVICE_NOT_AVAILABLE", "The GPU device is lost. Make the context on a new one.", { cause });
  } finally {
    rows.destroy();
    results.destroy();
  }
}

export async function probeArithmetic(
  device: GPUDevice,
): Promise<
  Pick<Capabilities, "fusedFma" | "exactHalves" | "minIgnoresNan" | "closeExp2"> & Pick<Quirks, "clampsDomains">
> {
  const rows = [...ROWS.map((row) => [...row, 0]), ...EXP2_OPERANDS.map((x) => [x, 0, 0, 1]), [-1, 0, 0, 2]];
  const results = new Float32Array(await run(device, source, Float32Array.from(rows.flat()).buffer));
  const result = (row: number, column: number): number => results[ROW_LENGTH * row + column];
  const fusedFma = result(0, 0) === 2 ** -24;
  return {
    fusedFma,
    clampsDomains: !results.subarray(-ROW_LENGTH).every(Number.isNaN),
    closeExp2: fusedFma && EXP2_OPERANDS.every((x, k) => isCloseExp2(x, result(ROWS.length + k, 0))),
    exactHalves: ROWS.every(([x], row) => Object.is(result(row, 1), halfFromBits(halfToBits(x)))),
    minIgnoresNan: [1, 2].every((row) => result(row, 2) === 1 && result(row, 3) === 1),
  };
}

/** WGSL lets `f16` flush subnormals, round either way, and do anything on overflow. */
export async function hasExactHalfArithmetic(device: GPUDevice): Promise<boolean> {
  if (!device.features.has("shader-f16")) return false;
  const pairs = HALF_OPERANDS.flatMap((x) => HALF_OPERANDS.map((y) => [x, y]));
  const rows = Uint32Array.from(pairs.flatMap(([x, y]) => [halfToBits(x), halfToBits(y), 0, 0]));
  const results = new Uint32Array(await run(device, halvesSource, rows.buffer));
  const isRight = (exact: number, word: number): boolean =>
    Object.is(halfFromBits(word & 0xffff), halfFromBits(halfToBits(exact)));
  return pairs.every(([x, y], row) =>
    [x + y, x - y, x * y].every((exact, column) => isRight(exact, results[ROW_LENGTH * row + column])),
  );
}
