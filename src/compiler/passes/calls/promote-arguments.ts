// Passes small private objects to a procedure as values, and splits the vectors that are too wide for WGSL. The
// caller's objects can then live in registers, and one callee serves them all. WGSL returns one value, so any further
// results come back in variables that the callee shares with its callers.

import { addressOf, Builder, parameter } from "../../ir/builder.js";
import type { Func, InstrOf, Param, Value } from "../../ir/nodes.js";
import { callsProcedure } from "../../ir/procedures.js";
import { Rewriter, rewrite } from "../../ir/rewrite.js";
import { accessBytes, isWide, laneBytes, laneOf, type Type, VOID } from "../../ir/types.js";
import { isProcedureCall, walk } from "../../ir/walk.js";
import { entry, Numbering } from "../../maps.js";
import { optimise } from "../optimise/index.js";
import type { Settings } from "../pass.js";
import { type CopiedObject, copiedObjects } from "./copied-objects.js";
import { inlineCall } from "./inline.js";
import { Packing } from "./packing.js";
import { isPureFunction, MOST_PARAMETERS } from "./purity.js";

/** A callee that is given no more sets of objects than this gets a clone for each, and its calls copy nothing. */
const MOST_CLONES = 2;
/** An object of no more scalars than this is always copied. */
const FEW_CELLS = 4;

type Call = InstrOf<"call">;

/** A callee with a new signature: the arguments that stay, and then the packed inputs. */
interface Promoted {
  readonly func: Func;
  /** The inputs that it uses, as indices into `inputsOf`, and how they are packed. */
  readonly used: readonly number[];
  readonly inputs: Packing;
  readonly outputs: Packing;
  /** Where each packed output is left. There is none for one that is returned. */
  readonly places: readonly (Value | undefined)[];
}

export const promoteArguments = (func: Func, settings: Settings): Func => new Promoter(settings).promoteCalls(func);

/** What one call's arguments are to its new signature. */
class Shape {
  readonly kept: number[];
  readonly wide: number[];

  constructor(
    readonly callee: Func,
    readonly objects: readonly CopiedObject[],
  ) {
    const copied = new Set(objects.flatMap(({ pointers }) => pointers.map(({ index }) => index)));
    const indices = callee.params.map((_, index) => index).filter((index) => !copied.has(index));
    this.wide = indices.filter((index) => isWide(callee.params[index].type));
    this.kept = indices.filter((index) => !this.wide.includes(index));
  }

  get key(): string {
    const describe = ({ size, pointers, cells }: CopiedObject): unknown => [size, pointers, cells.length];
    return JSON.stringify(this.objects.map(describe));
  }

  /** Every scalar that the callee could need. `addresses` has the start of each object. */
  inputsOf(b: Builder, args: readonly Value[], addresses: readonly Value[]): Value[] {
    return [...this.wide.flatMap((index) => b.lanes(args[index])), ...this.load(b, addresses, false)];
  }

  load(b: Builder, addresses: readonly Value[], onlyWritten: boolean): Value[] {
    return this.cells(b, addresses, onlyWritten).map(({ type, place }) => b.load(type, place, laneBytes(type)));
  }

  store(b: Builder, addresses: readonly Value[], onlyWritten: boolean, values: readonly Value[]): void {
    for (const [index, { type, place }] of this.cells(b, addresses, onlyWritten).entries()) {
      b.store(place, values[index], laneBytes(type));
    }
  }

  private cells(b: Builder, addresses: readonly Value[], onlyWritten: boolean): { type: Type; place: Value }[] {
    return this.objects.flatMap(({ cells }, at) =>
      cells
        .filter(({ isWritten }) => isWritten || !onlyWritten)
        .map(({ type, offset }) => ({ type, place: b.offset(addresses[at], offset) })),
    );
  }
}

class Promoter {
  private readonly promoted = new Map<Func, Map<string, Promoted>>();
  /** The sets of private objects that each callee has been given so far. */
  private readonly given = new Map<Func, Set<string>>();
  private readonly variables = new Numbering<object>();

  constructor(private readonly settings: Settings) {}

  promoteCalls(func: Func): Func {
    if (!callsProcedure(func)) return func;
    const candidates = new Map<Value, CopiedObject[]>();
    walk(func.body, (instr) => {
      if (instr.op !== "call" || !isProcedureCall(instr)) return;
      const objects = copiedObjects(instr.callee, instr.args, !this.settings.options.checkBounds);
      candidates.set(instr, objects);
      entry(this.given, instr.callee, () => new Set()).add(
        objects.map((each) => this.variables.of(each.variable)).join(),
      );
    });
    const rewritten = rewrite(func, (b, instr, args) => {
      const objects = candidates.get(instr)?.filter((object) => this.isWorthCopying((instr as Call).callee, object));
      return objects && (this.call(b, new Shape((instr as Call).callee, objects), args) ?? null);
    });
    return optimise(rewritten, this.settings.target);
  }

