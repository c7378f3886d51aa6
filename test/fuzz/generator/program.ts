// Makes one valid, race-free kernel from a seed, with its launch and its input data.

import type { Case } from "../../cases/case.js";
import { Random, times } from "../random.js";
import { barrier, LOCAL_ID, ownSlice, synchronised, type Tile } from "./barriers.js";
import { doublesPattern } from "./doubles.js";
import { condition, expression, initialiser } from "./expressions.js";
import { lastingArray } from "./lasting.js";
import { WIDE_COUNTERS } from "./later-builtins.js";
import { loopingPattern } from "./looping.js";
import { KernelParameters } from "./parameters.js";
import { chooseFeatures, chooseLaunch, type Launch, type Profile, profileOf } from "./profile.js";
import { type Place, readOnly, type Scope, Unit, variable } from "./scope.js";
import { COUNTER_OPERATIONS, observe, statements } from "./statements.js";
import { streamingPattern } from "./streaming.js";
import { SUB_GROUP_SIZES, type Teams, teamAttribute, teamMemory, teamStatement } from "./teams.js";
import { code, type Part, print, sealed, type Tree } from "./tree.js";
import { tunedPattern } from "./tuned.js";
import {
  type ArrayType,
  alignOf,
  arrayOf,
  declarator,
  isDense,
  isPunnable,
  type Named,
  numeric,
  sizeOf,
  UINT,
} from "./types.js";

export interface Generated extends Pick<KernelParameters, "inputs" | "alignments" | "shifts"> {
  readonly seed: number;
  /** The shrinker edits this in place. */
  readonly tree: Tree;
  /** Every buffer is bytes. */
  readonly host: Omit<Case, "source">;
}

export const sourceOf = (program: Generated): string => print(program.tree);

export function generate(seed: number): Generated {
  return new KernelMaker(seed).make();
}

const PATTERNS = { streaming: streamingPattern, looping: loopingPattern, doubles: doublesPattern, tuned: tunedPattern };

const product = (sizes: readonly number[] = []): number => sizes.reduce((a, b) => a * b, 1);

class KernelMaker {
  private readonly profile: Profile;
  private readonly random: Random;
  private readonly unit: Unit;
  private readonly params: KernelParameters;
  private readonly launch: Launch;
  private readonly items: number;
  private readonly groupItems: number;
  private readonly teams?: Teams;
  private readonly places: Place[] = [];
  private readonly counters: Place<ArrayType>[] = [];
  private readonly tiles: Tile[] = [];
  private readonly prologue: Part[] = [];
  private readonly epilogue: Part[] = [];

  constructor(private readonly seed: number) {
    const [profile, random] = [profileOf(seed), new Random(seed)];
    this.profile = profile;
    this.random = random;
    this.unit = new Unit(random, `_${seed}`, chooseFeatures(profile, random), random.between(...profile.statements));
    this.params = new KernelParameters(random);
    this.launch = chooseLaunch(profile, this.unit.has("groups"), random);
    this.items = product(this.launch.global);
    this.groupItems = product(this.launch.local);
    if (this.unit.has("later") && this.unit.has("groups"))
      this.teams = { items: this.groupItems, size: random.pick(SUB_GROUP_SIZES) };
  }

  make(): Generated {
    const { unit, params } = this;
    this.addIdentity();
    this.addMemory();
    const body = this.body();
    const kernel = `test${unit.suffix}`;
    const extension = unit.has("double") ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    const { inputs, alignments, shifts, args, declarations, checked } = params;
    return {
      seed: this.seed,
      tree: code`${extension}${unit.definitions}${this.teams ? teamAttribute(this.teams) : ""}kernel void ${kernel}(${declarations.join(", ")}) {\n${this.prologue}${body}}`,
      inputs,
      alignments,
      shifts,
      host: {
        options: unit.has("later") ? "-cl-std=CL2.0" : undefined,
        buffers: Object.fromEntries(
          Object.entries(inputs).map(([name, { length }]) => [name, { type: "uchar", length, init: "bits" }]),
        ),
        steps: [{ kernel, ...this.launch, args }],
        check: Object.fromEntries(checked.map((name) => [name, "exact"])),
      },
    };
  }

  private addMemory(): void {
    const { random, unit } = this;
    const { streaming } = this.profile;
    this.params.addBuffer("out", { element: UINT, length: this.items, space: "global", writable: true }, 4);
    if (random.chance(0.4)) this.addTable();
    this.addInput();
    times(random.between(0, 2), () => this.addValue());
    times(random.between(0, streaming ? 2 : 1), () => this.addCount());
    if (streaming && random.chance(0.5)) this.addWindow();
    if (unit.has("atomics")) this.addCounters();
    if (unit.has("later")) {
      const shape = { element: numeric("ulong"), length: WIDE_COUNTERS, space: "global", writable: true } as const;
      this.params.addBuffer("wide", shape, 8);
      times(random.between(0, 3), () => this.addLasting());
    }
    if (this.teams) this.prologue.push(teamMemory(this.teams));
    if (unit.has("groups")) times(random.between(1, 2), () => this.addLocalTile());
    times(random.between(1, 3), (i) => this.addSlices(i === 0 || random.chance(0.5)));
  }

