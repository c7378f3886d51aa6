// The time to move a large array to and from the GPU, beside the host's own copies of it, which bound what is possible.
// Takes the size in MiB.

import "../test/support/dawn.js";
import { createContext } from "../src/index.js";
import { median } from "./statistics.js";

const SAMPLES = 5;

const context = await createContext();
const { queue } = context;
const mebibytes = Number(process.argv[2] ?? 256);
const data = new Uint32Array(mebibytes * 2 ** 18).map((_, index) => index);
const used = data.slice();
const buffer = context.createBuffer(Uint32Array, data.length);
const image = context.createImage({ order: "RGBA", type: "UNSIGNED_INT32", width: 4096, height: 16 * mebibytes });

const TRANSFERS: Record<string, () => unknown> = {
  "host copy to a used array": () => used.set(data),
  "host copy to a new array": () => data.slice(),
  createBuffer: async () => {
    const created = context.createBuffer(data);
    await queue.finish();
    created.release();
  },
  writeBuffer: () => queue.writeBuffer(buffer, data),
  writeImage: () => queue.writeImage(image, data),
  readBuffer: () => queue.readBuffer(buffer),
  "readBufferRect to a used array": () => queue.readBufferRect(buffer, { size: data.length }, used),
};

console.log(
  `Milliseconds for ${mebibytes} MiB on ${context.info.name}: the first time, and the median of ${SAMPLES} more`,
);
for (const [name, transfer] of Object.entries(TRANSFERS)) {
  const times: number[] = [];
  while (times.length <= SAMPLES) {
    const start = performance.now();
    await transfer();
    times.push(performance.now() - start);
    await queue.finish();
  }
  const [first, ...later] = times;
  console.log(`${name.padEnd(32)}${first.toFixed(1).padStart(8)}${median(later).toFixed(1).padStart(8)}`);
}
if (!(await queue.readBuffer(buffer)).every((value, index) => value === index)) throw new Error("The data differs.");
context.release();