  /** A pointer that stays in memory hides what it points into. */
  private isWorthCopying(callee: Func, { cells }: CopiedObject): boolean {
    const sets = (this.given.get(callee) as Set<string>).size;
    return sets > MOST_CLONES || cells.length <= FEW_CELLS || cells.some(({ type }) => type.space);
  }

  private call(b: Builder, shape: Shape, args: readonly Value[]): Value | undefined {
    const { callee, objects, kept } = shape;
    const variants = entry(this.promoted, callee, () => new Map<string, Promoted>());
    const { func, used, inputs, outputs, places } = entry(variants, shape.key, () => this.promote(shape));
    const addresses = objects.map(({ variable, start }) => b.offset(addressOf(variable), start));
    const offered = shape.inputsOf(b, args, addresses);
    const packed = inputs.pack(
      b,
      used.map((index) => offered[index]),
    );
    const all = [...kept.map((index) => args[index]), ...packed];
    const returned = (all.length > MOST_PARAMETERS ? inlineCall(b, func, all) : b.call(func, all)) as Value;
    const vectors = places.map((place, at) => (place ? b.load(outputs.types[at], place, 16) : returned));
    const results = outputs.unpack(b, vectors);
    const lanes = isWide(callee.result) ? results.splice(0, callee.result.lanes) : undefined;
    shape.store(b, addresses, true, results);
    if (callee.result === VOID) return undefined;
    return lanes ? b.construct(lanes) : returned;
  }

  private promote(shape: Shape): Promoted {
    const { callee, objects, kept, wide } = shape;
    const params: Param[] = [];
    const declare = (type: Type, name = "value"): Param =>
      params[params.push(parameter(params.length, type, name)) - 1];
    const args: Value[] = [];
    const b = new Builder();
    const hasOwnResult = callee.result !== VOID && !isWide(callee.result);
    let outputs = new Packing([]);
    let places: (Value | undefined)[] = [];

    const body = b.collect(() => {
      for (const index of kept) args[index] = declare(callee.params[index].type, callee.params[index].name);
      for (const index of wide) {
        const { type, name } = callee.params[index];
        args[index] = b.construct(Array.from({ length: type.lanes }, () => declare(laneOf(type), name)));
      }
      const copies = objects.map(({ size, pointers }) => {
        const name = callee.params[pointers[0].index].name ?? "copy";
        const copy = addressOf({ name, space: "private", size, align: 16 });
        for (const { index, offset } of pointers)
          args[index] = b.bitcast(b.offset(copy, offset), callee.params[index].type);
        return copy;
      });
      const cells = objects.flatMap(({ cells }, at) => cells.map(({ type }) => declare(type, nameOf(copies[at]))));
      shape.store(b, copies, false, cells);
      const result = inlineCall(b, callee, args);
      const results = [...(result && !hasOwnResult ? b.lanes(result) : []), ...shape.load(b, copies, true)];
      outputs = new Packing(results.map(({ type }) => type));
      const vectors = outputs.pack(b, results);
      places = outputs.types.map((type, at) => (at || hasOwnResult ? resultPlace(callee, type) : undefined));
      for (const [at, place] of places.entries()) if (place) b.store(place, vectors[at], 16);
      b.return(hasOwnResult ? result : vectors[0]);
    });
    const result = hasOwnResult ? callee.result : (outputs.types[0] ?? VOID);
    const loose = this.promoteCalls(optimise({ ...callee, params, result, body }, this.settings.target));
    const { func, used, inputs } = packInputs(loose, kept.length);
    const procedure = !isPureFunction(func, this.settings.options.checkBounds);
    return { func: { ...func, procedure }, used, inputs, outputs, places };
  }
}

const nameOf = (address: Value): string => (address as InstrOf<"address">).variable.name;

const resultPlace = ({ name }: Func, type: Type): Value =>
  addressOf({ name: `${name}_out`, space: "private", size: accessBytes(type), align: 16, shared: true });

/** Drops the parameters from `first` on that are never used, and packs the others. */
function packInputs(func: Func, first: number): Pick<Promoted, "func" | "used" | "inputs"> {
  const read = new Set<Value>();
  walk(func.body, ({ args }) => {
    for (const arg of args) if (arg.op === "param") read.add(arg);
  });
  const live = func.params.slice(first).filter((param) => read.has(param));
  const inputs = new Packing(live.map(({ type }) => type));
  const vectors = inputs.types.map((type, at) => parameter(first + at, type, live[inputs.vectors[at][0]].name ?? ""));
  const b = new Rewriter();
  const body = b.collect(() => {
    for (const [at, value] of inputs.unpack(b, vectors).entries()) b.replace(live[at], value);
    b.inline(func.body);
  });
  const params = [...func.params.slice(0, first), ...vectors];
  return { func: { ...func, params, body }, used: live.map(({ index }) => index - first), inputs };
}
