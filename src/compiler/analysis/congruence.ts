// What is known of the low bits of each address, and of the integers that make it, which tells how it is aligned.

import type { Body, Instr, Local, Value, Variable } from "../ir/nodes.js";
import { isInteger, laneBits } from "../ir/types.js";
import { isAccess, walk } from "../ir/walk.js";
import { addTo } from "../maps.js";

/** The value is `remainder` modulo `modulus`, which is 1, 2, 4, 8 or 16. */
export interface Congruence {
  readonly modulus: number;
  readonly remainder: number;
}

const LARGEST = 16;
const UNKNOWN: Congruence = { modulus: 1, remainder: 0 };

/** The largest power of two, up to 16, that divides a number. */
export const powerDividing = (value: number): number => (value | LARGEST) & -(value | LARGEST);
export const alignmentOf = ({ modulus, remainder }: Congruence): number => powerDividing(modulus | remainder);

function congruence(modulus: number, remainder: number): Congruence {
  const capped = Math.min(modulus, LARGEST);
  return { modulus: capped, remainder: remainder & (capped - 1) };
}

const exactly = (value: number): Congruence => congruence(LARGEST, value);
const sum = (a: Congruence, b: Congruence): Congruence =>
  congruence(Math.min(a.modulus, b.modulus), a.remainder + b.remainder);
const product = (a: Congruence, b: Congruence): Congruence =>
  congruence(Math.min(a.modulus * alignmentOf(b), b.modulus * alignmentOf(a)), a.remainder * b.remainder);
const either = (a: Congruence, b: Congruence): Congruence =>
  congruence(Math.min(a.modulus, b.modulus, powerDividing(a.remainder ^ b.remainder)), a.remainder);

/** `startAlignment` tells how a variable is aligned within its WGSL array. */
export function analyseCongruences(
  body: Body,
  startAlignment: (variable: Variable) => number,
): (value: Value) => Congruence {
  // A missing entry means that no path has reached it yet, so a loop's counter keeps what its start and step share.
  const facts = new Map<Value | Local, Congruence>();

  function known(value: Value): Congruence | undefined {
    if (value.op === "const") return exactly(Number(BigInt(value.value) & 15n));
    if (value.op === "address") return congruence(startAlignment(value.variable), 0);
    return value.op === "param" ? UNKNOWN : facts.get(value);
  }

  function derive(instr: Instr): Congruence | undefined {
    if (instr.op === "get") return facts.get(instr.local);
    if (!FOLLOWED.has(instr.op)) return UNKNOWN;
    const operands = instr.op === "select" ? instr.args.slice(1) : instr.args;
    if (!operands.every(isTracked)) return UNKNOWN;
    const [a, b] = operands.map(known);
    if (instr.op === "select") return a && b ? either(a, b) : (a ?? b);
    if (instr.op === "convert" || instr.op === "bitcast" || instr.op === "set") return a;
    if (operands.length !== 2) return UNKNOWN;
    if (!a || !b) return undefined;
    switch (instr.op) {
      case "add":
        return sum(a, b);
      case "sub":
        return sum(a, product(b, exactly(-1)));
      case "mul":
        return product(a, b);
      case "offset":
        return sum(a, product(b, exactly(instr.stride)));
      case "shl": {
        const count = operands[1];
        if (count.op !== "const") return congruence(alignmentOf(a), 0);
        return product(a, exactly(1 << Math.min(Number(BigInt(count.value) & BigInt(laneBits(instr.type) - 1)), 4)));
      }
      case "and":
        return congruence(Math.max(alignmentOf(a), alignmentOf(b)), 0);
      case "or":
        return congruence(Math.min(a.modulus, b.modulus), a.remainder | b.remainder);
      case "intrinsic":
        return instr.fn === "min" || instr.fn === "max" ? either(a, b) : UNKNOWN;
      default:
        return UNKNOWN;
    }
  }

  const tracked = feedingAccesses(body);
  for (let changed = true; changed; ) {
    changed = false;
    for (const instr of tracked) {
      const fact = derive(instr);
      if (!fact) continue;
      const key = instr.op === "set" ? instr.local : instr;
      const old = facts.get(key);
      const merged = old ? either(old, fact) : fact;
      changed ||= instr.op === "set" && merged.modulus !== old?.modulus;
      facts.set(key, merged);
    }
  }
  return (value) => known(value) ?? UNKNOWN;
}

const FOLLOWED = new Set([
  "add",
  "sub",
  "mul",
  "shl",
  "and",
  "or",
  "offset",
  "select",
  "convert",
  "bitcast",
  "set",
  "intrinsic",
]);

/** The instructions that some access's address depends on, in order. */
function feedingAccesses(body: Body): Instr[] {
  const all: Instr[] = [];
  const sets = new Map<Local, Instr[]>();
  const wanted = new Set<Instr>();
  walk(body, (instr) => {
    all.push(instr);
    if (instr.op === "set") addTo(sets, instr.local, instr);
    else if (isAccess(instr)) wanted.add(instr.args[0]);
  });
  for (const instr of wanted) {
    if (instr.op === "get") {
      for (const set of sets.get(instr.local) ?? []) wanted.add(set);
      sets.delete(instr.local);
    } else if (FOLLOWED.has(instr.op)) for (const arg of instr.args) if (isTracked(arg)) wanted.add(arg);
  }
  return all.filter((instr) => wanted.has(instr));
}

const isTracked = ({ type }: Value): boolean => type.lanes === 1 && (type.space !== undefined || isInteger(type));
