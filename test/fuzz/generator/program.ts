// Makes one valid, race-free kernel from a seed, with its launch and its input data.

import type { Case } from "../../cases/case.js";
import { Random, times } from "../random.js";
import { barrier, LOCAL_ID, ownSlice, synchronised, type Tile } from "./barriers.js";
import { expression, initialiser } from "./expressions.js";
import { readOnly, variable } from "./helpers.js";
import { type Place, pointerType, type Scope, Unit } from "./scope.js";
import { COUNTER_OPERATIONS, observe, statements } from "./statements.js";
import { code, type Part, print, sealed, type Tree } from "./tree.js";
import {
  type ArrayType,
  alignOf,
  arrayOf,
  declarator,
  isDense,
  leavesOf,
  type Named,
  numeric,
  sizeOf,
  type Type,
  UINT,
} from "./types.js";

export interface Generated {
  readonly seed: number;
  /** The shrinker edits this in place. */
  readonly tree: Tree;
  readonly features: readonly string[];
  /** Every buffer is bytes. */
  readonly host: Omit<Case, "source">;
  readonly inputs: Readonly<Record<string, Uint8Array>>;
  /** The alignment that the kernel assumes of each buffer. */
  readonly alignments: Readonly<Record<string, number>>;
}

export const sourceOf = (program: Generated): string => print(program.tree);

export function generate(seed: number): Generated {
  return new KernelMaker(seed).make();
}

/** Later seeds give short programs, which build sooner and fit more of the optimisations' patterns. */
const LAST_LONG_SEED = 100_000;
const GROUP_SHAPES = [[1], [2], [4], [7], [8], [16], [32], [64], [96], [4, 2], [3, 5], [8, 8]];
const FREE_SHAPES = [[1], [7], [16], [64], [64], [100], [128], [257], [5, 3], [16, 4], [4, 3, 2]];
const LARGE_SHAPES = [[4096], [4100], [1024, 4]];

class KernelMaker {
  private readonly random: Random;
  private readonly unit: Unit;
  private readonly params: string[] = [];
  private readonly args: Case["steps"][number]["args"][number][] = [];
  private readonly inputs: Record<string, Uint8Array> = {};
  private readonly alignments: Record<string, number> = {};
  private readonly checked: string[] = [];
  private readonly places: Place[] = [];
  private readonly counters: Place<ArrayType>[] = [];
  private readonly tiles: Tile[] = [];
  private readonly prologue: Part[] = [];
  private readonly epilogue: Part[] = [];
  private readonly global: number[];
  private readonly local: number[] | undefined;
  private readonly offset: number[] | undefined;
  private readonly items: number;
  private readonly groupItems: number;

  constructor(private readonly seed: number) {
    const random = new Random(seed);
    this.random = random;
    this.unit = new Unit(random, `_${seed}`);
    if (seed > LAST_LONG_SEED) this.unit.budget = random.between(2, 7);
    if (this.unit.has("groups")) {
      this.local = random.pick(GROUP_SHAPES);
      this.global = this.local.map((size) => size * random.between(1, 3));
    } else {
      this.global = random.pick(random.chance(0.02) ? LARGE_SHAPES : FREE_SHAPES);
      this.local = random.chance(0.2) ? this.global.map((size) => (size % 4 === 0 ? 4 : 1)) : undefined;
    }
    this.offset = random.chance(0.12) ? this.global.map(() => random.below(9)) : undefined;
    this.items = this.global.reduce((a, b) => a * b);
    this.groupItems = this.local?.reduce((a, b) => a * b) ?? 1;
  }

