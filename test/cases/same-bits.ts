// Runs each recorded case with its first shaders and with hot ones, and lists the buffers whose bits differ.
// It is meant for a real GPU. Arguments are patterns that select cases. Exits with 1 if any differ.

import "../support/dawn.js";
import { setTimeout } from "node:timers/promises";
import { type Context, createContext } from "../../src/index.js";
import { overrides } from "../../src/runtime/testing.js";
import { caseNames, loadCase } from "./recorded.js";

/** More launches than the runtime waits for before it makes steady arguments constant. */
const WARM_UP_ROUNDS = 12;
const BUILD_MS = 400;

const onPrintf = () => {};
overrides.specialise = false;
const first = await createContext({ onPrintf });
Object.assign(overrides, { specialise: true, target: { hot: true } });
const hot = await createContext({ device: first.device, onPrintf });

async function resultsOf(name: string, context: Context): Promise<Map<string, Buffer>> {
  const { written, prepare } = await loadCase(name);
  overrides.everyLaunchIsLarge = context === hot;
  const test = await prepare(context);
  for (let round = 0; round <= WARM_UP_ROUNDS; round++) {
    if (round === WARM_UP_ROUNDS && context === hot) await setTimeout(BUILD_MS);
    test.restore();
    test.enqueue();
    await context.queue.finish();
  }
  const results = new Map<string, Buffer>();
  for (const buffer of Object.keys(written.check)) results.set(buffer, Buffer.from((await test.read(buffer)).buffer));
  test.release();
  return results;
}

const patterns = process.argv.slice(2).map((pattern) => new RegExp(pattern));
const names = caseNames.filter((name) => !patterns.length || patterns.some((pattern) => pattern.test(name)));
let differing = 0;
for (const name of names) {
  const [before, after] = [await resultsOf(name, first), await resultsOf(name, hot)];
  const buffers = [...before].filter(([buffer, bytes]) => !bytes.equals(after.get(buffer))).map(([buffer]) => buffer);
  if (buffers.length) console.log(`${name}: ${buffers.join(", ")}`);
  differing += Math.sign(buffers.length);
}
console.log(`${differing} of ${names.length} cases differ`);
process.exit(differing ? 1 : 0);
