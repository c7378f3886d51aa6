// What the type checker asks about built-in functions: which names they have, and which overload a call means.

import {
  C_BOOL,
  C_VOID,
  type CType,
  FLOAT,
  INT,
  isFloating,
  isVector,
  type NumericType,
  numeric,
  numericNamed,
  numericNames,
  sizeOf,
  spell,
  UINT,
} from "../types.js";
import { catalog, type Family, needsVersion2 } from "./catalog.js";
import { chooseOverload, type Overload } from "./overloads.js";

interface ResolvedBuiltin extends Overload {
  /** The parameters' types, such as `float4,global int4*`. */
  readonly signature: string;
  /** Whether the function can tell how work-items are grouped. */
  readonly usesGroups: boolean;
  readonly barrier: boolean;
}
export type Resolution = ResolvedBuiltin | { readonly error: string };

const CONVERSION_NAME = /^convert_([a-z]+\d*)(_sat)?(_rt[ezpn])?$/;
const PRIMITIVE_NAME = /^__(wgsl_\w+|fence|has_(pairs|quick_paths|fused_fma|exact_halves|close_exp2)|(un)?pack_half)$/;
/** Functions whose result depends on the width of their type, which their first argument therefore decides. */
const WIDTH_SENSITIVE_NAME = /^(rotate|(add|sub|mad)_sat|m(ul|ad)_hi|upsample|bitfield_insert)$/;
const BARRIER_NAME = /barrier$|^wait_group_events$/;
const GROUP_NAME = /^get_(local_|group_|num_groups|enqueued_)|^async_|(sub|work)_group/;
const ADDRESS_TYPES = new Map(Object.entries({ size_t: UINT, uintptr_t: UINT, ptrdiff_t: INT, intptr_t: INT }));

function castTarget(name: string): NumericType | undefined {
  const typeName = name.startsWith("as_") ? name.slice(3) : (CONVERSION_NAME.exec(name)?.[1] ?? "");
  const type = numericNamed(typeName) ?? ADDRESS_TYPES.get(typeName);
  return type === C_BOOL ? undefined : type;
}

/** Whether `resolveBuiltin` has something to say about this name. The program's own declarations come first. */
export const isBuiltin = (name: string): boolean =>
  catalog().has(name) || !!castTarget(name) || PRIMITIVE_NAME.test(name);

/** Candidates for correcting a misspelt name. */
export function builtinNames(): string[] {
  const types = [...numericNames()].filter((name) => name !== "bool");
  const casts = types.flatMap((type) => [`as_${type}`, `convert_${type}`, `convert_${type}_sat`]);
  return [...catalog().keys(), ...casts];
}

function resolveCast(name: string, result: NumericType, args: readonly CType[]): Overload | string {
  if (args.length !== 1) return `'${name}' takes 1 argument, not ${args.length}`;
  const arg = args[0] === C_BOOL ? INT : args[0];
  if (arg.kind !== "numeric") return `'${name}' takes a scalar or a vector, not '${spell(arg)}'`;
  if (name.startsWith("as_")) {
    if (sizeOf(arg) === sizeOf(result)) return { params: [arg], result };
    return `'${name}' needs an argument of ${sizeOf(result)} bytes, but '${arg.name}' has ${sizeOf(arg)}`;
  }
  if (name.includes("_sat") && isFloating(result)) return `'${name}' does not exist: only integers saturate`;
  if (arg.lanes > 1 && arg.lanes !== result.lanes) {
    return `'${name}' cannot convert '${arg.name}', which has a different number of components`;
  }
  return { params: [numericNamed(arg.scalar + (result.lanes > 1 ? result.lanes : "")) as CType], result };
}

function resolvePrimitive(name: string, args: readonly CType[]): Overload {
  if (name.endsWith("_half")) {
    const [from, to] = name === "__pack_half" ? [FLOAT, numeric("ushort")] : [numeric("ushort"), FLOAT];
    return { params: [from], result: to };
  }
  return { params: [...args], result: args[0] ?? C_BOOL };
}