  make(): Generated {
    const { random, unit } = this;
    this.addIdentity();
    this.addBuffer("out", UINT, this.items, true, 4);
    if (random.chance(0.4)) this.addTable();
    this.addInput();
    times(random.between(0, 2), () => this.addValue());
    if (unit.has("atomics")) this.addCounters();
    if (unit.has("groups")) times(random.between(1, 2), () => this.addLocalTile());
    times(random.between(1, 3), (i) => this.addSlices(i === 0 || random.chance(0.5)));

    const finish = (): Part => [this.epilogue, "out[gid] = h;\n"];
    const scope = { ...this.scope(), exits: [(): Part => "{ out[gid] = ~h; return; }"] };
    const body = unit.has("groups")
      ? synchronised(scope, this.tiles, unit.budget, finish)
      : statements(scope, unit.budget, finish);
    const kernel = `test${unit.suffix}`;
    const extension = unit.has("double") ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    const { inputs, alignments, global, local, offset, args } = this;
    return {
      seed: this.seed,
      tree: code`${extension}${unit.definitions}kernel void ${kernel}(${this.params.join(", ")}) {\n${this.prologue}${body}}`,
      features: [...unit.features],
      inputs,
      alignments,
      host: {
        buffers: Object.fromEntries(
          Object.entries(inputs).map(([name, { length }]) => [name, { type: "uchar", length, init: "bits" }]),
        ),
        steps: [{ kernel, global, local, offset, args }],
        check: Object.fromEntries(this.checked.map((name) => [name, "exact"])),
      },
    };
  }

  private scope(): Scope {
    const { unit, random, counters } = this;
    const places = [...unit.tables, ...this.places];
    return {
      unit,
      random,
      places,
      depth: 1,
      exits: [],
      loops: this.items > 1000 ? 1 : 0,
      calls: 0,
      synchronises: false,
      counters,
    };
  }

  /** `gid` numbers the work-items from 0, and those of a group are consecutive. */
  private addIdentity(): void {
    const type = this.random.pick(["uint", "int", "size_t"]);
    const along = (axis: number): string =>
      `get_global_id(${axis})${this.offset ? ` - get_global_offset(${axis})` : ""}`;
    let gid = this.global
      .map((_, axis) => along(axis))
      .reduceRight((rest, id, axis) => `${id} + get_global_size(${axis}) * (${rest})`);
    if (this.unit.has("groups")) {
      this.prologue.push(`uint lid = ${LOCAL_ID}, group = get_group_id(0) + get_num_groups(0) * get_group_id(1);\n`);
      this.places.push(readOnly("group", UINT, { uniform: true }), readOnly("lid", UINT));
      gid = `group * ${this.groupItems} + lid`;
    }
    this.prologue.push(`${type} gid = ${gid};\nuint h = 1;\n`);
    this.places.push(readOnly("((uint)get_global_id(0))", UINT), readOnly("((uint)gid)", UINT));
  }

  /** Edge values in every width, and small integers in every float. */
  private data(type: Type, count: number): Uint8Array {
    const { random } = this;
    const size = sizeOf(type);
    const bytes = new Uint8Array(size * count);
    for (let at = 0; at < bytes.length; ) {
      const end = at + random.pick([1, 2, 4, 8]);
      if (random.chance(0.25)) bytes.fill(random.pick([0, 0, 0xff, 0xff, 0x80, 0x7f, 1]), at, end);
      else for (let i = at; i < end; i++) bytes[i] = random.word();
      at = end;
    }
    const view = new DataView(bytes.buffer);
    for (const leaf of leavesOf(type).filter((each) => each.type.scalar === "float")) {
      for (let i = 0; i < count * leaf.type.lanes; i++) {
        view.setFloat32((i % count) * size + leaf.offset + 4 * Math.floor(i / count), random.between(-128, 127), true);
      }
    }
    return bytes;
  }

  private addBuffer(
    name: string,
    element: Named,
    length: number,
    writable: boolean,
    align: number,
    space: "global" | "constant" = "global",
  ): void {
    this.params.push(`${pointerType({ element, length, space, writable })} ${name}`);
    this.args.push(name);
    this.inputs[name] = this.data(element, length);
    this.alignments[name] = align;
    if (writable && isDense(element)) this.checked.push(name);
  }

  private addTable(): void {
    const { unit, random } = this;
    const type = random.chance(0.6) ? arrayOf(unit.numeric(1), random.pick([4, 8, 11, 32])) : unit.type();
    const values = initialiser(this.scope(), type, true);
    const text = unit.define("table", (name) => code`constant ${declarator(type, name)} = ${values};`);
    unit.tables.push({ ...variable(text, type, 0), space: "constant", writable: false, uniform: true });
  }

