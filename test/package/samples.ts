// Finds the code samples in the README and the docs. docs/testing.md describes how they are marked.

import { readdirSync, readFileSync } from "node:fs";

export interface Sample {
  /** Such as `docs/guide.md:12`. */
  readonly place: string;
  /** Where the sample is written. A page's samples share a folder. */
  readonly path: string;
  readonly language: string;
  readonly marks: readonly string[];
  code: string;
}

export const PAGES: readonly string[] = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith(".md"),
);

export const isScript = ({ language }: Sample): boolean => language === "ts" || language === "js";

export function samplesOf(page: string): Sample[] {
  const text = readFileSync(page, "utf8");
  const samples: Sample[] = [];
  for (const { 2: info, 3: code, index } of text.matchAll(/^( *)```(.*)\n([\s\S]*?)^\1```$/gm)) {
    const [language, ...marks] = info.split(" ");
    const line = text.slice(0, index).split("\n").length;
    const file = marks.find((mark) => mark.startsWith("file="))?.slice("file=".length);
    const continued = marks.includes("continued") && samples.findLast(isScript);
    if (continued) continued.code += code;
    else {
      const path = `${page.replace(/\.md$/, "")}/${file ?? `line-${line}.${language}`}`;
      samples.push({ place: `${page}:${line}`, path, language, marks, code });
    }
  }
  return samples;
}

/** The trailing comments of the lines that log. */
export const promisedLines = ({ code }: Sample): string[] =>
  [...code.matchAll(/console\.log\(.*; +\/\/ (.*)$/gm)].map((match) => match[1].trim());