function adviceFor(name: string, args: readonly CType[]): string | undefined {
  const [first] = args;
  if (name === "abs" && first && isFloating(first)) return "use fabs for floating-point values";
  if (args.some((arg) => arg.kind === "pointer" && arg.target === C_VOID)) return "cast the pointer to its type";
  if (name.startsWith("atom") && first?.kind === "pointer") {
    if (first.space === "private" || first.space === "constant") return "atomics work on __global and __local memory";
    if (isFloating(first.target) && !needsVersion2(name)) {
      return "for a float or double, use atomic_fetch_add and its kin with -cl-std=CL3.0, or loop on atomic_cmpxchg";
    }
    return "this atomic takes a pointer to an integer of 32 or 64 bits that is not const";
  }
  const verb = /^(read|write)_image/.exec(name)?.[1];
  if (verb && first?.kind === "image" && !first.access.includes(verb)) {
    return `the image is ${first.access}; pass one image to read from and another to write to`;
  }
  const vectors = new Set(args.filter((arg) => arg.kind === "numeric" && arg.lanes > 1));
  return vectors.size > 1 ? "vectors are never converted implicitly, so a convert_ call may be missing" : undefined;
}

/** Widening or converting the mask of `select` or `bitselect` would change what it chooses. */
function changesMask(name: string, args: readonly CType[], { params }: Overload): boolean {
  if (!name.endsWith("select")) return false;
  const [given, taken] = [args[2], params[2]];
  return isVector(taken) ? name === "select" && !isVector(given) : isFloating(given) !== isFloating(taken);
}

function resolveListed(name: string, args: readonly CType[]): Overload | string {
  const families = catalog().get(name) as readonly Family[];
  const counts = new Set(families.map(({ params }) => params.length));
  if (!counts.has(args.length)) {
    return `'${name}' takes ${[...counts].join(" or ")} argument${counts.has(1) ? "" : "s"}, not ${args.length}`;
  }
  const [first] = args;
  if (needsVersion2(name) && first?.kind === "pointer" && first.target === numeric("half")) {
    return `'${name}' cannot update a half, since WebGPU's atomics take whole words; keep the value in a float`;
  }
  const overload = chooseOverload(families, args, WIDTH_SENSITIVE_NAME.test(name));
  if (overload && !changesMask(name, args, overload)) return overload;
  const advice = overload ? `the mask must be '${spell(overload.params[2])}'` : adviceFor(name, args);
  const call = `${name}(${args.map((arg) => spell(arg)).join(", ")})`;
  return `no matching function for call to '${call}'${advice ? `: ${advice}` : ""}`;
}

function nameOf(type: CType): string {
  if (type.kind === "pointer") return `${type.space} ${nameOf(type.target)}*`;
  return type.kind === "image" ? type.name : spell(type);
}

function resolve(name: string, args: readonly CType[]): Resolution {
  const target = castTarget(name);
  let overload: Overload | string;
  if (target) overload = resolveCast(name, target, args);
  else overload = PRIMITIVE_NAME.test(name) ? resolvePrimitive(name, args) : resolveListed(name, args);
  if (typeof overload === "string") return { error: overload };
  const barrier = BARRIER_NAME.test(name);
  const signature = overload.params.map(nameOf).join();
  return { ...overload, signature, barrier, usesGroups: barrier || GROUP_NAME.test(name) };
}

/** Holds only calls that resolve and have no type of a program's own, so that there are finitely many. */
const resolved = new Map<string, ResolvedBuiltin>();
const isBuiltInType = (type: CType): boolean => type.kind !== "pointer" || type.target.kind === "numeric";

/** With no `version`, the functions of every version resolve. */
export function resolveBuiltin(
  name: string,
  args: readonly CType[],
  options: { readonly version?: number; readonly library: boolean },
): Resolution {
  const isDeclared = PRIMITIVE_NAME.test(name) ? options.library : isBuiltin(name);
  if (!isDeclared) return { error: `use of undeclared identifier '${name}'` };
  if (options.version && options.version < 200 && needsVersion2(name) && !options.library) {
    return { error: `'${name}' is not part of OpenCL C 1.2; build with -cl-std=CL2.0 or -cl-std=CL3.0` };
  }
  const key = `${name}(${args.map((arg) => spell(arg))})`;
  const resolution = resolved.get(key) ?? resolve(name, args);
  if (!("error" in resolution) && args.every(isBuiltInType)) resolved.set(key, resolution);
  return resolution;
}
