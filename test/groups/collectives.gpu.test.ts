// Sub-group and work-group functions, in each of the ways that a team can be made.

import { describe, expect, test } from "vitest";
import { runKernel, sharedContext } from "../support/gpu.js";
import { clustered, faultsOf, reductionsAndScans, SHUFFLES, VOTES } from "./collectives.js";
import { contextClaiming, contextWithoutSubgroups } from "./devices.js";

/** No multiple of a sub-group size over 2, so that the last sub-group is short. */
const local = [70];
const isActive = (i) => i % 5 !== 2 && (i < 8 || i >= 14);

describe.each([
  ["the device's own sub-groups", undefined],
  ["sub-groups of 2, which are parts of the hardware's", 2],
  ["sub-groups of 64, which most devices keep in group memory", 64],
])("%s", (_, required) => {
  const settings = { local, required, isActive };

  test("reduce and scan over the active lanes", async () => {
    const calls = [...reductionsAndScans("sub_group_non_uniform", "int", ["add", "min"]), clustered("int", "xor", 2)];
    expect(await faultsOf(calls, "int", settings)).toEqual([]);
  });

  test("shuffle", async () => {
    expect(await faultsOf(SHUFFLES, "long", settings)).toEqual([]);
  });

  test("vote", async () => {
    expect(await faultsOf(VOTES, "int", settings)).toEqual([]);
  });
});

test.each([
  ["char", "max"],
  ["ushort", "and"],
  ["ulong", "mul"],
  ["half", "add"],
  ["float", "min"],
  ["double", "add"],
])("sub-groups of %s take %s", async (type, op) => {
  const calls = [...reductionsAndScans("sub_group_non_uniform", type, [op]), SHUFFLES[2]];
  expect(await faultsOf(calls, type, { local, isActive })).toEqual([]);
});

// The device's one size is somewhere in the range that it is made to claim.
test.each([
  ["no size", () => undefined],
  ["the least", () => 2],
  ["one that must be asked for", (sizes) => sizes[0]],
])("on a device with many sizes, a kernel requires %s", async (_, choose) => {
  const required = choose((await sharedContext()).info.limits.subGroupSizes);
  const context = await contextClaiming({ subGroupSizes: [2, 4, 8, 16, 32, 64, 128] });
  const settings = { local: [128], isActive, context };
  const calls = [...reductionsAndScans("sub_group_non_uniform", "int", ["max"]), SHUFFLES[1], VOTES[8]];
  expect(await faultsOf(calls, "int", { ...settings, required })).toEqual([]);
  expect(await faultsOf(reductionsAndScans("work_group", "int", ["add"]), "int", settings)).toEqual([]);
  context.release();
});

test("a device with no subgroups has the functions, and not the macro", async () => {
  const context = await contextWithoutSubgroups();
  const calls = [
    ...reductionsAndScans("sub_group", "double", ["add"]),
    ["get_sub_group_size()", (team) => team.length],
    ["get_num_sub_groups()", (_, __, size) => Math.ceil(70 / size)],
  ];
  expect(await faultsOf(calls, "double", { local: [10, 7], context })).toEqual([]);
  const source = `kernel void run(global int* out) {
    #ifndef cl_khr_subgroups
      *out = 1;
    #endif
  }`;
  expect(await runKernel(source, [new Int32Array(1)], { global: 1, context })).toEqual([Int32Array.of(1)]);
  context.release();
});

test("sub-groups in group memory go round a loop different numbers of times", async () => {
  const source = `__attribute__((intel_reqd_sub_group_size(64))) kernel void run(global int* out) {
    int total = 0;
    for (int trip = 0; trip <= get_sub_group_id(); trip++) total += sub_group_reduce_add(trip + 1);
    if (get_sub_group_id() == 1) return;
    out[get_local_id(0)] = total + sub_group_broadcast((int2)(0, get_local_id(0)), 5).y;
  }`;
  const [out] = await runKernel(source, [new Int32Array(192)], { global: 192, local: 192 });
  expect([...out]).toEqual([64 + 5, 0, 6 * 64 + 133].flatMap((total) => new Array(64).fill(total)));
});

test.each([
  ["int", "add", [256]],
  ["long", "max", [7, 5, 3]],
  ["float", "min", [9]],
])("work-groups of %s take %s in a group of %s", async (type, op, shape) => {
  const calls = [
    ...reductionsAndScans("work_group", type, [op]),
    [`work_group_broadcast(x, ${shape.map((size) => size - 1)})`, (team) => team.at(-1).x],
    ["work_group_any(x == 3)", (team) => team.some(({ x }) => Number(x) === 3)],
    ["work_group_all(x != 20)", () => true],
  ];
  expect(await faultsOf(calls, type, { local: shape })).toEqual([]);
});
