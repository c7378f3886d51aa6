// npm run test:firefox [-- PATTERN]: runs the cases in Firefox, whose shader compiler is not Chromium's.

import { text } from "node:stream/consumers";
import { createServer } from "vite";
import { caseNames } from "../cases/recorded.js";
import { openFirefox } from "./browser.js";

const SECONDS_PER_CASE = 90;

const waiting = caseNames.filter((name) => name.match(process.argv[2] ?? ""));
const count = { passed: 0, failed: 0 };
let current: string | undefined;
let onProgress: (outcome: "reported" | "hung") => void = () => {};

function record(name: string, failure: string): void {
  count[failure ? "failed" : "passed"]++;
  if (failure) console.log(`FAIL ${name} :: ${failure}`);
}

const server = await createServer({
  logLevel: "warn",
  server: { host: "127.0.0.1", port: 0, watch: null, hmr: false },
  optimizeDeps: { noDiscovery: true },
  cacheDir: "node_modules/.cache/firefox",
  plugins: [
    {
      name: "cases",
      configureServer({ middlewares }) {
        middlewares.use("/next", async (request, response) => {
          const failure = await text(request);
          if (current) record(current, failure);
          current = waiting.shift();
          response.end(current);
          onProgress("reported");
        });
      },
    },
  ],
});
await server.listen();

// A case that hangs costs one browser, and the rest go on in another.
while (waiting.length > 0) {
  const close = openFirefox(`${server.resolvedUrls?.local[0]}test/firefox/index.html`);
  process.removeAllListeners("SIGINT").once("SIGINT", () => close().then(() => process.exit(130)));
  let outcome: "reported" | "hung";
  do {
    outcome = await new Promise((resolve) => {
      onProgress = resolve;
      setTimeout(resolve, SECONDS_PER_CASE * 1000, "hung").unref();
    });
  } while (outcome === "reported" && current);
  await close();
  if (outcome === "hung") {
    for (const name of current ? [current] : waiting.splice(0)) record(name, `no answer in ${SECONDS_PER_CASE} s`);
  }
  current = undefined;
}

await server.close();
console.log(`${count.passed} passed, ${count.failed} failed`);
process.exitCode = count.passed > 0 && count.failed === 0 ? 0 : 1;
