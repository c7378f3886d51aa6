// Makes constants of a hot launch's steady integer arguments, and of its global size.
//
// A hot shader must give the first one's bits. A compiler folds `x / 41.0f` otherwise than the GPU computes `x / n`,
// so a float that becomes constant only through these integers is hidden again behind a fence.

import { u32 } from "../../ir/builder.js";
import type { Func, Instr, Local, Value } from "../../ir/nodes.js";
import { mapWithProcedures } from "../../ir/procedures.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { F32, isWord } from "../../ir/types.js";
import { contains, isConstant, walk } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { entry } from "../../maps.js";
import type { Target } from "../../target.js";
import { optimise } from "../optimise/index.js";

export function bindConstants(kernel: Func, launch: LaunchShape, target: Target): Func {
  return mapWithProcedures(kernel, (func) => {
    const isSteady = (instr: Instr): boolean => steadyWord(instr, launch) !== undefined;
    if (!contains(func.body, isSteady)) return func;
    const derived = derivedFrom(func, isSteady);
    const bound = rewrite(func, (b, instr, args) => {
      const word = steadyWord(instr, launch);
      return word === undefined ? pinFloats(b, instr, args, derived) : b.bitcast(u32(word), instr.type);
    });
    return rewrite(optimise(bound, target), (b, instr, [value]) => {
      if (instr.op !== "fence" || !instr.ifConstant) return undefined;
      return isConstant(value) ? b.fence(value) : value;
    });
  });
}

function steadyWord(instr: Instr, launch: LaunchShape): number | undefined {
  if (instr.op === "workItem") {
    const size = launch.globalSize?.[instr.dimension];
    if (size === undefined || instr.query === "globalSize") return size;
    const width = (launch.enqueuedLocalSize ?? launch.localSize)[instr.dimension];
    return instr.query === "numGroups" ? Math.ceil(size / width) : undefined;
  }
  if (instr.op !== "paramWord" || instr.word.kind !== "argument") return undefined;
  const { index, byteOffset } = instr.word;
  const shape = launch.args[index];
  if (shape.kind !== "value" || !shape.constant) return undefined;
  return shape.constant.subarray(byteOffset, byteOffset + 4).reduceRight((word, byte) => 256 * word + byte, 0);
}

/** The values that are computed from the steady words, up to the first that is a `float`. */
function derivedFrom({ body }: Func, isSteady: (instr: Instr) => boolean): Set<Value | Local> {
  const derived = new Set<Value | Local>();
  for (let size = -1; size < derived.size; ) {
    size = derived.size;
    walk(body, (instr) => {
      const inherits = instr.op === "get" ? derived.has(instr.local) : instr.args.some((arg) => derived.has(arg));
      if (isSteady(instr) || (inherits && instr.type.kind !== "f32"))
        derived.add(instr.op === "set" ? instr.local : instr);
    });
  }
  return derived;
}

const makingFloats = new WeakMap<Func, boolean>();
const makesFloat = (instr: Instr): boolean =>
  instr.op === "call"
    ? entry(makingFloats, instr.callee, () => contains(instr.callee.body, makesFloat))
    : instr.op === "convert" && instr.type.kind === "f32";

function pinFloats(
  b: Rewriter,
  instr: Instr,
  args: readonly Value[],
  derived: Set<Value | Local>,
): Value | null | undefined {
  if (!instr.args.some((arg) => derived.has(arg))) return undefined;
  const pin = (value: Value): Value => b.emit({ op: "fence", type: value.type, args: [value], ifConstant: true });
  if (instr.op === "call") {
    if (!makesFloat(instr)) return undefined;
    // The driver will inline the callee, and fold what it converts.
    const pinWord = (word: Value): Value => b.bitcast(pin(b.bitcast(word, F32)), word.type);
    return (
      b.copy(
        instr,
        args.map((arg, at) => (derived.has(instr.args[at]) && isWord(arg.type) ? pinWord(arg) : arg)),
      ) ?? null
    );
  }
  const isFromMemory = instr.op === "load" && instr.args[0].type.space !== "constant";
  return instr.type.kind === "f32" && !isFromMemory ? pin(b.copy(instr, args) as Value) : undefined;
}
