// Parses piglit's OpenCL program tests. tests/cl/doc_program.cl in that package documents the format.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { halfToBits } from "../../src/compiler/ir/scalars.js";
import { isFloatName } from "../builtins/numbers.js";
import { ARRAYS, bytesOf, type ScalarName, type Values } from "../cases/values.js";

export type Settings = Record<string, string | undefined>;

export interface Argument {
  readonly index: number;
  readonly kind: string;
  /** An image's format, or a sampler's modes. */
  readonly settings: Settings;
  readonly type: ScalarName;
  readonly lanes: number;
  /** Zeros for a null pointer, and empty for a sampler. */
  readonly data: Values;
  readonly isNull: boolean;
  readonly tolerance: number;
  readonly inUlps: boolean;
}

export interface Test {
  readonly settings: Settings;
  readonly inputs: Argument[];
  readonly outputs: Argument[];
}

export interface ProgramTest {
  readonly source: string;
  readonly config: Settings;
  readonly tests: readonly Test[];
}

const ARGUMENT = /^(\d+)\s+(?:(buffer|image|sampler)\s+)?(.*)$/;
const SETTING = /\b(image_\w+|normalized_coords|\w+_mode)\s+(\S+)/g;
const DATA = /^([a-z]+)(\d*)(?:\[(\d+)\])?\s+(.*?)(?:\s+image_.*?)?(?:\s+tolerance\s+(\S+)(\s+ulp)?)?$/;
const RANDOM_WORDS = ["3", "1", "4", "15", "9"];

function parseReal(word: string): number {
  const sign = word.startsWith("-") ? -1 : 1;
  const text = word.replace(/^[-+]/, "").toLowerCase();
  const hex = /^0x([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?/.exec(text);
  if (hex) return sign * (Number(BigInt(`0x0${hex[1]}${hex[2]}`)) / 16 ** hex[2].length) * 2 ** Number(hex[3] ?? 0);
  return sign * (text.startsWith("inf") ? Number.POSITIVE_INFINITY : Number.parseFloat(text));
}

function parseElement(type: ScalarName, word: string): number | bigint {
  if (isFloatName(type)) return type === "half" ? halfToBits(parseReal(word)) : parseReal(word);
  const [, minus, digits] = /^(-?)\+?(0x[\da-f]+|\d+)/i.exec(word) as RegExpExecArray;
  const value = (minus ? -1n : 1n) * BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  return type.endsWith("long") ? value : Number(BigInt.asIntN(32, value));
}

function parseArgument(text: string): Argument {
  const [, index, kind = "value", rest] = ARGUMENT.exec(text) as RegExpExecArray;
  const settings: Settings = Object.fromEntries([...rest.matchAll(SETTING)].map((match) => match.slice(1)));
  const [, name, width, count = 1, list, tolerance = 0, inUlps] = DATA.exec(
    kind === "sampler" ? "uint[0] 0" : rest,
  ) as RegExpExecArray;
  const type = name as ScalarName;
  const lanes = Number(width || 1);
  const stride = lanes === 3 ? 4 : lanes;
  const length = kind === "image" ? Number(settings.image_width) * Number(settings.image_height) : Number(count);
  const data = new ARRAYS[type](length * stride);
  const listed = list.split(/\s+/).filter((word) => !/^repeat$/i.test(word));
  const words = /^random$/i.test(listed[0]) ? RANDOM_WORDS : listed;
  const isNull = /^null$/i.test(words[0]);
  for (let i = 0; !isNull && i < length * lanes; i++) {
    const at = Math.floor(i / lanes) * stride + (i % lanes);
    const word = words[i % words.length];
    data[at] = parseElement(type, word);
    // A JavaScript NaN has no sign to rely on.
    if (/nan/i.test(word)) bytesOf(data)[(at + 1) * data.BYTES_PER_ELEMENT - 1] = word.startsWith("-") ? 0xff : 0x7f;
  }
  return {
    index: Number(index),
    kind,
    settings,
    type,
    lanes,
    data,
    isNull,
    tolerance: Number(tolerance),
    inUlps: !!inUlps,
  };
}

export function readProgramTest(path: string): ProgramTest {
  const text = readFileSync(path, "utf8");
  const header = path.endsWith(".cl") ? (/\/\*!(.*?)!\*\//s.exec(text)?.[1] ?? "") : text;
  const config: Settings = {};
  const tests: Test[] = [];
  for (const line of header
    .replace(/#.*/g, "")
    .replace(/\\[^\S\n]*\n/g, " ")
    .split("\n")) {
    if (line.trim() === "[test]") tests.push({ settings: { ...config }, inputs: [], outputs: [] });
    const test = tests.at(-1);
    const [, key, value] = /^\s*(\w+)\s*:\s*(.*?)\s*$/.exec(line) ?? [];
    if (key === "arg_in") test?.inputs.push(parseArgument(value));
    else if (key === "arg_out") test?.outputs.push(parseArgument(value));
    else if (key) (test?.settings ?? config)[key] = value;
  }
  const sourceFile = config.program_source_file;
  return { source: sourceFile ? readFileSync(join(dirname(path), sourceFile), "utf8") : text, config, tests };
}
