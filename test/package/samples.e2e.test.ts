// Runs every code sample in the README and the docs, against the installed package.

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createServer, transformWithOxc, type ViteDevServer } from "vite";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { scripts } from "../../package.json";
import { useChromium } from "../support/page.js";
import { isScript, PAGES, promisedLines, type Sample, samplesOf } from "./samples.js";
import { attempt, run, typeErrors, writeFiles } from "./shell.js";

const root = join(inject("installed").app, "samples");
const samples = PAGES.flatMap(samplesOf);
const titled = (chosen: Sample[]) => chosen.map((sample) => [sample.place, sample] as const);
const ofLanguage = (name: string) => titled(samples.filter(({ language }) => language === name));
const folderOf = ({ path }: Sample) => dirname(join(root, path));
const openPage = useChromium();
let server: ViteDevServer;

beforeAll(async () => {
  writeFiles(root, {
    ...Object.fromEntries(samples.map(({ path, code }) => [path, code])),
    "index.html": '<!doctype html><link rel="icon" href="data:,"><canvas></canvas>',
    "vite.config.js": 'import cleat from "cleat/vite"; export default { plugins: [cleat()] };',
  });
  server = await createServer({
    root,
    logLevel: "warn",
    server: { host: "127.0.0.1", port: 0, watch: null, fs: { strict: false } },
    optimizeDeps: { noDiscovery: true },
  });
  await server.listen();
});
afterAll(() => server.close());

async function runInNode(sample: Sample) {
  const { code } = await transformWithOxc(sample.code, sample.path);
  const file = `${basename(sample.path)}.mjs`;
  const plainLog = 'console.log = (...values) => process.stdout.write(values.map(String).join(" ") + "\\n");';
  return run(writeFiles(folderOf(sample), { [file]: plainLog + code }), "node", file);
}

async function runInChromium({ path }: Sample) {
  const page = await openPage();
  await page.goto(server.resolvedUrls.local[0]);
  return page.evaluate(`(async () => {
    const lines = [];
    console.log = (...values) => lines.push(values.map(String).join(" "));
    await import("/${path}");
    return lines.join("\\n");
  })()`);
}

test("every block names a language that this file knows", () => {
  const known = ["ts", "js", "c", "sh", "text", "wgsl", "html", "json"];
  expect(samples.filter(({ language }) => !known.includes(language)).map(({ place }) => place)).toEqual([]);
});

test.each(ofLanguage("c"))("%s compiles as marked", async (_, sample) => {
  const { status, stderr } = await attempt(folderOf(sample), ["npx", "--no", "cleat", "check", basename(sample.path)]);
  if (sample.marks.includes("error")) expect(stderr).toMatch(/:\d+:\d+: error: /);
  else expect(status, stderr).toBe(0);
});

test.each(ofLanguage("sh"))("%s has working commands", async (_, sample) => {
  for (const [, script] of sample.code.matchAll(/npm run (?:--silent )?([\w:-]+)/g))
    expect(scripts).toHaveProperty([script]);
  for (const [, file] of sample.code.matchAll(/\b((?:scripts|bench|test)\/\S+\.(?:ts|mjs|py))\b/g)) {
    expect(existsSync(file), file).toBe(true);
  }
  for (const [command] of sample.code.matchAll(/^npx cleat .*/gm)) await run(folderOf(sample), "sh", "-c", command);
});

// A worker's file runs when the sample that starts it does.
const programs = samples.filter((sample) => isScript(sample) && !sample.path.includes("worker"));
test.each(titled(programs))("%s runs and logs what it says", async (_, sample) => {
  const inNode = /from "(cleat\/(node|vite|esbuild)|node:.*)"/.test(sample.code);
  const logged = (await (inNode ? runInNode(sample) : runInChromium(sample))).split("\n").map((line) => line.trim());
  let next = 0;
  for (const line of promisedLines(sample)) {
    expect(logged.slice(next)).toContain(line);
    next = logged.indexOf(line, next) + 1;
  }
});

test("the samples have no type errors", async () => {
  expect(await typeErrors(root)).toBe("");
});

test.each(PAGES)("%s links only to files that exist", (page) => {
  const prose = readFileSync(page, "utf8").replace(/```[\s\S]*?```|`.*?`/g, "");
  const targets = [...prose.matchAll(/\]\((?!\w+:|#)([^)#]+)/g)].map((match) => join(dirname(page), match[1]));
  expect(targets.filter((path) => !existsSync(path))).toEqual([]);
});
