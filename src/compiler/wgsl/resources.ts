// Everything at a shader's top level. Each thing is declared the first time that the code asks for it.

import type { LogRecord, ParamWord } from "../ir/host-words.js";
import type { Func, Storage, Texture } from "../ir/nodes.js";
import { accessBytes, laneOf, type Type } from "../ir/types.js";
import type { Binding } from "../launch.js";
import { entry } from "../maps.js";
import type { Target } from "../target.js";
import { typeName } from "./literals.js";
import type { Namer } from "./names.js";

/** A longer table goes into a buffer: drivers copy a `const` array into every invocation that indexes it. */
const LONGEST_CONST_TABLE = 8;

/** WGSL promises 1,023 in a struct. The rest go in one named `more`, which must start at a multiple of 16 bytes. */
const MOST_FIELDS = 1020;

const INPUT_NAMES: Record<string, string> = {
  global_invocation_id: "global_id",
  local_invocation_id: "local_id",
  workgroup_id: "group_id",
};

export function arrayType({ element, atomic, length }: Storage): string {
  return `array<${atomic ? `atomic<${typeName(element)}>` : typeName(element)}${length ? `, ${length}` : ""}>`;
}

/** Whether it is declared as its one element, and not as an array. */
export const isLone = ({ kind, length }: Storage): boolean => kind === "private" && length === 1;

function bindingFor({ kind, writable, words, scratch, arguments: sharing = [] }: Storage): Binding {
  if (scratch) return { kind: "scratch", ...scratch };
  if (kind === "log" || kind === "locks") return { kind };
  return words ? { kind: "globals", words, writable } : { kind: "buffer", arguments: sharing, writable };
}

export class Resources {
  readonly bindings: Binding[] = [];
  readonly params: ParamWord[] = [];
  readonly records: LogRecord[] = [];
  readonly inputs: string[] = [];
  readonly helpers: string[] = [];
  workgroupBytes = 0;
  private readonly declarations: string[] = [];
  private readonly fields: string[] = [];
  private readonly names = new Map<unknown, string>();
  private readonly tableStarts = new Map<string, number>();
  private readonly tableOffsets = new Map<Storage, number>();
  private tableWords = 0;

  constructor(
    private readonly namer: Namer,
    private readonly fieldNamer: Namer,
  ) {}

  /** `declare` runs once for each key, with the name chosen. */
  private once(key: unknown, wanted: string, declare?: (name: string) => unknown): string {
    return entry(this.names, key, () => {
      const name = this.namer.claim(wanted);
      declare?.(name);
      return name;
    });
  }

  private bind(binding: Binding, declaration: string): void {
    this.declarations.push(`@group(0) @binding(${this.bindings.length}) ${declaration};`);
    this.bindings.push(binding);
  }

  functionName(func: Func): string {
    return this.once(func, func.name);
  }

  isShared(table: Storage): boolean {
    return table.length > LONGEST_CONST_TABLE;
  }

  /** The array's name, and where its first element is. */
  array(storage: Storage): { name: string; start: number } {
    if (storage.kind === "table" && this.isShared(storage))
      return { name: this.once("tables", "tables"), start: this.place(storage) };
    const name = this.once(storage, storage.name, (chosen) => {
      const type = arrayType(storage);
      if (storage.kind === "table") this.declarations.push(`const ${chosen} = ${type}(${storage.words?.join(", ")});`);
      else if (storage.kind === "private")
        this.declarations.push(`var<private> ${chosen}: ${isLone(storage) ? typeName(storage.element) : type};`);
      else if (storage.kind === "workgroup") {
        this.declarations.push(`var<workgroup> ${chosen}: ${type};`);
        this.workgroupBytes += 16 * Math.ceil((storage.length * accessBytes(storage.element)) / 16);
      } else {
        this.bind(bindingFor(storage), `var<storage, ${storage.writable ? "read_write" : "read"}> ${chosen}: ${type}`);
      }
    });
    return { name, start: 0 };
  }

  /** Functions that use the same table each bring a copy, which is stored once. */
  private place(table: Storage): number {
    return entry(this.tableOffsets, table, () =>
      entry(this.tableStarts, String(table.words), () => {
        this.tableWords += table.length;
        return this.tableWords - table.length;
      }),
    );
  }