  private body(): Part {
    const { unit, random } = this;
    const { streaming, patterns } = this.profile;
    const finish = (): Part => [this.epilogue, "out[gid] = h;\n"];
    const scope = { ...this.scope(), exits: [(): Part => "{ out[gid] = ~h; return; }"] };
    const pattern = (at: Scope): Part | undefined =>
      streaming && random.chance(patterns === "doubles" ? 0.9 : 0.75)
        ? PATTERNS[patterns ?? "streaming"](at, this.tiles)
        : undefined;
    const { teams } = this;
    if (teams) {
      const together = (at: Scope): Part | undefined => (random.chance(0.6) ? teamStatement(at, teams) : undefined);
      return synchronised(scope, this.tiles, unit.budget, finish, together);
    }
    if (unit.has("groups"))
      return [
        pattern(this.scope()) ?? "",
        "\n",
        synchronised(scope, this.tiles, unit.budget, finish, patterns && pattern),
      ];
    const body = statements(scope, unit.budget, finish, pattern);
    return streaming && random.chance(0.6) ? this.guarded(body) : body;
  }

  /** Leaves out the last work-items, or scattered ones. */
  private guarded(body: Part): Part {
    const { random } = this;
    this.params.addCount("limit", numeric(random.pick(["int", "uint", "ulong"])), this.items - random.below(7));
    const passes = random.chance(0.7) ? "(gid < limit)" : code`(gid < limit / 2 || ${condition(this.scope(), 0)})`;
    return random.chance(0.5) ? code`if (!${passes}) return;\n${body}` : code`if ${passes} {\n${body}}\n`;
  }

  private scope(): Scope {
    const { unit, random, counters } = this;
    const places = [...unit.tables, ...this.places];
    const loops = this.items > 2000 ? 1 : 0;
    return { unit, random, places, depth: 1, exits: [], loops, calls: 0, synchronises: false, counters };
  }

  /** `gid` numbers the work-items from 0, and those of a group are consecutive. */
  private addIdentity(): void {
    const { global, offset } = this.launch;
    const type = this.random.pick(["uint", "int", "size_t"]);
    let gid = global
      .map((_, axis) => `get_global_id(${axis})${offset ? ` - get_global_offset(${axis})` : ""}`)
      .reduceRight((rest, id, axis) => `${id} + get_global_size(${axis}) * (${rest})`);
    if (this.unit.has("groups")) {
      this.prologue.push(`uint lid = ${LOCAL_ID}, group = get_group_id(0) + get_num_groups(0) * get_group_id(1);\n`);
      this.places.push(readOnly("group", UINT, { uniform: true }), readOnly("lid", UINT));
      gid = `group * ${this.groupItems} + lid`;
    }
    this.prologue.push(`${type} gid = ${gid};\nuint h = 1;\n`);
    this.places.push(
      readOnly("((uint)get_global_size(0))", UINT, { uniform: true }),
      readOnly("((uint)get_global_id(0))", UINT),
      readOnly("((uint)gid)", UINT),
    );
  }

  private addTable(): void {
    const { unit, random } = this;
    const type = random.chance(0.6) ? arrayOf(unit.numeric(1), random.pick([4, 8, 11, 32])) : unit.type();
    const values = initialiser(this.scope(), type, true);
    const text = unit.define("table", (name) => code`constant ${declarator(type, name)} = ${values};`);
    unit.tables.push({ ...variable(text, type, 0), space: "constant", writable: false, uniform: true });
  }

  private addLasting(): void {
    const { place, setUp } = lastingArray(this.scope(), this.params, this.items);
    this.prologue.push(setUp);
    this.places.push(place);
    this.epilogue.push(observe(this.scope(), place.text, place.type));
  }

  private addInput(): void {
    const element = this.unit.named();
    const length = this.random.pick([8, 16, 23, 64]);
    const space = this.random.chance(0.3) ? "constant" : "global";
    const align = Math.max(alignOf(element), this.random.pick([1, 16]));
    this.params.addBuffer("in", { element, length, space, writable: false }, align);
    this.places.push(readOnly("in", arrayOf(element, length), { space, align, uniform: true }));
  }

  /** An input of which each work-item reads a few elements, overlapping its neighbours'. */
  private addWindow(): void {
    const element = this.unit.numeric();
    const [stride, width] = [this.random.pick([1, 1, 2, 3, 4]), this.random.pick([3, 4, 5, 8])];
    const [length, align] = [stride * this.items + width, alignOf(element)];
    this.params.addBuffer("window", { element, length, space: "global", writable: false }, align);
    this.places.push(readOnly(`(window + gid * ${stride})`, arrayOf(element, width), { space: "global", align }));
  }

