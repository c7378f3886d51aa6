import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";

test("a program's kernels share its variables, and each build or load has a fresh set", async () => {
  const context = await sharedContext();
  const source = `global int total = 10;
    kernel void add(int amount) { total += amount; }
    kernel void report(global int* out) { *out = total; }`;
  const build = () => context.buildProgram(source, { options: "-cl-std=CL2.0" });
  const first = await build();
  const out = context.createBuffer(Int32Array, 3);
  const run = (program, name, argument) => {
    const kernel = program.createKernel(name);
    kernel.setArgs(argument);
    context.queue.enqueueKernel(kernel, { global: 1 });
  };
  run(first, "add", 5);
  run(first, "add", 2);
  const programs = [first, await build(), await context.loadProgram(first.binary())];
  run(programs[2], "add", 1);
  for (const [index, program] of programs.entries()) run(program, "report", out.subBuffer(index, 1));
  expect([...(await context.queue.readBuffer(out))]).toEqual([17, 10, 11]);
});
