// The text of `printf` records. The expected text in the two tables is glibc's.

import { expect, test } from "vitest";
import { formatPrintf, recordWords } from "../../src/runtime/printf.js";

const FLOATS = [
  ["%f", 3.25, "3.250000"],
  ["%.0f", 0.5, "0"],
  ["%.0f", 1.5, "2"],
  ["%.0f", 2.5, "2"],
  ["%.2f", 0.125, "0.12"],
  ["%.2f", 0.375, "0.38"],
  ["%#.0f", 3, "3."],
  ["%f", -0, "-0.000000"],
  ["%.30f", 0.1, "0.100000000000000005551115123126"],
  ["%f", 1e23, "99999999999999991611392.000000"],
  ["%+09.2f", 1.5, "+00001.50"],
  ["%-8.1f|", -2.25, "-2.2    |"],
  ["% f", 1, " 1.000000"],
  ["%e", 0, "0.000000e+00"],
  ["%.2E", 9.995e-100, "9.99E-100"],
  ["%.0e", 2.5, "2e+00"],
  ["%.1e", 9.96, "1.0e+01"],
  ["%e", 5e-324, "4.940656e-324"],
  ["%g", 100000, "100000"],
  ["%g", 1e6, "1e+06"],
  ["%g", 999999.5, "1e+06"],
  ["%g", 0.0001, "0.0001"],
  ["%G", 0.00001, "1E-05"],
  ["%#g", 1.5, "1.50000"],
  ["%.0g", 25, "2e+01"],
  ["%.17g", 0.1, "0.10000000000000001"],
  ["%g", 0, "0"],
  ["%a", 1, "0x1p+0"],
  ["%a", 0.1, "0x1.999999999999ap-4"],
  ["%a", 0, "0x0p+0"],
  ["%A", -255.5, "-0X1.FFP+7"],
  ["%.1a", 1.03125, "0x1.0p+0"],
  ["%.0a", 1.5, "0x2p+0"],
  ["%#012.0a", 2, "0x000001.p+1"],
  ["%a", 5e-324, "0x0.0000000000001p-1022"],
  ["%06f", Infinity, "   inf"],
  ["%F", -Infinity, "-INF"],
  ["%+e", NaN, "+nan"],
] as const;

const INTEGERS = [
  ["%d", -5, "-5"],
  ["%+05d", 42, "+0042"],
  ["% d", 7, " 7"],
  ["%-5i|", 3, "3    |"],
  ["%.4d", -12, "-0012"],
  ["%08.3d", 5, "     005"],
  ["[%.0d]", 0, "[]"],
  ["%u", -1, "4294967295"],
  ["%#o", 8, "010"],
  ["%#.0o", 0, "0"],
  ["%#x", 0, "0"],
  ["%#06X", 255, "0X00FF"],
  ["%hhd", 200, "-56"],
  ["%hx", -1, "ffff"],
  ["%3c", 65, "  A"],
] as const;

const STRINGS = [{ address: 64, bytes: new TextEncoder().encode("héllo\0rest\0") }];
const KINDS = new Map<unknown, string>([
  [Int32Array, "i32"],
  [Uint32Array, "u32"],
  [BigInt64Array, "i64"],
  [BigUint64Array, "u64"],
  [Float32Array, "f32"],
  [Float64Array, "f64"],
]);

function print(format, ...values) {
  const args = values.map((lanes) => ({ scalar: KINDS.get(lanes.constructor), lanes: lanes.length }));
  const record = { kind: "printf", format, args, strings: STRINGS };
  // Records lie at any word of the log.
  const words = Uint32Array.from([0, ...values.flatMap((lanes) => [...new Uint32Array(lanes.buffer)])]).subarray(1);
  expect(recordWords(record)).toBe(words.length);
  return formatPrintf(record, words);
}

const int = (...lanes) => Int32Array.from(lanes);

test.each(FLOATS)("formats %s of the double %d", (format, value, text) => {
  expect(print(format, Float64Array.of(value))).toBe(text);
});

test.each(INTEGERS)("formats %s of the int %d", (format, value, text) => {
  expect(print(format, int(value))).toBe(text);
});

test("reads 64-bit lanes between 32-bit ones", () => {
  const text = print(
    "%d %ld %lu %.9f",
    int(1),
    BigInt64Array.of(-(2n ** 63n)),
    BigUint64Array.of(-1n),
    Float32Array.of(0.1),
  );
  expect(text).toBe("1 -9223372036854775808 18446744073709551615 0.100000001");
});

test("formats each lane of a vector and joins them with commas", () => {
  expect(print("%2.2v4hlf", Float32Array.of(1, 2, 3, 4))).toBe("1.00,2.00,3.00,4.00");
  expect(print("%#v3hhx|%3v2hd", int(-6, 1, 0), int(-1, 2))).toBe("0xfa,0x1,0| -1,  2");
});

test("reads halves from their bits", () => {
  const record = { kind: "printf", format: "%v3hg", args: [{ scalar: "f16", lanes: 3 }], strings: [] };
  expect(formatPrintf(record, Uint32Array.of(0x3e00, 0x8000, 0xfc00))).toBe("1.5,-0,-inf");
});

test("prints strings from any offset, counting bytes", () => {
  expect(print("é %s|%8s|%-5.3s|%s|%s", int(64), int(64), int(64), int(72), int(0))).toBe(
    "é héllo|  héllo|hé  |est|(null)",
  );
  expect(print("%c%c %p", int(0xc3), int(0xa9), Uint32Array.of(4096))).toBe("é 0x1000");
});

test("takes widths and precisions from arguments", () => {
  expect(print("%*d|%.*f", int(-4), int(7), int(1), Float32Array.of(2))).toBe("7   |2.0");
  expect(print("%*d", int(2 ** 31 - 1), int(7))).toHaveLength(4096);
});

test("leaves alone what it cannot convert", () => {
  expect(print("100%% %y %d %d %", int(1))).toBe("100% %y 1 %d %");
});

test("%zu is as wide as its argument", () => {
  const args = [
    { scalar: "u64", lanes: 1 },
    { scalar: "u32", lanes: 1 },
  ];
  const record = { kind: "printf", format: "%zu %zd", args, strings: [] };
  expect(formatPrintf(record, Uint32Array.of(5, 1, 2 ** 32 - 1))).toBe("4294967301 -1");
});