  private addInput(): void {
    const element = this.unit.named();
    const length = this.random.pick([8, 16, 23, 64]);
    const space = this.random.chance(0.3) ? "constant" : "global";
    const align = Math.max(alignOf(element), this.random.pick([1, 16]));
    this.addBuffer("in", element, length, false, align, space);
    this.places.push({
      text: "in",
      type: arrayOf(element, length),
      space,
      writable: false,
      depth: 0,
      align,
      uniform: true,
    });
  }

  private addValue(): void {
    const type = this.unit.named();
    const name = this.unit.name("c");
    this.params.push(`${type.name} ${name}`);
    this.args.push({ bytes: Array.from(this.data(type, 1), (byte) => byte.toString(16).padStart(2, "0")).join("") });
    const place = variable(name, type, 0);
    this.places.push(this.random.chance(0.3) ? place : { ...place, writable: false, uniform: true });
  }

  /** A buffer with a few elements for each work-item. */
  private addSlices(writable: boolean): void {
    const { unit, random } = this;
    const name = unit.name("b");
    const element = unit.named();
    const share = random.pick([1, 1, 2, 3, 4, 8].filter((count) => count === 1 || count * sizeOf(element) <= 32));
    const size = share * sizeOf(element);
    const align = Math.max(alignOf(element), Math.min(size & -size, random.pick([1, 16])));
    this.addBuffer(name, element, share * this.items, writable, align);
    const { groupItems: items } = this;
    const tile: Tile = { text: `(${name} + group * ${items * share})`, element, share, items, space: "global", align };
    const slice = { ...ownSlice(tile), writable, text: `(${name} + gid${share > 1 ? ` * ${share}` : ""})` };
    if (writable && unit.has("groups") && random.chance(0.4)) this.tiles.push(tile);
    this.places.push(slice);
    if (writable && !isDense(element)) this.epilogue.push(observe(this.scope(), slice.text, slice.type));
  }

  private addLocalTile(): void {
    const { unit, random, groupItems: items } = this;
    let element = unit.named();
    if (sizeOf(element) > 64) element = UINT;
    const share = random.pick([1, 1, 2, 3, 4].filter((count) => count === 1 || count * sizeOf(element) <= 16));
    const tile: Tile = { text: unit.name("t"), element, share, items, space: "local", align: alignOf(element) };
    const slice = ownSlice(tile);
    if (random.chance(0.4)) {
      this.params.push(`local ${element.name}* ${tile.text}`);
      this.args.push({ local: sizeOf(element) * share * items });
    } else this.prologue.push(`local ${element.name} ${tile.text}[${share * items}];\n`);
    const first = (): Part =>
      element.kind === "numeric"
        ? expression(this.scope(), element, 1)
        : code`(${element.name})${initialiser(this.scope(), element, false)}`;
    this.prologue.push(times(share, (i) => code`${slice.text}[${i}] = ${first()};\n`));
    this.tiles.push(tile);
    this.places.push(slice);
    this.epilogue.push(observe(this.scope(), slice.text, slice.type));
  }

  private addCounters(): void {
    const element = numeric(this.random.pick(["int", "uint"]));
    const type = arrayOf(element, 2 * COUNTER_OPERATIONS.length);
    this.addBuffer("counts", element, type.length, true, 4);
    this.counters.push({ ...variable("counts", type, 0), space: "global" });
    if (!this.unit.has("groups")) return;
    this.counters.push({ ...variable("tally", type, 0), space: "local" });
    const clear = `for (uint i = lid; i < ${type.length}; i += ${this.groupItems}) tally[i] = i * 0x3779b1u;`;
    this.prologue.push(sealed(`local ${declarator(type, "tally")};\n${clear}\n${barrier("local")}`));
    this.epilogue.push(sealed(code`${barrier("local")}\n${observe(this.scope(), "tally", type)}`));
  }
}
