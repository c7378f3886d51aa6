// The cost of a launch: in all, and in the library's own code with WebGPU's pass calls stubbed out.
// Then the cost of waiting for one.
// Exits with 1 if a target is missed.

import "../test/support/dawn.js";
import { createContext } from "../src/index.js";
import { median } from "./statistics.js";

const SAMPLES = 9;
const LAUNCHES = 10_000;
/** A software adapter takes a hundred times as long over each. */
const SOFTWARE_LAUNCHES = 300;
const ROUND_TRIPS = 3001;
const MOST_OWN_MICROSECONDS = 1;
const MOST_CHANGING_RATIO = 1.25;

const context = await createContext();
const { queue, device } = context;
const program = await context.buildProgram(`
  kernel void tick(global const uint* from, global uint* to, uint step) {
    to[get_global_id(0)] = from[get_global_id(0)] + step;
  }`);
const pair = [context.createBuffer(Uint32Array, 256), context.createBuffer(Uint32Array, 256)];
const kernel = program.createKernel("tick");
kernel.setArgs(pair[0], pair[1], 1);
const range = { global: [256], local: [256] };

const CHANGES: Record<string, (launch: number) => void> = {
  "nothing changes": () => {},
  "a scalar changes": (launch) => kernel.setArg(2, launch),
  "two buffers swap": (launch) => kernel.setArgs(pair[launch & 1], pair[1 - (launch & 1)], 1),
};

/** The median microseconds of a launch for each change. Samples take turns, so that drift affects all alike. */
async function measure(includeGpu: boolean): Promise<number[]> {
  const launches = includeGpu && context.info.software ? SOFTWARE_LAUNCHES : LAUNCHES;
  const changes = Object.values(CHANGES);
  const samples = changes.map((): number[] => []);
  for (let sample = -3; sample < SAMPLES; sample++) {
    for (const [index, change] of changes.entries()) {
      const start = performance.now();
      for (let launch = 0; launch < launches; launch++) {
        change(launch);
        queue.enqueueKernel(kernel, range);
      }
      const encoded = performance.now();
      await queue.finish();
      if (sample >= 0) samples[index].push((1000 * ((includeGpu ? performance.now() : encoded) - start)) / launches);
    }
  }
  return samples.map(median);
}

/** The median microseconds for one launch and a wait for it. */
async function roundTrip(wait: () => Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < ROUND_TRIPS) {
    const start = performance.now();
    queue.enqueueKernel(kernel, range);
    await wait();
    samples.push(1000 * (performance.now() - start));
  }
  return median(samples);
}

const whole = await measure(true);
const toRead = await roundTrip(() => queue.readBuffer(pair[0]));
const toFinish = await roundTrip(() => queue.finish());
const pass = Object.getPrototypeOf(device.createCommandEncoder().beginComputePass());
for (const name of ["setPipeline", "setBindGroup", "setImmediates", "dispatchWorkgroups"]) pass[name] = () => {};
const own = await measure(false);

console.log(`Microseconds a launch on ${context.info.name}, median of ${SAMPLES} runs`);
for (const [index, name] of Object.keys(CHANGES).entries()) {
  const ratio = (whole[index] / whole[0]).toFixed(2);
  console.log(
    `${name.padEnd(18)} ${whole[index].toFixed(2)} in all (x${ratio}), ${own[index].toFixed(3)} in the library`,
  );
}
console.log(`One awaited launch: ${toRead.toFixed(0)} with readBuffer, ${toFinish.toFixed(0)} with finish`);
context.release();
if (own[0] > MOST_OWN_MICROSECONDS || whole[1] > MOST_CHANGING_RATIO * whole[0]) process.exitCode = 1;
