// Settings of the wrong shape are refused by the offline compiler and the plugins, and never dropped.

import { expect, test } from "vitest";
import { compile } from "../../src/compiler/index.js";
import esbuild from "../../src/tools/esbuild.js";
import { createContext } from "../../src/tools/node.js";
import vite from "../../src/tools/vite.js";

test.each([
  ["-DN=7", "must be an object"],
  [{ options: ["-DN=7"] }, "Pass one string"],
  [{ flags: "-DN=7" }, "Use 'options'"],
  [{ defines: { N: 7 } }, /define/],
])("%j is refused by compile and by the plugins", (settings, message) => {
  for (const take of [vite, esbuild, (given) => compile("", given)]) expect(() => take(settings)).toThrow(message);
});

test.each([
  [{ define: ["N=7"] }, "{ N: 7 }"],
  [{ define: { N: undefined } }, "define.N is undefined"],
  [{ includePaths: "include" }, "Pass a list"],
  [{ includePath: ["include"] }, "Use 'includePaths'"],
])("the plugin refuses %j", (options, message) => {
  expect(() => vite(options)).toThrow(message);
});

test("compile refuses a file's bytes in place of its text", () => {
  expect(() => compile(new Uint8Array(4))).toThrow("the source must be a string");
  expect(() => compile("", { headers: { "a.h": new Uint8Array(4) } })).toThrow("the header 'a.h' must be a string");
});

test("cleat/node refuses Dawn's flags as one string", async () => {
  await expect(createContext({ dawnFlags: "backend=vulkan" })).rejects.toThrow("Pass a list");
});
