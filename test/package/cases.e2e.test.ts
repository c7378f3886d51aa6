// Every recorded case on the installed package, whose code is bundled and split as no other test's is.

import { join } from "node:path";
import { createServer } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { useChromium } from "../support/page.js";

const { app } = inject("installed");
const openPage = useChromium();

test("the installed package passes every case", { timeout: 400_000 }, async () => {
  const server = await createServer({
    configFile: false,
    logLevel: "error",
    cacheDir: join(app, "cases-cache"),
    resolve: { alias: [{ find: /.*\/src\/index\.js$/, replacement: join(app, "node_modules/cleat/dist/index.js") }] },
    server: { host: "127.0.0.1", port: 0, watch: null, hmr: false, fs: { allow: [".", app] } },
    optimizeDeps: { noDiscovery: true },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const page = await openPage({}, /favicon/);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${server.resolvedUrls.local[0]}blank`);
  const outcomes: string[] = await page.evaluate(`(async () => {
    const { caseNames, openCaseRunner } = await import("/test/cases/recorded.ts");
    const { run } = await openCaseRunner();
    const outcomes = [];
    for (const name of caseNames) outcomes.push(await run(name).then(() => "", (error) => name + ": " + error));
    return outcomes;
  })()`);
  expect(outcomes.filter(Boolean)).toEqual([]);
  expect(outcomes.length).toBeGreaterThanOrEqual(100);
  expect(requested.filter((url) => url.includes("/src/"))).toEqual([]);
});
