// Damages sources and binaries, each in the way that a seed chooses.

import { seal } from "../../src/compiler/binary/index.js";
import { unseal } from "../../src/compiler/binary/read.js";
import type { Random } from "./random.js";

const PIECE = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:\\.|[^"\n])*"|\d[\w.]*|\w+|[-+*/%&|^<>=!]+|\s+|[\s\S]/g;

/** A word is often swapped for another of its group, which tends to leave the program valid and so tests more of the compiler. */
const GROUPS = [
  "char uchar short ushort int uint long ulong half float double bool void size_t float2 int3 uchar4 long2 float8 short16 double2",
  "global local constant private __global __local __constant __private const volatile restrict static extern inline kernel",
  "+ - * / % & | ^ << >> < > <= >= == != && || ,",
  "= += -= *= /= %= &= |= ^= <<= >>=",
  "++ -- ! ~ - & *",
  "if while switch sizeof return",
  "break continue return",
  "struct union enum",
  "x y z w xy wzyx lo hi even odd s0 s7 sF",
  "0 1 2 3 31 32 64 255 65536 2147483647 0x80000000 4294967296 0xffffffffffffffff 0.0f 1e38f 1e400 0x1p-149f 1.5 2.5h 'a' NAN INFINITY",
].map((group) => group.split(" "));

const INTRUDERS = [
  ..."( ) [ ] { } ; : ? . -> ... # ## \\ \" ' /* \0 é goto case default else do for typedef __attribute__ _Pragma".split(
    " ",
  ),
  ...'image2d_t sampler_t event_t printf "%d" barrier(CLK_LOCAL_MEM_FENCE); return; break; get_local_id(0)'.split(" "),
  ..."define if else endif include pragma line".split(" ").map((directive) => `\n#${directive} `),
];

const isName = (piece: string): boolean => /^[a-z_]/i.test(piece);

export function mutateSource(source: string, donor: string, random: Random): string {
  const split = (text: string): string[] => text.match(PIECE)?.filter((piece) => !/^\/[/*]/.test(piece)) ?? [];
  const pieces = split(source);
  const somewhere = (): number => {
    const at = random.below(Math.max(1, pieces.length));
    return pieces[at]?.trim() ? at : Math.max(0, at - 1);
  };
  const editLines = (edit: (lines: string[], pick: () => number) => unknown): unknown => {
    const lines = pieces.join("").split(/(?<=\n)/);
    edit(lines, () => random.below(lines.length));
    return pieces.splice(0, pieces.length, ...split(lines.join("")));
  };
  for (let edits = random.pick([1, 1, 1, 2, 2, 4]); edits > 0; edits--) {
    const at = somewhere();
    const piece = pieces[at] ?? "";
    const group = random.pick<string[] | undefined>(
      GROUPS.filter((each) => each.includes(/^\d/.test(piece) ? "0" : piece)),
    );
    const nearby = pieces.slice(Math.max(0, at - 100), at + 100).filter(isName);
    random.choose<unknown>([
      [30, () => group && pieces.splice(at, 1, ` ${random.pick(group)} `)],
      [8, () => (isName(piece) ? pieces.splice(at, 1, random.pick(nearby)) : undefined)],
      [2, () => pieces.splice(at, random.pick([1, 1, 2, 5, 20]))],
      [
        2,
        () =>
          pieces.splice(at, random.below(2), ` ${random.pick(random.chance(0.7) ? INTRUDERS : random.pick(GROUPS))} `),
      ],
      [1, () => pieces.splice(at, 0, ...split(donor).splice(somewhere(), random.between(1, 40)))],
      [1, () => pieces.splice(at, 1, piece.slice(1) + String.fromCharCode(random.below(256)))],
      [1.5, () => pieces.splice(at, pieces.length, piece.slice(0, random.below(piece.length + 1)))],
      [1.5, () => editLines((lines, pick) => lines.splice(pick(), 1))],
      [2, () => editLines((lines, pick) => lines.splice(pick(), 0, ...lines.splice(pick(), 1)))],
      [1.5, () => editLines((lines, pick) => lines.splice(pick(), 0, lines[pick()]))],
    ]);
  }
  return pieces.join("");
}

function mutateBytes(original: Uint8Array, random: Random): Uint8Array {
  const bytes = [...original];
  const at = random.below(bytes.length);
  random.choose<unknown>([
    [5, () => bytes.splice(at, 1, bytes[at] ^ (1 << random.below(8)))],
    [5, () => bytes.splice(at, 1, bytes[at] + random.pick([1, -1]))],
    [2, () => bytes.splice(at, 1, bytes[at] ^ random.between(1, 255))],
    [1, () => bytes.splice(at)],
    [1, () => bytes.splice(at, random.between(1, 8))],
    [1, () => bytes.splice(at, 0, ...original.slice(random.below(bytes.length)).slice(0, random.between(1, 16)))],
    [0.5, () => bytes.splice(at, 0, 255, 255, 255, 255)],
  ]);
  return Uint8Array.from(bytes);
}

/** With `resealed`, the IR is changed and the checksum made right again, so that the checks behind it are reached. */
export function mutateBinary(binary: Uint8Array, random: Random, resealed: boolean): Uint8Array {
  if (!resealed) return mutateBytes(binary, random);
  const envelope = unseal(binary);
  return seal({ ...envelope, ir: mutateBytes(envelope.ir, random) });
}
