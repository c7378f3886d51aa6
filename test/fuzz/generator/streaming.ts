// Makes the patterns that the optimiser looks for: runs of neighbouring accesses, long loops with short bodies, and
// private arrays with run-time indices.

import { times } from "../random.js";
import { inLoop } from "./control.js";
import { adapt, condition, expression, initialiser } from "./expressions.js";
import { index, isArray, search, writablePlaces } from "./places.js";
import { type Place, pointerType, readOnly, type Scope, variable, within, withPlace } from "./scope.js";
import { anyStatement, block, observe } from "./statements.js";
import { code, type Part, statement } from "./tree.js";
import { arrayOf, declarator, INT, isInteger, type Numeric, numeric, sizeOf } from "./types.js";

/** An array of numbers. */
export interface Row extends Pick<Place, "text" | "space"> {
  readonly element: Numeric;
  readonly length: number;
}

const LONGEST_RUN = 16;
const MOST_TRIPS = 64;
const LONGEST_STEP = 5;

/** Where a counter of each type may start, so that it runs across zero, across the sign bit or up to its limit. */
const COUNTER_BASES = {
  int: ["0", "0", "0", "(-20)", "(INT_MIN + 8)", "(INT_MAX - 80)"],
  uint: ["0", "0", "0x7fffffe0u", "(UINT_MAX - 80)"],
  long: ["0", "0xffffffe0L"],
  short: ["0", "(-20)"],
};

export function streamingPattern(scope: Scope): Part {
  const mayLoop = scope.unit.has("loops");
  return scope.random.choose<Part>([
    [5, () => neighbours(scope)],
    [mayLoop && 5, () => countedLoop(scope)],
    [mayLoop && 1, () => pointerLoop(scope)],
    [mayLoop && 1, () => gridLoop(scope)],
    [mayLoop ? 3 : 0.3, () => scratchArray(scope)],
  ]);
}

export function anyRow(scope: Scope, roots: readonly Place[]): Row | undefined {
  return search(scope, roots, 0, (place) => {
    if (!isArray(place) || place.align === 0) return undefined;
    const { element, length } = place.type;
    return element.kind === "numeric" && { text: place.text, space: place.space, element, length };
  });
}

/** Stores to neighbouring elements, mostly in order, of values loaded from neighbouring elements. */
function neighbours(scope: Scope): Part | undefined {
  const { random, unit } = scope;
  const [to, from] = [anyRow(scope, writablePlaces(scope)), anyRow(scope, scope.places)];
  if (!to || !from) return undefined;
  const count = random.chance(0.7) ? Math.min(to.length, LONGEST_RUN) : random.between(1, Math.min(to.length, 4));
  const [toStart, fromStart] = [random.below(to.length - count + 1), random.pick([0, random.below(from.length)])];
  const order = random.choose<number[]>([
    [4, () => times(count, (i) => i)],
    [1, () => times(count, (i) => count - 1 - i)],
    [2, () => times(count + 1, () => random.below(count))],
  ]);
  const loads = order.map((i) => code`${from.text}[${(fromStart + i) % from.length}]`);
  const names = random.chance(0.4) ? order.map(() => unit.name("x")) : [];
  const stores = order.map((i, at) => {
    const loaded = adapt(scope, names[at] ?? loads[at], from.element, to.element);
    const mix = isInteger(to.element) && random.chance(0.4) ? [" ^ ", expression(scope, to.element, 0)] : "";
    const interruption = random.chance(0.08) ? statement(anyStatement(within(scope))) : "";
    return [statement(code`${to.text}[${toStart + i}] = ${loaded}${mix};`), interruption];
  });
  const readBack = random.chance(0.4) ? observe(scope, loads[0], from.element) : "";
  return code`{\n${names.map((name, at) => code`${from.element.name} ${name} = ${loads[at]};\n`)}${stores}${readBack}}`;
}

/** A short body for a loop, whose result depends on which trips ran and in what order. */
function trip(scope: Scope, position: Part): Part {
  const { random } = scope;
  const inner = withPlace(inLoop(scope), readOnly(position, INT, { bound: MOST_TRIPS }));
  const at = (row: Row): Part => code`${row.text}[${position}${row.length < MOST_TRIPS ? ` % ${row.length}` : ""}]`;
  const [from, to] = [anyRow(scope, scope.places), anyRow(scope, writablePlaces(scope))];
  const work = random.choose<Part>([
    [4, () => from && observe(scope, at(from), from.element)],
    [2, () => from && to && statement(code`${at(to)} = ${adapt(scope, at(from), from.element, to.element)};`)],
    [2, () => statement(block(inner, 1))],
  ]);
  const leaves = code`if (h % ${random.pick([3, 11, 37])} == 0) ${random.pick(inner.exits)()}`;
  return code`{\nh = h * 5 + ${position};\n${random.chance(0.25) ? statement(leaves) : ""}${work}}`;
}

