// How long single submits keep the GPU busy, and what keeping them short costs. Exits with 1 if a target is missed.

import "../test/support/dawn.js";
import { type Context, createContext } from "../src/index.js";

const MOST_SUBMIT_MILLISECONDS = 200;
const MOST_SLOWDOWN = 1.25;
const WORKLOADS = [
  { name: "60 launches of 20 ms", launches: 60, milliseconds: 20 },
  { name: "one launch of 1 s", launches: 1, milliseconds: 1000 },
];

/** Runs `enqueue`, and gives the milliseconds in all and for each submit. */
async function timeSubmits({ device, queue }: Context, enqueue: () => void): Promise<[number, number[]]> {
  const submit = device.queue.submit;
  const ends: Promise<number>[] = [];
  device.queue.submit = (commands) => {
    submit.call(device.queue, commands);
    ends.push(device.queue.onSubmittedWorkDone().then(() => performance.now()));
  };
  const start = performance.now();
  enqueue();
  await queue.finish();
  device.queue.submit = submit;
  const times = [start, ...(await Promise.all(ends))];
  return [performance.now() - start, times.slice(1).map((end, index) => end - times[index])];
}

async function open(
  maxSubmitMilliseconds?: number,
): Promise<(launches: number, steps: number) => ReturnType<typeof timeSubmits>> {
  const context = await createContext({ maxSubmitMilliseconds });
  const source = `kernel void stir(global uint* x, uint steps) {
    uint value = x[get_global_id(0)];
    for (uint i = 0; i < steps; i++) value = value * value + (value >> 7) + i;
    x[get_global_id(0)] = value;
  }`;
  const kernel = (await context.buildProgram(source, { specialize: false })).createKernel("stir");
  const global = context.info.software ? 2 ** 14 : 2 ** 22;
  const x = context.createBuffer(Uint32Array, global);
  return (launches, steps) => {
    kernel.setArgs(x, steps);
    return timeSubmits(context, () => {
      for (let i = 0; i < launches; i++) context.queue.enqueueKernel(kernel, { global });
    });
  };
}

const [paced, unpaced] = [await open(), await open(Number.POSITIVE_INFINITY)];
await unpaced(1, 1);
let steps = 256;
while ((await unpaced(1, steps))[0] < 100) steps *= 2;
const stepsPerMillisecond = steps / (await unpaced(1, steps))[0];

for (const { name, launches, milliseconds } of WORKLOADS) {
  const work = Math.round(milliseconds * stepsPerMillisecond);
  // The first launch is measured, and the second builds the shader for a launch in parts.
  for (let i = 0; i < 2; i++) await paced(1, work);
  const [[total, submits], [plainTotal, plainSubmits]] = [await paced(launches, work), await unpaced(launches, work)];
  const [longest, plainLongest] = [Math.max(...submits), Math.max(...plainSubmits)];
  console.log(
    `${name}: the longest of ${submits.length} submits takes ${longest.toFixed(0)} ms, and all ${total.toFixed(0)}. ` +
      `With no limit, ${plainLongest.toFixed(0)} and ${plainTotal.toFixed(0)}.`,
  );
  if (longest > MOST_SUBMIT_MILLISECONDS || total > MOST_SLOWDOWN * plainTotal) process.exitCode = 1;
}
