// One source may hold several translation units. Each opens with `#pragma cleat unit "OPTIONS"`, so a linked program
// is an ordinary source, and its binary can be built again like any other.

import type { CodeOptions } from "../program.js";
import type { Reporter } from "./diagnostics.js";
import { type BuildOptions, parseOptions } from "./options.js";
import { quote, unquote } from "./preprocess/macros.js";
import { type Token, tokenAt } from "./token.js";

export interface UnitText {
  /** The last has kind `end`. */
  readonly tokens: readonly Token[];
  readonly options: BuildOptions;
}

const OPENER = "cleat unit ";

export const unitOpener = ({ lasting }: BuildOptions): string => `#pragma ${OPENER}${quote(lasting)}\n`;

/** What stands before the first pragma is a unit too, with the build's own `options`. */
export function splitUnits(tokens: readonly Token[], options: BuildOptions, reporter: Reporter): UnitText[] {
  const units = [{ tokens: [] as Token[], options }];
  for (const token of tokens) {
    const last = units[units.length - 1];
    if (token.kind !== "pragma" || !token.text.startsWith(OPENER)) last.tokens.push(token);
    else {
      if (last.tokens.length) last.tokens.push(tokenAt(token, "end", ""));
      else units.pop();
      const own = parseOptions(unquote(token.text));
      if (units.length && own.code.addressBits !== units[0].options.code.addressBits) {
        reporter.fatal(token, "the translation units differ in -cleat-address-bits; compile them all alike");
      }
      units.push({ tokens: [], options: own });
    }
  }
  return units;
}

/** A licence holds if the link or every unit gives it, and a demand if any of them makes it. */
export function linkedOptions({ code }: BuildOptions, units: readonly UnitText[]): CodeOptions {
  const all = units.map(({ options }) => options.code);
  const newest = all.reduce((a, b) => (b.languageVersion > a.languageVersion ? b : a));
  return {
    ...newest,
    uniformGroups: all.some((each) => each.uniformGroups),
    doubles: all.every((each) => each.doubles === "pairs") ? "pairs" : code.doubles,
    fastMath: code.fastMath || all.every((each) => each.fastMath),
    unsafeMath: code.unsafeMath || all.every((each) => each.unsafeMath),
    exactDivideSqrt: [code, ...all].some((each) => each.exactDivideSqrt),
    checkBounds: [code, ...all].some((each) => each.checkBounds),
  };
}
