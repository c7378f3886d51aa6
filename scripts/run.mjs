// Bundles a TypeScript program into one JavaScript file for Node, and runs it.
//   node scripts/run.mjs FILE.ts [ARGUMENT...]     bundles and runs
//   node scripts/run.mjs --out OUT.mjs FILE.ts     only bundles, for a host with no npm

import { readFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";

const root = dirname(import.meta.dirname);
const args = process.argv.slice(2);
const out = args[0] === "--out" ? args.splice(0, 2)[1] : undefined;
const entry = resolve(args.shift());
const bundle = resolve(out ?? `${root}/node_modules/.cache/scripts/${relative(root, entry).replace(/\W/g, "-")}.mjs`);
const { devDependencies } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));
const bundled = ["fast-check"];

await build({
  root,
  configFile: `${root}/scripts/build/script.config.ts`,
  logLevel: "error",
  ssr: { noExternal: true, external: Object.keys(devDependencies).filter((name) => !bundled.includes(name)) },
  build: {
    ssr: entry,
    outDir: dirname(bundle),
    emptyOutDir: false,
    copyPublicDir: false,
    rolldownOptions: { treeshake: false, output: { entryFileNames: basename(bundle), codeSplitting: false } },
  },
});

if (!out) {
  process.argv.splice(1, Infinity, bundle, ...args);
  await import(pathToFileURL(bundle).href);
}
