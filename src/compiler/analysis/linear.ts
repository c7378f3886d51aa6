// Writes a pointer as a base, a sum of scaled values and a constant, to tell which accesses are neighbours.

import type { Value } from "../ir/nodes.js";
import { isInteger, laneBits } from "../ir/types.js";
import { entry } from "../maps.js";

const DEEPEST = 12;

export interface LinearForm {
  /** Equal for two pointers that differ by a constant. */
  readonly family: string;
  readonly constant: number;
}

const hasFullWord = ({ type }: Value): boolean => isInteger(type) && laneBits(type) >= 32;

/** Gives a function whose families can be compared with each other. All of its arithmetic is modulo 2^32. */
export function linearForms(): (pointer: Value) => LinearForm {
  const ids = new Map<object, number>();
  const idOf = (value: Value): number => entry(ids, value.op === "address" ? value.variable : value, () => ids.size);

  return (pointer) => {
    const scales = new Map<number, number>();
    let constant = 0;
    const lowWord = (value: Value): number | undefined =>
      value.op === "const" ? Number(BigInt.asIntN(32, BigInt(value.value))) : undefined;

    function add(value: Value, scale: number, depth: number): void {
      const [left, right] = value.args;
      const known = lowWord(value);
      const op = depth < DEEPEST ? value.op : undefined;
      const factor = op === "mul" || op === "shl" ? lowWord(right) : undefined;
      if (known !== undefined) constant = (constant + Math.imul(known, scale)) | 0;
      else if (op && value.op === "offset") {
        add(left, scale, depth + 1);
        add(right, value.stride, depth + 1);
      } else if (op === "add" || op === "sub") {
        add(left, scale, depth + 1);
        add(right, op === "add" ? scale : -scale, depth + 1);
      } else if (op === "mul" && factor !== undefined) add(left, Math.imul(scale, factor), depth + 1);
      else if (op === "shl" && factor !== undefined && factor >= 0 && factor < 32)
        add(left, scale << factor, depth + 1);
      else if (op === "convert" && hasFullWord(left) && hasFullWord(value)) add(left, scale, depth + 1);
      else scales.set(idOf(value), ((scales.get(idOf(value)) ?? 0) + scale) | 0);
    }

    add(pointer, 1, 0);
    return { family: [...scales].sort(([a], [b]) => a - b).join(" "), constant };
  };
}
