// The cost of compute-bound `double`, exact and in pairs, beside `float`.
// Run `node scripts/run.mjs bench/double.ts [ITEMS]`.

import "../test/support/dawn.js";
import { createContext } from "../src/index.js";
import { ROUNDED_FUNCTIONS } from "../test/accuracy/rounded-functions.js";
import { PAIR_CASES, worstPairError } from "../test/emulation/pair-errors.js";
import { worstFunctionError } from "../test/emulation/pair-functions.js";
import { runKernel } from "../test/support/gpu.js";
import source from "./double.cl?raw";
import { median } from "./statistics.js";

const ITEMS = Number(process.argv[2] ?? 2 ** 21);
const SAMPLES = 5;
const SAMPLE_MS = 20;
/** A GPU lowers its clock while a shader builds, and takes about this long to raise it. */
const WARM_MS = 250;
const ERROR_SAMPLES = 2 ** 18;
const FUNCTION_SAMPLES = 20_000;
const MOST_STEPS = 2 ** 18;

// Operands lie within 2^-14 of 1, so that chains stay finite. Drivers would cancel a chain of plain `y/x` in pairs.
const OPERATIONS: Record<string, (x: number, y: number) => number> = {
  "x+y": (x, y) => x + y,
  "x*y": (x, y) => x * y,
  "fma(x,y,y)": (x, y) => x * y + y,
  "y/(x+y)": (x, y) => y / (x + y),
  "sqrt(x)": Math.sqrt,
  "rsqrt(x)": (x) => 1 / Math.sqrt(x),
  "exp(-x)": (x) => Math.exp(-x),
  "fabs(log(x))": (x) => Math.abs(Math.log(x)),
  "sin(x)": Math.sin,
  "atan2(x,y)": Math.atan2,
  "tanh(x)": Math.tanh,
  "pow(x,y)": (x, y) => x ** y,
};

const MODES = [
  { type: "float", options: "", tolerance: 1e-6 },
  { type: "double", options: "", tolerance: 1e-15 },
  { type: "double", options: "-cleat-double=pairs", tolerance: 1e-13 },
];

const context = await createContext();

/** Operations a second, in billions. */
async function rate(step: string, { type, options, tolerance }: (typeof MODES)[number]): Promise<number> {
  const Lanes = type === "float" ? Float32Array : Float64Array;
  const values = new Lanes(ITEMS).map((_, i) => 1 + 2 ** -14 * Math.cos(i));
  const [operands, results] = [context.createBuffer(values), context.createBuffer(values)];
  const program = await context.buildProgram(source, { options: `-D REAL=${type} -D STEP=${step} ${options}` });
  const kernel = program.createKernel("chain");
  const milliseconds = async (steps: number): Promise<number> => {
    kernel.setArgs(operands, results, steps);
    const start = performance.now();
    context.queue.enqueueKernel(kernel, { global: ITEMS });
    await context.queue.finish();
    return performance.now() - start;
  };

  await milliseconds(1);
  const [first] = await context.queue.readBuffer(results, 0, 1);
  const ratio = first / OPERATIONS[step](values[0], values[1]);
  if (!(Math.abs(ratio - 1) < tolerance)) throw new Error(`${step} gave ${first} in ${type}`);

  let steps = 1;
  let samples: number[] = [];
  const warmAt = performance.now() + WARM_MS;
  while (samples.length < SAMPLES) {
    const sample = await milliseconds(steps);
    if (sample < SAMPLE_MS && steps < MOST_STEPS) [steps, samples] = [steps * 2, []];
    else if (performance.now() > warmAt) samples.push(sample);
  }
  operands.release();
  results.release();
  return (ITEMS * steps) / median(samples) / 1e6;
}

console.log(`${context.info.name}: billions of operations a second, median of ${SAMPLES}\n`);
console.log("| Operation | float | double | pairs |\n| --- | --- | --- | --- |");
for (const step of Object.keys(OPERATIONS)) {
  const figures: number[] = [];
  for (const mode of MODES) figures.push(Number((await rate(step, mode)).toPrecision(3)));
  console.log(`| \`${step}\` | ${figures.join(" | ")} |`);
}

console.log("\n| Expression | Worst error of pairs, in parts of 2^48 |\n| --- | --- |");
for (const each of PAIR_CASES) {
  console.log(`| \`${each[0]}\` | ${(await worstPairError(each, ERROR_SAMPLES, context)).toFixed(1)} |`);
}
console.log("\n| Function | Worst error of pairs, in parts of 2^48 |\n| --- | --- |");
for (const entry of ROUNDED_FUNCTIONS) {
  const { parts } = await worstFunctionError(entry, FUNCTION_SAMPLES, runKernel);
  console.log(`| \`${entry.name}\` | ${parts.toFixed(1)} |`);
}
context.release();
