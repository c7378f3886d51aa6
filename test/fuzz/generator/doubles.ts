// Makes what the passes over `double` look for: chains of arithmetic, variables and elements that loops and branches
// update, and floats that are widened for one step. Unlike reals.ts, it lets every value flow on as it is, with its
// subnormals and signed zeros. Only a NaN's bits may differ between devices, so those are settled before they are seen.

import { times } from "../random.js";
import { barrier } from "./barriers.js";
import { COMPARISONS, expression } from "./expressions.js";
import { index, isArray, search, writablePlaces } from "./places.js";
import type { Scope } from "./scope.js";
import { code, type Part, sealed, statement, type Tree } from "./tree.js";
import { isPunnable, numeric, sizeOf, UINT } from "./types.js";

/** Biased exponents whose sums and products are ordinary, or are close to underflow or to overflow. */
const EXPONENTS = {
  double: [1023, 1023, 1023, 1023, 1021, 996, 969, 0, 0, 1, 485, 510, 1533, 2043, 2044],
  float: [127, 127, 125, 0, 0, 1, 22, 62, 189, 251, 252],
};
/** What is done to a fraction, so that ties, carries and cancellations are common. */
const FRACTIONS = ["", "", "& 0xf000000000003ul", "| 0xffffffffffff8ul", "& 0xffffff8000000ul", "& 0ul"];
const LITERALS = ["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "0.25", "3.0", "0.1", "-0.7", "0x1p-53", "0x1p52"];
const EXTREMES = ["DBL_MAX", "DBL_MIN", "0x1p-1074", "-0x1.8p-1060", "0x1p1000", "(double)INFINITY", "(double)NAN"];
const FLOAT_EDGES = ["0x1p-126", "0x1p-24", "1e-40", "0x1p-149", "1e-50", "0x1p127", "1e39"];
/** A native compiler may otherwise fuse a product into a sum. */
const UNFUSED = "#pragma OPENCL FP_CONTRACT OFF\n";

/** What the statements of one pattern may use. They read no other memory, which could hold an unsettled NaN. */
interface Bench {
  readonly scope: Scope;
  readonly lanes: number;
  readonly type: string;
  readonly variables: readonly string[];
  /** Scalars in memory. */
  readonly cells: readonly Cell[];
  /** Whether the whole group is here. */
  readonly together: boolean;
  readonly inLoop: boolean;
  readonly depth: number;
}

interface Cell {
  readonly text: Part;
  readonly volatile: Part;
  readonly writable: boolean;
}

export function doublesPattern(scope: Scope): Part {
  return scope.random.chance(0.75) ? arithmetic(scope) : widenedFloats(scope);
}

/** Bits that differ from one work-item to the next. */
const scrambled = (scope: Scope): Part =>
  code`((ulong)${expression(scope, UINT, 0)} + h + get_global_id(0) + ${scope.random.below(99)}) * 0x9e3779b97f4a7c15ul`;

function anyDouble(scope: Scope, exponent: number): Part {
  const { random, unit } = scope;
  const fraction = random.below(FRACTIONS.length);
  const make = unit.define(
    `double_${fraction}`,
    (name) => `double ${name}(ulong bits, ulong exponent) {
return as_double(bits & 1ul << 63 | exponent + (bits >> 61 & 3) << 52 | (bits >> 8 & 0xffffffffffffful ${FRACTIONS[fraction]}));\n}`,
  );
  return code`${make}(${scrambled(scope)}, ${random.chance(0.7) ? exponent : random.pick(EXPONENTS.double)})`;
}

const literal = ({ random }: Scope): string => `(${random.pick(random.chance(0.85) ? LITERALS : EXTREMES)})`;

function settled({ unit }: Scope, value: Part): Part {
  const settle = unit.define(
    "settled_bits",
    (name) => `ulong ${name}(double x) { return isnan(x) ? 1 : as_ulong(x); }`,
  );
  return code`${settle}(${value})`;
}

const observed = (scope: Scope, value: Part): Tree =>
  statement(code`h = h * 31 + (uint)(${settled(scope, value)} % 0xfffffffbul);`);

function observedFloat({ unit }: Scope, value: Part): Tree {
  const settle = unit.define("settled_word", (name) => `uint ${name}(float x) { return isnan(x) ? 1 : as_uint(x); }`);
  return statement(code`h = h * 31 + ${settle}(${value});`);
}

/** Eight bytes of any array, by way of a pointer. Two cells may turn out to be one. */
function anyCell(scope: Scope): { cell: Cell; declaration: Part } | undefined {
  const writable = scope.random.chance(0.75);
  return search(scope, writable ? writablePlaces(scope) : scope.places, 0, (place) => {
    if (!isArray(place) || Math.min(place.align, sizeOf(place.type)) < 8 || !isPunnable(place.type)) return undefined;
    const [name, type] = [scope.unit.name("p"), `${place.space} ${writable ? "" : "const "}double*`];
    const volatile = place.space === "constant" ? `(*${name})` : `(*(volatile ${type})${name})`;
    const at = index(scope, Math.floor(sizeOf(place.type) / 8), 1, scope.random.chance(0.5));
    return {
      cell: { text: `(*${name})`, volatile, writable },
      declaration: code`${type} ${name} = (${type})${place.text} + ${at};\n`,
    };
  });
}

function arithmetic(scope: Scope): Part {
  const { random, unit } = scope;
  const lanes = random.pick([1, 1, 1, 1, 1, 2, 3]);
  const type = numeric("double", lanes).name;
  const exponent = random.pick(EXPONENTS.double);
  const variables = times(random.between(2, 3), () => unit.name("d"));
  const start = (): Part => (random.chance(0.15) ? literal(scope) : anyDouble(scope, exponent));
  const declarations = variables.map(
    (name) => code`${type} ${name} = (${type})(${times(lanes, (lane) => [lane ? ", " : "", start()])});\n`,
  );
  const found = times(random.between(0, 3), () => anyCell(scope)).filter((each) => each !== undefined);
  const cells = found.map(({ cell }) => cell);
  const bench = { scope, lanes, type, variables, cells, together: scope.synchronises, inLoop: false, depth: 0 };
  const written = cells.filter(({ writable }) => writable).map(({ text }) => text);
  const starts = written.filter(() => random.chance(0.7)).map((text) => statement(code`${text} = ${laneOf(bench)};`));
  const work = steps(bench, random.between(2, lanes > 1 ? 2 : 4));
  const settling = written.map((text) => code`${text} = as_double(${settled(scope, text)});\n`);
  const results = variables.map((name) =>
    times(lanes, (lane) => observed(scope, lanes > 1 ? `${name}.s${lane}` : name)),
  );
  return code`{\n${UNFUSED}${declarations}${found.map(({ declaration }) => declaration)}${starts}${work}${settling}${results}}`;
}

function laneOf({ scope: { random }, variables, lanes }: Bench, name = random.pick(variables)): string {
  return lanes > 1 ? `${name}.s${random.below(lanes)}` : name;
}

const spell = ({ scope }: Bench, cell: Cell): Part => (scope.random.chance(0.12) ? cell.volatile : cell.text);
const operator = ({ scope }: Bench): string => scope.random.pick(["+", "+", "-", "-", "*", "*", "*", "/"]);
const comparison = (bench: Bench, of: () => Part): Part =>
  code`${of()} ${bench.scope.random.pick(COMPARISONS)} ${of()}`;

/** An expression of the bench's type, or a scalar one. */
function value(bench: Bench, depth: number, scalar = bench.lanes === 1): Tree {
  const { scope, cells, variables, lanes } = bench;
  const { random } = scope;
  const type = scalar ? "double" : bench.type;
  const of = (): Part => value(bench, depth - 1 - random.below(2), scalar);
  const leaf = (): Part =>
    random.choose<Part>([
      [
        6,
        () => (scalar ? laneOf(bench) : random.pick(variables) + (random.chance(0.2) ? `.${"zyx".slice(-lanes)}` : "")),
      ],
      [cells.length > 0 && 2.5, () => code`(${type})(${spell(bench, random.pick(cells))})`],
      [1.5, () => code`(${type})${literal(scope)}`],
      [0.5, () => `(${type})((double)(${random.pick(["int", "uint", "char"])})h)`],
    ]);
  const operation = (): Part =>
    random.choose<Part>([
      [12, () => code`(${of()} ${operator(bench)} ${of()})`],
      [1.5, () => code`(-${of()})`],
      [1.5, () => code`(${comparison(bench, () => value(bench, -1, scalar))} ? ${of()} : ${of()})`],
      [1, () => code`(h & ${1 << random.below(6)} ? ${of()} : ${of()})`],
      [1, () => code`${random.pick(["fabs", "sqrt", "rint"])}(${of()})`],
      [0.4, () => code`fma(${of()}, ${leaf()}, ${leaf()})`],
      [scalar && 0.5, () => code`(double)(float)${of()}`],
      [scalar && 0.8, () => code`${helper(bench)}(${of()}, ${leaf()})`],
    ]);
  return { parts: [depth < 0 ? leaf() : operation()], role: `unsettled ${type}`, simplest: `((${type})(1))` };
}

/** One of two functions, so that calls repeat. */
function helper(bench: Bench): string {
  const { unit, random } = bench.scope;
  const [first, second] = times(2, () => operator(bench));
  const early = random.chance(0.3) ? "if (x < y) return x + y;\n" : "";
  return unit.define(
    `combined_${random.below(2)}`,
    (name) => `double ${name}(double x, double y) {\n${UNFUSED}${early}return (x ${first} y) ${second} x;\n}`,
  );
}

const steps = (bench: Bench, count: number): Part => times(count, () => step(bench));

function step(bench: Bench): Part {
  const { scope, cells, variables, depth } = bench;
  const { random, unit } = scope;
  const written = cells.filter(({ writable }) => writable);
  const assign = (): string => (random.chance(0.7) ? `${operator(bench)}=` : "=");
  const test = (): Part =>
    random.chance(0.5) ? comparison(bench, () => value(bench, -1, true)) : `(h + get_global_id(0)) % 3 == 1`;
  const inner = (changes: Partial<Bench>): Part =>
    steps({ ...bench, depth: depth + 1, together: false, ...changes }, random.between(1, 2));
  const loop = (): Part => {
    const i = unit.name("i");
    const together = bench.together && random.chance(0.6);
    const trips = random.chance(0.5) ? random.between(2, 9) : `${together ? "get_local_size(0)" : "h"} % 7`;
    const header = `for (int ${i} = ${trips}; ${i} > 0; ${i}--)`;
    return code`${header} {\nh += ${i};\n${inner({ together, inLoop: !together })}}`;
  };
  if (bench.together && random.chance(0.2)) return sealed(barrier(random.pick(["local", "global"])));
  return statement(
    random.choose<Part>([
      [6, () => code`${random.pick(variables)} ${assign()} ${value(bench, random.between(-1, 1))};`],
      [bench.lanes > 1 && 2, () => code`${laneOf(bench)} ${assign()} ${value(bench, 0, true)};`],
      [
        written.length > 0 && 4,
        () => code`${spell(bench, random.pick(written))} ${assign()} ${value(bench, 0, true)};`,
      ],
      [1, () => observed(scope, value(bench, 0, true))],
      [0.7, () => observedFloat(scope, code`(float)${value(bench, 0, true)}`)],
      [depth < 2 && 4 - 3 * depth, loop],
      [
        depth < 2 && 1.5,
        () => code`if (${test()}) {\n${inner({})}}${random.chance(0.4) ? code` else {\n${inner({})}}` : ""}`,
      ],
      [bench.inLoop && 1, () => code`if (${test()}) ${random.pick(["break", "continue"])};`],
      [scope.counters.length > 0 && 1.5, () => code`atomic_add(&${random.pick(scope.counters).text}[0], h);`],
    ]),
  );
}

/** Floats of any size that C widens, as in `x * 0.5` or `x < 0.1`. Some lie within an ulp of the constant. */
function widenedFloats(scope: Scope): Part {
  const { random, unit } = scope;
  const constant = `(${random.pick(random.chance(0.7) ? LITERALS : FLOAT_EDGES)})`;
  const exponent = random.pick(EXPONENTS.float);
  const floats = times(2, () => unit.name("f"));
  const bits = (word: Part): Part =>
    random.choose<Part>([
      [3, () => code`${word} & 0x81ffffffu ${random.pick(["", "& ~0x7ffff0u"])}`],
      [1, () => code`${word} & 0x80000001u`],
    ]);
  const start = (word = code`(uint)(${scrambled(scope)} >> 32)`): Part =>
    random.chance(0.3)
      ? code`as_uint((float)${constant}) + ${word} % 3 - 1`
      : code`(${bits(word)}) + (${random.chance(0.8) ? exponent : random.pick([0, 127, 255])}u << 23)`;
  const wide = (): string => `(double)${random.pick(floats)}`;
  const other = (): string => (random.chance(0.6) ? constant : wide());
  const joined = (operators: readonly string[]): Part =>
    (random.chance(0.7) ? [wide(), other()] : [other(), wide()]).join(` ${random.pick(operators)} `);
  const use = (): Part =>
    random.chance(0.5)
      ? statement(code`h = h * 3 + (${joined(COMPARISONS)});`)
      : observedFloat(scope, code`(float)(${joined(["+", "-", "*", "*", "/"])})`);
  return code`{\n${floats.map((name) => code`float ${name} = as_float(${start()});\n`)}${times(random.between(2, 5), use)}}`;
}
