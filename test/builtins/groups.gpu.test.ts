// Work-item queries and cl_khr_subgroups.

import { expect, test } from "vitest";
import { runKernel, sharedContext } from "../support/gpu.js";
import { arrayOf, lanesOf } from "./lanes.js";
import { isFloatName, rangeOf } from "./numbers.js";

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

/** No multiple of any subgroup size, so that the last subgroup is short. */
const ITEMS = 70;
const COLLECTIVES = ["reduce", "scan_inclusive", "scan_exclusive"].flatMap((kind) =>
  ["add", "min", "max"].map((op) => [kind, op]),
);

function collective(type, [kind, op], values, lane) {
  const [least, greatest] = isFloatName(type) ? [-1 / 0, 1 / 0] : rangeOf(type).map(Number);
  const taken = kind === "reduce" ? values : values.slice(0, kind === "scan_inclusive" ? lane + 1 : lane);
  if (op === "add") return taken.reduce((sum, x) => sum + x, 0);
  return op === "min" ? Math.min(greatest, ...taken) : Math.max(least, ...taken);
}

test.each(["int", "ulong", "half", "float", "double"])("subgroups of %s work where they are offered", async (type) => {
  const calls = [
    ...COLLECTIVES.map(([kind, op]) => `sub_group_${kind}_${op}(x)`),
    "sub_group_broadcast(x, 1)",
    "sub_group_shuffle_xor(x, 1)",
    "sub_group_any(x == 3)",
    "sub_group_all(x != 3)",
    "get_sub_group_size()",
    "get_num_sub_groups()",
  ];
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void run(global const ${type}* in, global ${type}* out, global uint* width) {
      uint i = get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
      *width = get_max_sub_group_size();
      ${type} x = in[i];
      sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
      ${calls.map((call, k) => `out[i * ${calls.length} + ${k}] = ${call};`).join("\n")}
    }`;
  const values = Array.from({ length: ITEMS }, (_, i) => ((i * 7) % 19) - (type === "ulong" ? 0 : 6));
  const typed = (list) => arrayOf(type, isFloatName(type) ? list : list.map(BigInt));
  const args = [typed(values), typed(new Array(ITEMS * calls.length).fill(99)), new Uint32Array(1)];
  const running = runKernel(source, args, { global: ITEMS, local: ITEMS });
  if (!(await sharedContext()).info.extensions.includes("cl_khr_subgroups")) {
    await expect(running).rejects.toThrow("needs cl_khr_subgroups");
    return;
  }

  const [, out, [width]] = await running;
  const expected = values.flatMap((_, i) => {
    const lane = i % width;
    const group = values.slice(i - lane, i - lane + width);
    const shared = [group[1], group[lane ^ 1], +group.includes(3), +!group.includes(3)];
    return [
      ...COLLECTIVES.map((call) => collective(type, call, group, lane)),
      ...shared,
      group.length,
      Math.ceil(ITEMS / width),
    ];
  });
  expect(lanesOf(type, out).map(Number)).toEqual(expected);
});
