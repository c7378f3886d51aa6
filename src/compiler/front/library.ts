// Compiles the built-in library, one top-level definition at a time, as names are first used.

import type { Func } from "../ir/nodes.js";
import { Reporter } from "./diagnostics.js";
import { Lowering } from "./lower/functions.js";
import { declaration } from "./parse/declarations.js";
import { preprocess } from "./preprocess/preprocessor.js";
import { Scope } from "./scope.js";
import type { CType, FunctionType } from "./types.js";
import { type Dialect, Unit } from "./unit.js";

export interface LibraryFunction {
  readonly type: FunctionType;
  /** Compiles the body, once. */
  func(): Func;
}

const DIALECT: Dialect = { library: true, literals: "double" };

const isMacro = (text: string): boolean => text.startsWith("#");

export class Library {
  private readonly reporter = new Reporter("ignore");
  private readonly lowering = new Lowering(this.reporter);
  private readonly scope = new Scope(undefined, (name) => this.load(name));
  private readonly loaded = new Set<string>();

  /** `definitions` gives the text of each function, table, typedef or `#define` that has a name. */
  constructor(private readonly definitions: (name: string) => readonly string[]) {}

  overloads(name: string): readonly LibraryFunction[] {
    const entity = this.scope.find(name);
    const found = entity?.kind === "functions" ? entity.overloads : [];
    return found.map((declared) => ({ type: declared.type, func: () => this.lowering.lowered(declared).func }));
  }

  /** Compiles one function with further typedefs in scope. Its name is not kept. */
  compile(text: string, typedefs: ReadonlyMap<string, CType> = new Map()): Func {
    const scope = new Scope(this.scope);
    for (const [name, type] of typedefs) scope.names.set(name, { kind: "typedef", named: { type } });
    return this.lowering.lowered(this.parse(text, scope).functions[0]).func;
  }

  private load(name: string): void {
    if (this.loaded.has(name)) return;
    this.loaded.add(name);
    for (const text of this.definitions(name)) if (!isMacro(text)) this.parse(text, this.scope);
  }

  private parse(text: string, scope: Scope): Unit {
    const { reporter } = this;
    const findMacro = (name: string): string | undefined => this.definitions(name).find(isMacro);
    const unit = new Unit(
      preprocess(text, reporter, { fileName: "<library>", subgroups: true, findMacro }),
      reporter,
      DIALECT,
      scope,
    );
    unit.recover(() => declaration(unit));
    reporter.throwIfFailed();
    return unit;
  }
}
