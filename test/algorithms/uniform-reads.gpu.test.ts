// A loop that a group steers through a local scalar, as the scan's is, runs with no predication.

import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";
import { take } from "./support.js";

const context = await sharedContext();

test.each([
  ["the scalar alone", "left", false],
  ["the work-item's id too", "left + get_local_id(0) / trips[16]", true],
])("a loop around barriers that depends on %s", async (_, condition, isPredicated) => {
  const program = await context.buildProgram(`
    kernel void halve(global const uint* start, global uint* trips) {
      local uint shared;
      uint left = start[get_group_id(0)], count = 0;
      do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == count % 8) shared = left / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        left = shared;
        count++;
      } while (${condition});
      trips[get_global_id(0)] = count;
    }`);
  const halve = program.createKernel("halve");
  const trips = context.createBuffer(new Uint32Array(17).fill(64));
  const range = { global: 16, local: 8 };
  halve.setArgs(context.createBuffer(Uint32Array.of(5, 1000)), trips);
  expect(halve.wgsl(range).includes("vote")).toBe(isPredicated);
  context.queue.enqueueKernel(halve, range);
  expect([...(await take(context, trips))]).toEqual([...Array(8).fill(3), ...Array(8).fill(10), 64]);
});
