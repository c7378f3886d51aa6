// `ctz`, bit fields, and dot products of bytes.

import { expect, test } from "vitest";
import { contextClaiming } from "../groups/devices.js";
import { runKernel } from "../support/gpu.js";
import { faultsOf } from "./lanes.js";
import { bitsOf, edgeValues, integerName, saturate, wrap } from "./numbers.js";

const options = "-cl-std=CL3.0";

test.each([
  ["char", 1],
  ["ushort", 4],
  ["int", 8],
  ["uint", 1],
  ["long", 1],
  ["ulong", 2],
])("bit operations on %s in %i lanes", async (type, lanes) => {
  const bits = bitsOf(type);
  const digitsOf = (x) => [...BigInt.asUintN(bits, x).toString(2).padStart(bits, "0")];
  const fields = [
    [0, bits],
    [bits, 0],
    [bits / 2 - 1, 3],
    [1, bits - 1],
  ];
  const checks = [
    { code: "ctz(a)", type, reference: (a) => BigInt(bits - 1 - digitsOf(a).lastIndexOf("1")) },
    { code: "bit_reverse(a)", type, reference: (a) => wrap(type, BigInt(`0b${digitsOf(a).reverse().join("")}`)) },
    ...fields.flatMap(([offset, count], k) => {
      // Half of them are unknown until the kernel runs.
      const where =
        k % 2 ? `${offset}, ${count}` : `${offset} + get_global_id(0) / 9999, ${count} + get_global_id(0) / 9999`;
      const mask = (2n ** BigInt(count) - 1n) << BigInt(offset);
      return [
        {
          code: `bitfield_extract_signed(a, ${where})`,
          type: integerName(bits, true),
          reference: (a) => BigInt.asIntN(count, a >> BigInt(offset)),
        },
        {
          code: `bitfield_extract_unsigned(a, ${where})`,
          type: integerName(bits, false),
          reference: (a) => BigInt.asUintN(count, a >> BigInt(offset)),
        },
        {
          code: `bitfield_insert(a, b, ${where})`,
          type,
          reference: (a, b) => wrap(type, (a & ~mask) | ((b << BigInt(offset)) & mask)),
        },
      ];
    }),
  ];
  const rows = edgeValues(type).map((a, i, all) => [a, all.at(-1 - i)]);
  expect(await faultsOf(checks, [type, type], rows, lanes, options)).toEqual([]);
});

test.each([true, false])("dot products of bytes, where WGSL's own are used: %s", async (packedDot) => {
  const context = await contextClaiming(packedDot ? {} : { packedDot });
  const words = [0, 0xffffffff, 0x80808080, 0x7f7f7f7f, 0x9e3779b9, 0x01ff7f80];
  const sums = [0, 0x7fffff00, 0x80000100, 0xffffff00];
  const rows = words.flatMap((a) => words.flatMap((b) => sums.map((c) => [a, b, c, 0])));
  const forms = ["uu", "ss", "us", "su"].map((signs) => ({
    signs,
    sum: signs === "uu" ? "uint" : "int",
    factors: [...signs].map((sign) => (sign === "u" ? "uchar" : "char")),
  }));
  const calls = forms.flatMap(({ signs, sum, factors: [left, right] }) => [
    `dot(as_${left}4(v.x), as_${right}4(v.y))`,
    `dot_4x8packed_${signs}_${sum}(v.x, v.y)`,
    `dot_acc_sat(as_${left}4(v.x), as_${right}4(v.y), as_${sum}(v.z))`,
    `dot_acc_sat_4x8packed_${signs}_${sum}(v.x, v.y, v.z)`,
  ]);
  const source = `kernel void run(global const uint4* in, global uint16* out) {
    uint4 v = in[get_global_id(0)];
    out[get_global_id(0)] = (uint16)(${calls.map((call) => `(uint)${call}`)});
  }`;
  const args = [Uint32Array.from(rows.flat()), new Uint32Array(16 * rows.length)];
  const [, out] = await runKernel(source, args, { global: rows.length, context });
  const expected = rows.flatMap(([a, b, c]) =>
    forms.flatMap(({ sum, factors: [left, right] }) => {
      const products = [0n, 8n, 16n, 24n].map((at) => wrap(left, BigInt(a) >> at) * wrap(right, BigInt(b) >> at));
      const dot = products.reduce((total, product) => total + product);
      const accumulated = saturate(sum, dot + wrap(sum, BigInt(c)));
      return [dot, dot, accumulated, accumulated].map((x) => Number(wrap("uint", x)));
    }),
  );
  expect([...out]).toEqual(expected);
  context.release();
});
