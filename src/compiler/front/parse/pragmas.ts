// The pragmas that the preprocessor hands on: `unroll`, `pack`, `FP_CONTRACT` and an extension's.

import { lex } from "../preprocess/lexer.js";
import { type Token, tokenAt } from "../token.js";
import { Unit } from "../unit.js";
import { integerConstant } from "./expressions.js";

/** Obeys the pragmas before the present token. Gives the unroll count that they ask for, as the IR has it. */
export function pragmas(unit: Unit): number | undefined {
  let unroll: number | undefined;
  for (const pragma of unit.takePragmas() ?? []) {
    const [name, ...words] = pragma.text.split(" ");
    if (name === "nounroll") unroll = 1;
    else if (name === "unroll") unroll = words.length ? unrollCount(unit, pragma, words.join(" ")) : 0;
    else if (name === "pack") pack(unit, words);
    else if (words[0] === "FP_CONTRACT") unit.contracts = words[1] !== "OFF";
    else if (words[1] === "cl_khr_subgroup_extended_types") unit.extendsSubGroupTypes = words.at(-1) === "enable";
  }
  return unroll;
}

function unrollCount(unit: Unit, pragma: Token, text: string): number | undefined {
  const tokens = [...lex(text).map((token) => tokenAt(pragma, token.kind, token.text)), tokenAt(pragma, "end", "")];
  const inner = new Unit(tokens, unit.reporter, unit.dialect, unit.scope);
  // clang reads a count of 0 as 1.
  return inner.recover(() => Math.max(1, Math.min(2 ** 30, integerConstant(inner, "the count of '#pragma unroll'"))));
}

function pack({ packing }: Unit, words: readonly string[]): void {
  const bytes = words.map(Number).find((value) => [1, 2, 4, 8, 16].includes(value));
  if (words.includes("push")) packing.push(packing[packing.length - 1]);
  else if (words.includes("pop")) packing.length = Math.max(1, packing.length - 1);
  else packing[packing.length - 1] = Number.POSITIVE_INFINITY;
  if (bytes) packing[packing.length - 1] = bytes;
}