function countedLoop(scope: Scope): Part {
  const { random, unit } = scope;
  const [i, end] = [unit.name("i"), unit.name("end")];
  const type = numeric(random.pick(["int", "int", "int", "uint", "uint", "long", "short"]));
  const base = random.pick(COUNTER_BASES[type.scalar as keyof typeof COUNTER_BASES]);
  // A counter that must land on its end, or that would wrap below zero, steps by one.
  const [falls, lands] = [random.chance(0.3), random.chance(0.15)];
  const byOne = lands || (falls && type.scalar === "uint");
  const low = code`${base} + (int)${lands || random.chance(0.5) ? 0 : index(scope, 8, 2)}`;
  const high = code`${base} + (int)${index(scope, MOST_TRIPS, 2, random.chance(0.7))}`;
  const step = random.choose<Part>([
    [3, () => 1],
    [!byOne && 2, () => random.between(2, LONGEST_STEP)],
    [!byOne && 1, () => code`${end}_step`],
  ]);
  const rising = [`${i} < ${end}`, `${i} < ${end}`, `${i} <= ${end}`, `${end} > ${i}`, `!(${i} >= ${end})`];
  const falling = [`${i} > ${end}`, `${end} < ${i}`, ...(byOne ? [] : [`${i} >= ${end}`, `${i} >= ${end}`])];
  const test = lands ? `${i} != ${end}` : random.pick(falls ? falling : rising);
  const [first, last] = falls ? [high, low] : [low, high];
  const pragma = random.chance(0.15) ? `#pragma unroll${random.pick(["", " 3", " 4", " 16"])}\n` : "";
  const more = random.chance(0.2) ? code` && (h % 13 != 0 || ${condition(scope, 0)})` : "";
  const body = trip(scope, `((int)(${i} - ${base}))`);
  return code`{\n${type.name} ${i} = ${first}, ${end} = ${last}, ${end}_step = 1 + ${index(scope, LONGEST_STEP, 2, true)};
${pragma}for (; ${test}${more}; ${i} ${falls ? "-=" : "+="} ${step}) ${body}\nh ^= (uint)${i};\n}`;
}

function pointerLoop(scope: Scope): Part | undefined {
  const row = anyRow(scope, scope.places);
  if (!row) return undefined;
  const p = scope.unit.name("p");
  const test = `${p} ${scope.random.pick(["<", "!="])} ${p}_end`;
  return code`for (${pointerType({ ...row, writable: false })} ${p} = ${row.text}, *${p}_end = ${p} + ${index(scope, row.length + 1, 2, true)}; ${test}; ${p}++) {
${observe(scope, `(*${p})`, row.element)}}`;
}

/** Steps by the global size. */
function gridLoop(scope: Scope): Part {
  const i = scope.unit.name("i");
  const end = code`get_global_size(0) * (uint)${index(scope, 24, 2, true)} + ${scope.random.below(5)}`;
  return code`for (${scope.random.pick(["int", "uint", "size_t"])} ${i} = get_global_id(0), ${i}_end = ${end}; ${i} < ${i}_end; ${i} += get_global_size(0)) ${trip(scope, `((int)(${i} % ${MOST_TRIPS}))`)}`;
}

function scratchArray(scope: Scope): Part {
  const { random, unit } = scope;
  const [name, element] = [unit.name("s"), unit.numeric()];
  const lengths = [1, 2, 3, 6, 8, 12, 16, 16, 25, 40].filter((each) => each === 1 || each * sizeOf(element) <= 200);
  const type = arrayOf(element, random.pick(lengths));
  const inner = withPlace(within(scope), variable(name, type, scope.depth + 1));
  const cell = (): Part => code`${name}[${index(inner, type.length, 2, random.chance(0.8))}]`;
  const use = (): Part =>
    random.choose<Part>([
      [2, () => statement(code`${cell()} = ${expression(inner, element, 1)};`)],
      [1, () => statement(code`${cell()} = ${cell()};`)],
      [2, () => observe(inner, cell(), element)],
      [unit.has("loops") && 0.7, () => statement(countedLoop(inner))],
    ]);
  const start = code`${declarator(type, name)} = ${initialiser(scope, type, false)};`;
  return code`{\n${start}\n${times(random.between(1, 3), use)}${observe(inner, name, type)}}`;
}
