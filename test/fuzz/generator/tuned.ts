// Makes the patterns that only hot shaders treat specially: stacks, wide products, 16-bit stores that neighbouring
// work-items share a word for, and long runs of loads from a tile.

import { times } from "../random.js";
import { barrier, type Tile } from "./barriers.js";
import { condition, expression } from "./expressions.js";
import { index, isArray } from "./places.js";
import type { Scope } from "./scope.js";
import { observe } from "./statements.js";
import { code, type Part, sealed, statement } from "./tree.js";
import { numeric, sizeOf, UINT } from "./types.js";

const HALF_WORDS = [0, 1, 0x7fff, 0x8000, 0xffff];

export function tunedPattern(scope: Scope, tiles: readonly Tile[]): Part | undefined {
  const { random, unit } = scope;
  return random.choose<Part>([
    [unit.has("loops") && 4, () => stack(scope)],
    [1, () => products(scope)],
    [!unit.has("groups") && 5, () => halfStore(scope)],
    [scope.synchronises && 8, () => sweep(scope, random.pick(tiles))],
  ]);
}

/** It stays in range because it is pushed to no more often than it has room, which no analysis of ranges sees. */
function stack(scope: Scope): Part {
  const { random, unit } = scope;
  const [name, element] = [unit.name("s"), unit.integer(random.pick([1, 1, 1, 2]))];
  const length = random.pick([12, 17, 20, 32, 48]);
  const [top, turn] = [`${name}_top`, `${name}_turn`];
  const pop = observe(scope, `${name}[${top}]`, element);
  const pushed = `(${element.name})((${element.scalar})(h % 101 + ${turn}))`;
  return sealed(code`{\n${element.name} ${name}[${length}]${random.pick(["", " = { 0 }"])};
${random.pick(["int", "uint"])} ${top} = 0;
for (uint ${turn} = h % 4; ${turn} < ${length}; ${turn}++) {\nh = h * 1103515245 + 12345;
if (${top} == 0 || (h >> 16) % ${random.pick([3, 8, 40])}) ${name}[${top}++] = ${pushed};\nelse {\n${top}--;\n${pop}}\n}
while (${top} > 0) {\n${top}--;\n${pop}}\n}`);
}

function products(scope: Scope): Part {
  const { random } = scope;
  const half = (): number => (random.chance(0.4) ? random.pick(HALF_WORDS) : random.below(0x10000));
  const word = (): number => half() * 0x10000 + half();
  const long = (): string => `${(BigInt(word()) << 32n) | BigInt(word())}UL`;
  const x = scope.unit.name("x");
  const steps = times(random.between(1, 3), () =>
    random.pick([
      `mul_hi((uint)${x}, ${word()}u)`,
      `mul_hi(${x}, ${long()})`,
      `${x} * ${long()}`,
      long(),
      `h + ${word()}u < h`,
    ]),
  );
  return sealed(code`{\nulong ${x} = ${expression(scope, numeric("ulong"), 1)};
${steps.map((step) => statement(`${x} += ${step};`))}h ^= (uint)${x} + (uint)(${x} >> 32);\n}`);
}

function halfStore(scope: Scope): Part | undefined {
  const { random } = scope;
  const slices = scope.places.filter((place) => place.writable && place.space === "global" && isArray(place));
  const halves = slices.filter(({ type }) => sizeOf(type) === 2);
  if (halves.length === 0) return undefined;
  const cell = `(*(global ushort*)${random.pick(halves).text})`;
  const store = code`${cell} = (ushort)(${random.chance(0.6) ? `${cell} * 3u + ` : ""}${expression(scope, UINT, 1)});`;
  const guard = random.chance(0.15) ? code`if (${condition(scope, 0)}) ` : "";
  return statement(code`${guard}${store}${random.chance(0.15) ? `\nh += ${cell};` : ""}`);
}

/** Reads a long run of a tile, whose owners change their slices just before and after. */
function sweep(scope: Scope, tile: Tile): Part | undefined {
  const { random } = scope;
  const words = (tile.share * tile.items * sizeOf(tile.element)) >> 2;
  if (tile.element !== UINT || tile.space !== "local" || words < 4) return undefined;
  const count = Math.min(words, random.pick([64, 96]));
  const [start, own] = [scope.unit.name("at"), `${tile.text}[lid * ${tile.share}]`];
  const loads = times(count, (i) => statement(`h = h * 3 + ${tile.text}[${start} + ${i}];`));
  const change = (): string => (random.chance(0.7) ? `${own} += h;\n` : "");
  const wait = `${barrier("local")}\n`;
  return sealed(code`${change()}${wait}{
uint ${start} = ${random.pick([4, 4, 4, 1])} * (uint)${index(scope, ((words - count) >> 2) + 1, 1)};
${loads}}\n${wait}${change()}${random.chance(0.5) ? `${wait}h += ${tile.text}[0];\n${wait}` : ""}`);
}
