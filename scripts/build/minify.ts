// Minifies the published library further than Vite does. Pages load it with a plain script tag too, so it loses its
// white space. Terser folds functions into their only caller, which Vite's minifier does not, and shortens the
// internal property names, which a user's bundler cannot know.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { minify } from "terser";
import { type Plugin, parseSync, Visitor } from "vite";

const ROOT = join(import.meta.dirname, "../..");

/** Where names that others know are spelt: the platform's, the public API's, and those that a binary's version hashes. */
const OUTSIDE_NAMES = [
  ["node_modules/@typescript", /\blib\.(es|dom).*\.d\.ts$/],
  ["node_modules/@webgpu/types", /\.d\.ts$/],
  ["src", /runtime.api.*\.ts$|errors\.ts$|schema\.ts$/],
] as const;

const wordsOf = (text: string): string[] => text.replace(/\/\*\*[\s\S]*?\*\//g, "").match(/\w+/g) ?? [];

function outsideNames(): string[] {
  return OUTSIDE_NAMES.flatMap(([folder, pattern]) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => pattern.test(path))
      .flatMap((path) => wordsOf(readFileSync(join(ROOT, folder, path), "utf8"))),
  );
}

/**
 * The properties that nothing can look up by a string. An object literal may be a table keyed by words of OpenCL C, so
 * its keys count only in camel case, which no such word has, and only if they are read with a dot.
 */
export function internalProperties(code: string): string[] {
  const [dotted, members, keys, strings] = Array.from({ length: 4 }, () => new Set<string>());
  const add = (names: Set<string>, key: object): void => void ("name" in key && names.add(String(key.name)));
  new Visitor({
    MemberExpression: ({ computed, property }) => void (computed || add(dotted, property)),
    MethodDefinition: ({ key }) => add(members, key),
    PropertyDefinition: ({ key }) => add(members, key),
    Property: ({ key }) => add(keys, key),
    Literal: ({ value }) => void strings.add(String(value)),
    TemplateElement: ({ value }) => void strings.add(value.raw),
  }).visit(parseSync("core.js", code).program);
  const isInternal = (name: string): boolean => /^[a-z]+[A-Z]/.test(name) || (members.has(name) && !keys.has(name));
  return [...dotted].filter((name) => isInternal(name) && !strings.has(name));
}

/** Only the chunk named `core` has properties renamed, and only those that no other chunk mentions. */
export function minifyPackage(): Plugin {
  return {
    name: "minify-library",
    outputOptions(output) {
      return this.environment.config.build.minify ? { ...output, minify: true } : output;
    },
    async renderChunk(code, chunk, _, { chunks }) {
      if (chunk.name !== "core" || !this.environment.config.build.minify) return null;
      const elsewhere = Object.values(chunks)
        .filter(({ name }) => name !== "core" && name !== "algorithms")
        .flatMap(({ modules }) => Object.values(modules).flatMap((module) => wordsOf(module.code ?? "")));
      const regex = new RegExp(`^(${internalProperties(code).join("|")})$`);
      const properties = { regex, builtins: true, reserved: [...new Set([...outsideNames(), ...elsewhere])] };
      const result = await minify(code, { module: true, ecma: 2020, mangle: { properties }, sourceMap: true });
      return { code: result.code as string, map: result.map as string };
    },
  };
}
