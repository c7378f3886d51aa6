// Casts that break the rules of alignment, which CPU drivers allow.

import { expect, test } from "vitest";
import { runKernel } from "../support/gpu.js";

const ITEMS = 8;
const TYPES = [
  ["ushort", 2],
  ["float", 4],
  ["ulong", 8],
  ["uint4", 16],
];

test.each(TYPES)("%s moves between any two byte offsets", async (type, size) => {
  const source = `kernel void k(global const uchar* from, global uchar* to, uint gap) {
    uint at = get_global_id(0) * (sizeof(${type}) + gap);
    *(global ${type}*)(to + at) = *(global const ${type}*)(from + get_global_id(0) * gap);
  }`;
  const from = Uint8Array.from({ length: 64 }, (_, index) => 0x20 + index);
  const [, to] = await runKernel(source, [from, new Uint8Array(160).fill(1), 1], { global: ITEMS });
  const expected = new Uint8Array(160).fill(1);
  for (let item = 0; item < ITEMS; item++) expected.set(from.subarray(item, item + size), item * (size + 1));
  expect(to).toEqual(expected);
});
