// Makes what the loop and range optimisations look for, and what must stop them: fixed places that a loop reads and
// changes, by several names and among `volatile` and atomic accesses, and arithmetic on numbers with known ranges.

import { times } from "../random.js";
import { inLoop } from "./control.js";
import { adapt, COMPARISONS, expression } from "./expressions.js";
import { index, writablePlaces } from "./places.js";
import { readOnly, type Scope, withPlace } from "./scope.js";
import { block, observe } from "./statements.js";
import { anyRow, type Row, streamingPattern } from "./streaming.js";
import { code, type Part, statement } from "./tree.js";
import { INT, INTEGERS, isInteger, isUnsigned, laneSize } from "./types.js";

const MOST_TRIPS = 24;

export function loopingPattern(scope: Scope): Part {
  return scope.random.choose<Part>([
    [5, () => fixedPlaces(scope, (cells) => loopOver(scope, cells))],
    [1.5, () => fixedPlaces(scope, (cells) => times(scope.random.between(3, 7), () => touch(scope, cells)))],
    [3, () => rangedArithmetic(scope)],
    [1.5, () => nestedTests(scope)],
    [1.5, () => streamingPattern(scope)],
  ]);
}

/** An element whose index is worked out once. */
interface Cell {
  readonly row: Row;
  readonly at: string;
  readonly writable: boolean;
}

/** Some cells share a row, or reach it through another argument, so they may turn out to be one place. */
function fixedPlaces(scope: Scope, use: (cells: readonly Cell[]) => Part): Part | undefined {
  const { random, unit } = scope;
  const outside = writablePlaces(scope).filter(({ space }) => space !== "private");
  const cells: Cell[] = [];
  for (let count = random.between(1, 4); count > 0; count--) {
    const writable = cells.length === 0 || random.chance(0.6);
    const roots = writable ? (random.chance(0.85) ? outside : writablePlaces(scope)) : scope.places;
    const row = roots.length > 0 ? anyRow(scope, roots) : undefined;
    if (cells.length > 0 && random.chance(0.25)) cells.push({ ...random.pick(cells), at: unit.name("k") });
    else if (row) cells.push({ row, at: unit.name("k"), writable });
  }
  if (cells.length === 0) return undefined;
  const indices = cells.map(({ row, at }) => code`int ${at} = ${index(scope, row.length, 2, random.chance(0.5))};\n`);
  return code`{\n${indices}${use(cells)}}`;
}

function loopOver(scope: Scope, cells: readonly Cell[]): Part {
  const { random, unit } = scope;
  const i = unit.name("i");
  const inner = withPlace(inLoop(scope), readOnly(i, INT, { bound: MOST_TRIPS }));
  const step = (): Part =>
    random.choose<Part>([
      [6, () => touch(inner, cells)],
      [2, () => statement(code`if ((h + ${i}) % ${random.pick([2, 3, 29])} == 1) {\n${touch(inner, cells)}}`)],
      [1, () => statement(code`if ((h + ${i}) % ${random.pick([5, 17])} == 0) ${random.pick(inner.exits)()}`)],
      [inner.loops < 2 && 1, () => statement(loopOver(inner, cells))],
      [0.4, () => statement(block(inner, 1))],
    ]);
  const start = random.chance(0.6) ? 0 : index(scope, random.pick([2, 4, 8]), 2, true);
  const end = index(scope, MOST_TRIPS, 2, random.chance(0.5));
  const header = `${random.pick(["<", "<", "<="])} ${i}_end; ${i} += ${random.pick([1, 1, 1, 2, 4, 8, 16])}`;
  return code`for (int ${i} = ${start}, ${i}_end = ${end}; ${i} ${header}) {\n${times(random.between(1, 4), step)}}`;
}

function touch(scope: Scope, cells: readonly Cell[]): Part {
  const { random } = scope;
  const [cell, other] = [random.pick(cells), random.pick(cells)];
  const { element, space } = cell.row;
  const spell = ({ row, at }: Cell): Part => {
    const where = random.chance(0.12) ? index(scope, row.length, 1, true) : at;
    if (row.space === "constant" || !random.chance(0.04)) return code`${row.text}[${where}]`;
    return code`((volatile ${row.space} ${row.element.name}*)${row.text})[${where}]`;
  };
  const source = (): Part =>
    random.chance(0.5) ? adapt(scope, spell(other), other.row.element, element) : expression(scope, element, 1);
  const mayUpdate = cell.writable && isInteger(element);
  const mayBeAtomic = mayUpdate && space !== "private" && element.lanes === 1 && laneSize(element) === 4;
  const operator = isUnsigned(element) && laneSize(element) >= 4 ? "+=" : "^=";
  return statement(
    random.choose<Part>([
      [3, () => observe(scope, spell(cell), element)],
      [mayUpdate && 5, () => code`${spell(cell)} ${operator} ${source()};`],
      [cell.writable && 2, () => code`${spell(cell)} = ${source()};`],
      [mayBeAtomic && 0.8, () => code`h += atomic_xor(&${cell.row.text}[${cell.at}], (${element.name})h);`],
    ]),
  );
}