  private addValue(): void {
    const type = this.unit.named();
    const name = this.unit.name("c");
    this.params.addValue(name, type);
    const place = variable(name, type, 0);
    this.places.push(this.random.chance(0.3) ? place : { ...place, writable: false, uniform: true });
  }

  /** A small integer for indices and loop bounds, which a specialised shader holds as a constant. */
  private addCount(): void {
    const [name, type, bound] = [this.unit.name("n"), this.unit.integer(), this.random.pick([2, 4, 8, 23, 64])];
    this.params.addCount(name, type, this.random.below(bound));
    this.places.push(readOnly(name, type, { uniform: true, bound }));
  }

  /** A buffer with a few elements for each work-item. */
  private addSlices(writable: boolean): void {
    const { unit, random, groupItems: items } = this;
    const name = unit.name("b");
    const isHalves = this.profile.patterns === "tuned" && random.chance(0.7);
    const element = isHalves ? numeric(random.pick(["short", "ushort"])) : unit.named();
    const { shares, mostOwnedBytes, streaming } = this.profile;
    const fitting = shares.filter((count) => count === 1 || count * sizeOf(element) <= mostOwnedBytes);
    const share = random.pick(fitting.length > 0 ? fitting : [1]);
    const size = share * sizeOf(element);
    const align = Math.max(alignOf(element), Math.min(size & -size, random.pick([1, 16])));
    this.params.addBuffer(name, { element, length: share * this.items, space: "global", writable }, align);
    const tile: Tile = { text: `(${name} + group * ${items * share})`, element, share, items, space: "global", align };
    const backwards = streaming && !unit.has("groups") && random.chance(0.15);
    const turned = isHalves && !unit.has("groups") && random.chance(0.7);
    const forwards = turned ? `((gid + ${random.pick([1, 1, 2, 3, this.items - 1])}) % ${this.items})` : "gid";
    const owner = backwards ? `(${this.items - 1} - gid)` : forwards;
    const slice = { ...ownSlice(tile), writable, text: `(${name} + ${owner}${share > 1 ? ` * ${share}` : ""})` };
    this.places.push(slice);
    if (!writable) return;
    if (unit.has("groups") && random.chance(0.4)) this.tiles.push(tile);
    if (unit.has("aliases")) this.addAlias(name, owner, slice);
    if (!isDense(element)) this.epilogue.push(observe(this.scope(), slice.text, slice.type));
  }

  /** Another argument that reaches some of `slice`, which is number `owner` in `buffer`. */
  private addAlias(buffer: string, owner: string, slice: Place<ArrayType>): void {
    const { unit, random } = this;
    const original = slice.type.element as Named;
    const name = unit.name("a");
    const element = isPunnable(original) && random.chance(0.6) ? unit.view(slice.align) : original;
    const share = sizeOf(slice.type) / sizeOf(element);
    const shift = random.chance(0.5) ? random.below(Math.min(share, 4)) : 0;
    const shape = { element, length: share - shift, space: "global", writable: random.chance(0.7) } as const;
    this.prologue.unshift(this.params.addAlias(name, shape, buffer, shift));
    const place = variable(`(${name} + ${owner} * ${share})`, arrayOf(element, shape.length), 0);
    this.places.push({ ...place, space: "global", writable: shape.writable });
  }

  private addLocalTile(): void {
    const { unit, random, groupItems: items } = this;
    let element = unit.named();
    const isSwept = this.profile.patterns === "tuned";
    if (sizeOf(element) > 64 || isSwept) element = UINT;
    const shares = isSwept
      ? [2, 3, 5, 9]
      : [1, 1, 2, 3, 4].filter((count) => count === 1 || count * sizeOf(element) <= 16);
    const share = random.pick(shares);
    const tile: Tile = { text: unit.name("t"), element, share, items, space: "local", align: alignOf(element) };
    const slice = ownSlice(tile);
    if (random.chance(0.4)) this.params.addLocal(tile.text, element, share * items);
    else this.prologue.push(`local ${element.name} ${tile.text}[${share * items}];\n`);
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
    this.params.addBuffer("counts", { ...type, element, space: "global", writable: true }, 4);
    this.counters.push({ ...variable("counts", type, 0), space: "global" });
    if (!this.unit.has("groups")) return;
    this.counters.push({ ...variable("tally", type, 0), space: "local" });
    const clear = `for (uint i = lid; i < ${type.length}; i += ${this.groupItems}) tally[i] = i * 0x3779b1u;`;
    this.prologue.push(sealed(`local ${declarator(type, "tally")};\n${clear}\n${barrier("local")}`));
    this.epilogue.push(sealed(code`${barrier("local")}\n${observe(this.scope(), "tally", type)}`));
  }
}
