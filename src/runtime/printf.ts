// Turns a kernel's `printf` record into text, digit for digit as C does.

import type { LogRecord } from "../compiler/ir/host-words.js";
import { halfFromBits } from "../compiler/ir/scalars.js";
import { PRINTED_TEXT_BYTES, PRINTED_TEXT_VECTOR } from "../compiler/printed-text.js";
import { formatFloat } from "./printf-floats.js";

type PrintfRecord = Extract<LogRecord, { kind: "printf" }>;
type LaneKind = PrintfRecord["args"][number]["scalar"];
/** An integer, or a float with its sign apart so that NaN keeps it. */
type Lane = bigint | { readonly negative: boolean; readonly size: number };

interface Specification {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly length: string;
  readonly conversion: string;
}

const SPECIFICATION = /%%|%([-+ #0]*)(\d+|\*)?(?:\.(\d*|\*))?(v\d+)?(hh|hl|h|ll|l|z|t)?([diouxXfFeEgGaAcsp])/g;
const INTEGER_BITS: Record<string, number> = { hh: 8, h: 16, l: 64, ll: 64 };
const RADIX: Record<string, number> = { o: 8, x: 16, p: 16 };
/** Widths and precisions stop here, near the least that C promises, so that a stray `*` cannot exhaust memory. */
const LONGEST_FIELD = 4096;

const laneWords = (kind: LaneKind): number => (kind.endsWith("64") ? 2 : 1);

/** The number of words that follow a record's first. */
export function recordWords(record: LogRecord): number {
  if (record.kind === "outOfBounds") return 4;
  return record.args.reduce((sum, { scalar, lanes }) => sum + lanes * laneWords(scalar), 0);
}

function readLane(kind: LaneKind, view: DataView, at: number): Lane {
  if (kind === "i64") return view.getBigInt64(at, true);
  if (kind === "u64") return view.getBigUint64(at, true);
  if (kind === "f64") return { negative: view.getInt8(at + 7) < 0, size: Math.abs(view.getFloat64(at, true)) };
  const word = view.getInt32(at, true);
  if (kind === "f32") return { negative: word < 0, size: Math.abs(view.getFloat32(at, true)) };
  if (kind === "f16") return { negative: (word & 0x8000) !== 0, size: halfFromBits(word & 0x7fff) };
  return BigInt(kind.startsWith("i") ? word : word >>> 0);
}

/** C leaves a mismatched argument undefined. Its value is converted here. */
function integerOf(lane: Lane): bigint {
  if (typeof lane === "bigint") return lane;
  return Number.isFinite(lane.size) ? BigInt(Math.trunc(lane.negative ? -lane.size : lane.size)) : 0n;
}

function pad({ flags, width }: Specification, prefix: string, body: string, mayFillWithZeros: boolean): string {
  if (flags.includes("-")) return (prefix + body).padEnd(width);
  if (flags.includes("0") && mayFillWithZeros) return prefix + body.padStart(width - prefix.length, "0");
  return (prefix + body).padStart(width);
}

function signOf(negative: boolean, flags: string): string {
  return negative ? "-" : (["+", " "].find((flag) => flags.includes(flag)) ?? "");
}

function formatInteger(specification: Specification, lane: bigint): string {
  const { flags, precision, length, conversion } = specification;
  const signed = "di".includes(conversion);
  const value = (signed ? BigInt.asIntN : BigInt.asUintN)(INTEGER_BITS[length] ?? 32, lane);
  const digits = value ? (value < 0n ? -value : value).toString(RADIX[conversion]) : "";
  let body = digits.padStart(precision ?? 1, "0");
  if (conversion === "o" && flags.includes("#") && !body.startsWith("0")) body = `0${body}`;
  let prefix = signed ? signOf(value < 0n, flags) : "";
  if (conversion === "p" || (conversion === "x" && flags.includes("#") && value)) prefix = "0x";
  return pad(specification, prefix, body, precision === undefined);
}

/** Text is kept as one character a byte until the end, since widths and precisions count bytes. */
const byteText = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

function stringAt(record: PrintfRecord, pointer: number): string {
  const home = record.strings.find(({ address, bytes }) => pointer >= address && pointer < address + bytes.length);
  return home ? byteText(home.bytes.subarray(pointer - home.address)).split("\0")[0] : "(null)";
}

/** Takes from `later` the rest of the vectors that hold the text. */
function carriedText(first: readonly Lane[], later: Lane[][]): string {
  const words = [first, ...later.splice(0, PRINTED_TEXT_BYTES / (4 * first.length) - 1)].flat();
  return byteText(new Uint8Array(Uint32Array.from(words, Number).buffer)).split("\0")[0];
}

function formatLane(record: PrintfRecord, specification: Specification, lane: Lane): string {
  const { flags, precision, conversion } = specification;
  const integer = integerOf(lane);
  if (conversion === "c") return pad(specification, "", String.fromCharCode(Number(integer & 255n)), false);
  if (conversion === "s") return pad(specification, "", stringAt(record, Number(integer)).slice(0, precision), false);
  if (!"aefg".includes(conversion)) return formatInteger(specification, integer);
  const { negative, size } = typeof lane === "bigint" ? { negative: lane < 0n, size: Math.abs(Number(lane)) } : lane;
  const sign = signOf(negative, flags);
  if (!Number.isFinite(size)) return pad(specification, sign, Number.isNaN(size) ? "nan" : "inf", false);
  const body = formatFloat(size, conversion, precision, flags.includes("#"));
  return pad(specification, conversion === "a" ? `${sign}0x` : sign, body, true);
}

/** `words` are those after the record's first. A conversion that is malformed or has no argument is left as it is. */
export function formatPrintf(record: PrintfRecord, words: Uint32Array): string {
  const view = new DataView(words.buffer, words.byteOffset, words.byteLength);
  let used = 0;
  const args = record.args.map(({ scalar, lanes }) =>
    Array.from({ length: lanes }, () => {
      const at = 4 * used;
      used += laneWords(scalar);
      return readLane(scalar, view, at);
    }),
  );
  const amountOf = (field: string): number => Number(field === "*" ? integerOf(args.shift()?.[0] ?? 0n) : field);

  const text = byteText(new TextEncoder().encode(record.format)).replace(SPECIFICATION, (whole, ...parts) => {
    if (whole === "%%") return "%";
    const [flags, widthField = "0", precisionField = "-1", vector, length = "", letter] = parts as string[];
    const [width, precision] = [widthField, precisionField].map(amountOf);
    const isLong = record.args[record.args.length - args.length]?.scalar.endsWith("64");
    const lanes = args.shift();
    if (!lanes) return whole;
    const specification = {
      flags: width < 0 ? `${flags}-` : flags,
      width: Math.min(Math.abs(width), LONGEST_FIELD),
      precision: precision < 0 ? undefined : Math.min(precision, LONGEST_FIELD),
      // `size_t` and `ptrdiff_t` are as wide as the program's addresses.
      length: isLong && /[zt]/.test(length) ? "l" : length,
      conversion: letter.toLowerCase(),
    };
    if (letter === "s" && lanes.length === PRINTED_TEXT_VECTOR.lanes) {
      return pad(specification, "", carriedText(lanes, args).slice(0, specification.precision), false);
    }
    const shown = lanes.slice(0, vector ? Number(vector.slice(1)) : 1);
    const joined = shown.map((lane) => formatLane(record, specification, lane)).join(",");
    return letter === specification.conversion ? joined : joined.toUpperCase();
  });
  return new TextDecoder().decode(Uint8Array.from(text, (character) => character.charCodeAt(0)));
}
