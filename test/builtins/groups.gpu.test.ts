// Work-item queries.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";

test("work-item queries take any dimension, chosen at run time or not", async () => {
  const source = `#define ALL(d) (uint8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_size(d), \\
      get_local_size(d), get_num_groups(d), get_global_offset(d), get_work_dim())
    kernel void run(global uint8* out, global const uint* dimensions) {
      if (get_global_id(0) != 15 || get_global_id(1) != 26) return;
      for (int i = 0; i < 4; i++) out[i] = ALL(dimensions[i]);
      out[4] = ALL(7);
    }`;
  const range = { global: [6, 8], local: [3, 2], offset: [10, 20] };
  const [out] = await runKernel(source, [new Uint32Array(40), Uint32Array.of(0, 1, 2, 2 ** 31)], range);
  const absent = [0, 0, 0, 1, 1, 1, 0, 2];
  expect([...out]).toEqual([15, 2, 1, 6, 3, 2, 10, 2, 26, 0, 3, 8, 2, 4, 20, 2, ...absent, ...absent, ...absent]);
});

test("linear ids run through x first, and leave the offset out", async () => {
  const source = `kernel void run(global uint2* out) {
    out[get_global_linear_id()] = (uint2)(get_local_linear_id(), get_enqueued_local_size(get_global_id(0) & 3));
  }`;
  const range = { global: [4, 6, 4], local: [2, 3, 2], offset: [8, 1, 2], options: "-cl-std=CL2.0" };
  const [out] = await runKernel(source, [new Uint32Array(2 * 96)], range);
  const expected = Array.from({ length: 96 }, (_, i) => {
    const [x, y, z] = [i % 4, Math.floor(i / 4) % 6, Math.floor(i / 24)];
    return [(x % 2) + 2 * (y % 3) + 6 * (z % 2), [2, 3, 2, 1][x]];
  });
  expect([...out]).toEqual(expected.flat());
});
