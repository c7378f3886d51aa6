// Picks the options of `clBuildProgram` out of a command line. `parseArgs` would read each as a run of letters.

import { existsSync } from "node:fs";
import { parseOptions } from "../compiler/front/options.js";
import { SOURCE_FILE } from "./modules.js";

/** Any option with one dash, other than the command's own. */
const BUILD_FLAG = /^-[^-DUIokh]/;

function areOptions(text: string): boolean {
  try {
    parseOptions(text);
    return true;
  } catch {
    return false;
  }
}

/** Whether `word` is the value of a vendor's option, as in `-cl-nv-arch sm_35`, and not the next input file. */
const isValueOf = (flag: string, word: string): boolean =>
  areOptions(`${flag} ${word}`) && !areOptions(word) && !existsSync(word) && !SOURCE_FILE.test(word);

export function splitBuildFlags(
  words: readonly string[],
  commands: readonly string[],
): [build: string[], rest: string[]] {
  const [build, rest]: string[][] = [[], []];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? "";
    const isValue = BUILD_FLAG.test(before) && !commands.includes(word) && isValueOf(before, word);
    (isValue || BUILD_FLAG.test(word) ? build : rest).push(word);
  }
  return [build, rest];
}
