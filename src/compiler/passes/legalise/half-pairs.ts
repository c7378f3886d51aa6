// Sums and products of `half` on a device that has IEEE's own. Two lanes share a word, and one instruction.

import { type Builder, u32 } from "../../ir/builder.js";
import type { Instr, Value } from "../../ir/nodes.js";
import { laneOf, U32 } from "../../ir/types.js";
import { hostZero } from "./fences.js";

const OPERATORS: Readonly<Record<string, string | undefined>> = { add: "+", sub: "-", mul: "*" };

export const suitsHalfPairs = ({ op, type }: Instr): boolean => type.kind === "f16" && op in OPERATORS;

/** The operands and the result are the halves' bits. */
export function onHalfPairs(b: Builder, { op }: Instr, operands: readonly Value[]): Value {
  const { type } = operands[0];
  const columns = operands.map((operand) => b.lanes(operand).map((lane) => b.convert(lane, U32)));
  const results: Value[] = [];
  for (let lane = 0; lane < type.lanes; lane += 2) {
    const words = columns.map((lanes) => b.binary("or", lanes[lane], b.binary("shl", lanes[lane + 1] ?? u32(0), 16)));
    // Hidden operands keep a driver from fusing or regrouping. Hidden in two ways, `x - x` does not look like zero.
    const hidden = words.map((word, side) => b.binary(side ? "add" : "xor", word, hostZero(b)));
    const word = b.intrinsic(`f16x2${OPERATORS[op]}`, hidden);
    results.push(word, b.binary("shr", word, 16));
  }
  return b.construct(results.slice(0, type.lanes).map((word) => b.convert(word, laneOf(type))));
}
