// The many ways in which people write values, sizes and tables.

import { describe, expect, test } from "vitest";
import { formatCsv, parseCsv } from "../../demo/playground/data/csv.js";
import { elementType, formatValue, scalarType } from "../../demo/playground/data/elements.js";
import { parseValues } from "../../demo/playground/data/literals.js";
import { parseRange } from "../../demo/playground/data/sizes.js";
import { compile } from "../../src/compiler/index.js";

function typeOf(name: string) {
  const source = `typedef struct { char name[3]; int2 at; } Place; typedef union { int whole; uchar low; } Word;
    kernel void k(global ${name}* x) {}`;
  return elementType(name, compile(source).layouts("k")[0]);
}

const rowsOf = (data, type) => formatCsv(data.bytes, type, "x").trim().split("\r\n").slice(1).join(" | ");

describe("typed values", () => {
  test.each([
    ["int", "1 -2;0x10,'a', 7u", "1 | -2 | 16 | 97 | 7"],
    ["float", "[1.5f, .5, 1e3, -INFINITY, nan]", "1.5 | 0.5 | 1000 | -Infinity | NaN"],
    ["long", "-9223372036854775808, 9007199254740993L", "-9223372036854775808 | 9007199254740993"],
    ["int3", "{1, 2, 3}, {4, 5, 6}", "1,2,3 | 4,5,6"],
    ["int2", "7", "7,7"],
    ["uchar", '"hi"', "104 | 105"],
    ["Place", '{"ab", {1, 2}}, {.at = {3, 4}, .name = "é"}', "97,98,0,1,2 | -61,-87,0,3,4"],
    ["Word", "258, 1", "258,2 | 1,1"],
  ])("%s from %s", (name, text, rows) => expect(rowsOf(parseValues(text, typeOf(name)), typeOf(name))).toBe(rows));

  test.each(["i", "1 - 2", "1-2", "{i, 1}", "i < 3 ? 1 : 0", "(int2)(1, 2)"])("%s is an expression", (text) =>
    expect(parseValues(text, typeOf("int2"))).toBeUndefined(),
  );

  test.each([
    ["int", "1,024, 5", /starts with a zero/],
    ["int", "1.5, 2", /not a whole number/],
    ["uchar", "1, 256", /holds 0 to 255/],
    ["int2", "1, 2, 3", /none for y/],
    ["int2", "{{1}, {2}}", /none for y/],
    ["Place", "{.place = 1}", /no field "place"/],
    ["Place", '{"long", 1, 2}', /longer than its array/],
  ])("%s refuses %s", (name, text, message) => expect(() => parseValues(text, typeOf(name))).toThrow(message));
});

describe("CSV", () => {
  test.each([
    ["float", "1\n2\n3", "1 | 2 | 3"],
    ["float", '"1", "2",\r\n"3","4",\r\n', "1 | 2 | 3 | 4"],
    ["float", "# made; by a script,\n 1  2\n 3  4\n", "1 | 2 | 3 | 4"],
    ["float", "name,x\nann,1\nbob,2", "1 | 2"],
    ["float", "1,5;2\r3;4,25", "1.5 | 2 | 3 | 4.25"],
    ["int2", "y\tx\n1\t2", "2,1"],
    ["int2", "1\n2\n3\n4", "1,2 | 3,4"],
  ])("%s from %j", (name, text, rows) => expect(rowsOf(parseCsv(text, typeOf(name), "x"), typeOf(name))).toBe(rows));

  test("a matrix keeps its shape", () => expect(parseCsv("1,2,3\n4,5,6", scalarType("i32"), "x").size).toEqual([3, 2]));

  test.each([
    ["float", "1,2\n3\n4,5", /Row 2 has "" in column 2/],
    ["float", "1,2\n3,4,5", /Row 2 is longer/],
    ["float", "a,b\n\n1,n/a", /Row 3 has "n\/a"/],
    ["float", "title\n", /no numbers/],
    ["int2", "1,2,3\n4,5,6", /2 rows of 3/],
  ])("%s refuses %j", (name, text, message) => expect(() => parseCsv(text, typeOf(name), "x")).toThrow(message));
});

test.each([
  ["1,024", [1024]],
  ["1,000,000", [1_000_000]],
  ["640, 480", [640, 480]],
  ["16,16", [16, 16]],
  ["1,920 x 1,080", [1920, 1080]],
  ["4×5×6", [4, 5, 6]],
])("the size %s", (text, size) => expect(parseRange(text)).toEqual(size));

test.each(["256,256", "0", "-4", "1.5", "1,2,3,4", "4 x", "many"])("the size %s is refused", (text) =>
  expect(() => parseRange(text)).toThrow(),
);

test.each([
  [12345678, "12345678"],
  [2 ** 40, "1099511627776"],
  [0.1, "0.1"],
  [1 + 2 ** -23, "1.0000001"],
  [2 ** -149, "1e-45"],
])("the float %d shows as %s", (value, text) => expect(formatValue(Math.fround(value), "f32")).toBe(text));
