// The built-ins that are written in OpenCL C under shaders/builtins/. Each is compiled when a kernel first needs it.
//
// A definition is for scalars, and is applied here to each lane of a vector. One that is written over `lanetype` serves
// every scalar type that has none of its own, and one written over `gentype` takes whole vectors too.

import { Library } from "../front/library.js";
import { type CType, irType, numericOf } from "../front/types.js";
import { addressOf } from "../ir/builder.js";
import type { Body, Func, Instr, Value } from "../ir/nodes.js";
import { I32, laneBytes, laneOf, type Type, typeOf } from "../ir/types.js";
import { indexDefinitions } from "./definitions.js";
import type { Site } from "./site.js";

/** The files that any program may need. The modules under ../parts/ add the rest. */
const files = import.meta.glob<string>(["../../../shaders/builtins/**/*.cl", "!**/{float/*,double/*,images}.cl"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const TEMPLATE = /^[^{]*\b(gen|lane)type\b/;

/** Roughly the instructions that a call, another built-in or an operation on `double` comes to. */
const CALL_COST = 40;
/** The most instructions to spend on repeating a function for each lane, before a loop is better. */
const UNROLLED_COST = { hardware: 1000, software: 100 };

let index: Map<string, string[]> | undefined;
let compiler: Library | undefined;
const instances = new Map<string, Func>();
const costs = new WeakMap<Func, number>();

export function addToLibrary(more: Readonly<Record<string, string>>): void {
  Object.assign(files, more);
  index = undefined;
  compiler = undefined;
}

function definitionsOf(name: string): readonly string[] {
  index ??= indexDefinitions(Object.values(files));
  return index.get(name) ?? [];
}

function library(): Library {
  compiler ??= new Library((name) => definitionsOf(name).filter((text) => !TEMPLATE.test(text)));
  return compiler;
}

/** The library's only function of this name. */
export function libraryFunction(name: string): Func {
  const overloads = library().overloads(name);
  if (overloads.length !== 1) throw new Error(`The library has ${overloads.length} functions named ${name}`);
  return overloads[0].func();
}

/** The function written for exactly this type of first argument. */
export function overloadFor(name: string, type: Type): Func | undefined {
  const overloads = library().overloads(name);
  return overloads.find((overload) => irType(overload.type.params[0]) === type)?.func();
}

function instanceFor(name: string, type: Type): Func | undefined {
  const text = definitionsOf(name).find((definition) => TEMPLATE.test(definition));
  if (!text) return undefined;
  const whole = text.includes("gentype") ? type : laneOf(type);
  const key = `${name} ${whole.name}`;
  const typedefs: Record<string, CType> = { gentype: numericOf(whole), lanetype: numericOf(laneOf(type)) };
  const func = instances.get(key) ?? library().compile(text, new Map(Object.entries(typedefs)));
  instances.set(key, func);
  return func;
}

function instrCost(instr: Instr): number {
  switch (instr.op) {
    case "if":
      return 1 + bodyCost(instr.whenTrue) + bodyCost(instr.whenFalse);
    case "block":
      return bodyCost(instr.body);
    case "loop":
    case "switch":
      return 4 * CALL_COST;
    case "call":
      return costOf(instr.callee);
    case "builtin":
      return definitionsOf(instr.fn).length ? CALL_COST : 2;
    case "get":
    case "set":
      return 0;
    default:
      return instr.type.kind === "f64" ? CALL_COST : 1;
  }
}

const bodyCost = (body: Body): number => body.reduce((sum, instr) => sum + instrCost(instr), 0);

function costOf(func: Func): number {
  const cost = costs.get(func) ?? bodyCost(func.body);
  costs.set(func, cost);
  return cost;
}

/**
 * Calls a scalar function on each lane of `args`, and gives its results as a vector. `output` is for a function whose
 * last parameter is a pointer: the vector of what it writes there is stored through `output.pointer`.
 */
export function overLanes(
  { b, target, at }: Site,
  func: Func,
  args: readonly Value[],
  output?: { readonly pointer: Value; readonly type: Type },
): Value {
  const { lanes } = args[0].type;
  const types = output ? [func.result, output.type] : [func.result];
  const bytes = output ? laneBytes(output.type) : 0;
  const scratch = addressOf({ name: "output", space: "private", size: bytes, align: bytes });
  const onLane = (lane: Value | number): Value[] => {
    const scalars = args.map((arg) => b.extract(arg, lane));
    if (!output) return [b.call(func, scalars, at)];
    return [b.call(func, [...scalars, scratch], at), b.load(output.type, scratch, bytes)];
  };

  let vectors: Value[];
  if (lanes === 1 || (lanes - 1) * costOf(func) <= UNROLLED_COST[target.software ? "software" : "hardware"]) {
    const rows = Array.from({ length: lanes }, (_, lane) => onLane(lane));
    vectors = types.map((_, column) => b.construct(rows.map((row) => row[column])));
  } else {
    const locals = types.map((type) => b.local("lanes", b.constant(typeOf(type.kind, lanes), 0)));
    b.repeat(lanes, (lane) => {
      for (const [i, value] of onLane(lane).entries()) b.set(locals[i], b.insert(b.get(locals[i]), lane, value));
    });
    vectors = locals.map((local) => b.get(local));
  }
  if (output) b.store(output.pointer, vectors[1], bytes * (lanes === 3 ? 4 : lanes), at);
  return vectors[0];
}

const WRITES_INTEGER = /^(frexp|lgamma_r|remquo)$/;

/** Calls the library's definition of a built-in. */
export function expandFromLibrary(site: Site, args: readonly Value[]): Value {
  const { b, name, options } = site;
  const { type } = args[0];
  const lane = laneOf(type);
  const func =
    (options.fastMath ? overloadFor(`__fast_${name}`, lane) : undefined) ??
    (options.exactDivideSqrt ? overloadFor(`__exact_${name}`, lane) : undefined) ??
    overloadFor(name, type) ??
    overloadFor(name, lane) ??
    instanceFor(name, type);
  if (!func) throw new Error(`The library has no ${name} for ${type.name}`);
  if (func.params[0].type.lanes > 1) return b.call(func, args, site.at);
  const pointer = args[args.length - 1];
  if (pointer.type.kind !== "pointer") return overLanes(site, func, args);
  return overLanes(site, func, args.slice(0, -1), { pointer, type: WRITES_INTEGER.test(name) ? I32 : lane });
}