  texture({ name, argument, wgslType }: Texture): string {
    return this.once(`texture ${argument}`, name, (chosen) =>
      this.bind({ kind: "texture", argument, wgslType }, `var ${chosen}: ${wgslType}`),
    );
  }

  input(builtin: string, type: Type): string {
    return this.once(builtin, INPUT_NAMES[builtin] ?? builtin, (name) => {
      if (builtin === "range") this.bind({ kind: "range" }, `var<uniform> ${name}: ${typeName(type)}`);
      else this.inputs.push(`@builtin(${builtin}) ${name}: ${typeName(type)}`);
    });
  }

  param(word: ParamWord, label: string, type: Type): string {
    const field = entry(this.names, `${JSON.stringify(word)} ${type.name}`, () => {
      const name = this.fieldNamer.claim(label === "more" ? "more_" : label);
      this.params.push(word);
      this.fields.push(`  ${name}: ${typeName(type)},\n`);
      return "more.".repeat(Math.floor((this.params.length - 1) / MOST_FIELDS)) + name;
    });
    this.once("Params", "Params");
    return `${this.once("params", "params")}.${field}`;
  }

  record(record: LogRecord): number {
    if (!this.records.includes(record)) this.records.push(record);
    return this.records.indexOf(record);
  }

  identity(type: Type): string {
    const spelt = typeName(type);
    return this.once(`identity ${spelt}`, `opaque_${type.name}`, (name) =>
      this.helpers.push(`fn ${name}(x: ${spelt}) -> ${spelt} { return x; }`),
    );
  }

  laneSetter(type: Type): string {
    const [vector, lane] = [typeName(type), typeName(laneOf(type))];
    const isLane = `vec${type.lanes}u(${[0, 1, 2, 3].slice(0, type.lanes).join(", ")}) == vec${type.lanes}u(i)`;
    return this.once(`insert ${vector}`, `with_lane_${type.name}`, (name) =>
      this.helpers.push(
        `fn ${name}(v: ${vector}, i: u32, x: ${lane}) -> ${vector} { return select(v, ${vector}(x), ${isLane}); }`,
      ),
    );
  }

  /** WGSL's own may fail although the values match. */
  compareExchange(storage: Storage): string {
    const array = this.array(storage).name;
    const type = typeName(storage.element);
    return this.once(`exchange ${array}`, `compare_exchange_${array}`, (name) => {
      const [index, expected, value, result, old] = ["index", "expected", "value", "result", "old"].map((each) =>
        each === array ? `${each}_` : each,
      );
      this.helpers.push(`fn ${name}(${index}: u32, ${expected}: ${type}, ${value}: ${type}) -> ${type} {
  var ${old} = ${expected};
  loop {
    let ${result} = atomicCompareExchangeWeak(&${array}[${index}], ${expected}, ${value});
    ${old} = ${result}.old_value;
    if (${result}.exchanged || ${old} != ${expected}) { break; }
  }
  return ${old};
}`);
    });
  }

  private struct(name: string, fields: readonly string[]): string {
    const own = `struct ${name} {\n${fields.slice(0, MOST_FIELDS).join("")}`;
    if (fields.length <= MOST_FIELDS) return `${own}}\n`;
    const inner = this.namer.claim(name);
    return `${own}  more: ${inner},\n}\n${this.struct(inner, fields.slice(MOST_FIELDS))}`;
  }

  /** Declares the tables and the parameters, which are only complete now, and gives all declarations. */
  finish(target: Target): { directives: string[]; declarations: string[] } {
    const directives: string[] = [];
    if (this.tableWords) {
      const words = new Uint32Array(this.tableWords);
      for (const [table, start] of this.tableOffsets) words.set(table.words as Uint32Array, start);
      this.bind({ kind: "tables", words }, `var<storage, read> ${this.names.get("tables")}: array<u32>`);
    }
    if (this.params.length) {
      const [type, name] = [this.names.get("Params"), this.names.get("params")];
      this.declarations.unshift(this.struct(type as string, this.fields));
      if (4 * this.params.length <= target.capabilities.immediateBytes) {
        directives.push("requires immediate_address_space;");
        this.declarations.push(`var<immediate> ${name}: ${type};`);
      } else this.bind({ kind: "params" }, `var<uniform> ${name}: ${type}`);
    }
    return { directives, declarations: this.declarations };
  }
}