const EDGES = [0, 1, 2, 3, 7, 8, 31, 32, 64, 100, 127, 128, 255, 256, 1000, 32767, 65535, 65536];
const WIDE_EDGES = ["0x7fffffffL", "0x80000000L", "0xffffffffL", "0x100000000L", "1000000007L", "0x3fffffffffffa801L"];

/** A chain of small steps, each cast to some integer type. Those that could overflow are done without sign. */
function rangedArithmetic(scope: Scope): Part {
  const { random, unit } = scope;
  const known = [unit.name("r")];
  const edge = (): Part => (random.chance(0.8) ? random.pick(EDGES) : random.pick(WIDE_EDGES));
  const operand = (): Part => (random.chance(0.6) ? random.pick(known) : edge());
  const test = (value: string): Part =>
    code`${value} ${random.pick(COMPARISONS)} ${random.chance(0.8) ? operand() : code`-${edge()}`}`;
  const positive = (): Part =>
    random.pick<Part>([random.pick(EDGES.slice(1)), random.pick(WIDE_EDGES), code`((${operand()} & 63) + 1)`]);
  const step = (): Part => {
    const [last, name] = [known[known.length - 1], unit.name("r")];
    const unsigned = random.pick(["uint", "uint", "ulong"]);
    const value = random.choose<Part>([
      [4, () => code`(${unsigned})${last} ${random.pick(["+", "-", "*"])} (${unsigned})${operand()}`],
      [2, () => code`${last} ${random.pick(["&", "|", "^"])} ${operand()}`],
      [3, () => code`${last} ${random.pick(["/", "%"])} ${positive()}`],
      [1, () => code`${last} >> ${random.pick<Part>([random.below(40), operand()])}`],
      [1, () => code`(${unsigned})${last} << ${random.pick<Part>([random.below(40), operand()])}`],
      [1, () => code`${random.pick(["min", "max"])}((long)${last}, (long)${operand()})`],
      [1, () => code`${random.pick(["min", "max"])}((int)${last}, (int)${operand()})`],
      [
        1,
        () => code`mul_hi((${unsigned})${last}, (${unsigned})${random.pick<Part>([operand(), `${random.word()}u`])})`,
      ],
      [1.5, () => code`${test(last)} ? ${last} : ${operand()}`],
    ]);
    const guard = random.chance(0.3) ? code`if (${test(last)}) ` : "";
    known.push(name);
    return code`${random.pick(INTEGERS)} ${name} = ${random.below(3)};\n${guard}${name} = ${value};\n${statement(`h = h * 3 + (uint)${name} + (uint)((ulong)${name} >> 32);`)}`;
  };
  const first = random.pick<Part>([index(scope, random.pick([4, 100, 256]), 2, true), "get_global_id(0)", "h"]);
  const start = code`${random.pick(INTEGERS)} ${known[0]} = ${first};\n`;
  const steps = times(random.between(2, 7), step);
  if (random.chance(0.6)) return code`{\n${start}${steps}}`;
  const i = unit.name("i");
  return code`{\n${start}for (int ${i} = 0; ${i} < 11; ${i}++) {\n${steps}${known[0]} = ${random.pick(known)};\n}\n}`;
}

/** Tests within tests of a number that is close to what they compare it with, so that a bound one off would show. */
function nestedTests({ random, unit }: Scope): Part {
  const [name, type, pivot] = [unit.name("r"), random.pick(INTEGERS), random.pick<Part>([...EDGES, ...WIDE_EDGES])];
  const tested = (): Part =>
    random.choose<Part>([
      [4, () => name],
      [1, () => `(${random.pick(INTEGERS)})${name}`],
      [1, () => `(${random.pick(["uint", "ulong"])})${name} + ${random.below(3)}`],
    ]);
  const test = (): Part =>
    code`${tested()} ${random.pick(COMPARISONS)} ${pivot} + ${random.pick(["0L", "0", "0", "0", "1L", "-1L"])}`;
  const nest = (depth: number): Part =>
    depth
      ? code`if (${test()}${random.chance(0.2) ? [random.pick([" && ", " || "]), test()] : ""}) {\n${nest(depth - 1)}} else {\n${nest(depth - 1)}}\n`
      : statement(code`h = h * 7 + ${random.below(99)} + (${test()});`);
  return code`{\n${type} ${name} = (long)${pivot} + (int)((h + (uint)get_global_id(0)) % 5) - 2;\n${nest(2)}}`;
}
