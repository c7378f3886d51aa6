// The demo as `npm start` serves it, with no build.

import { createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { useChromium } from "../support/page.js";
import { verdict } from "./site.js";

const openPage = useChromium();

test("the dev server's demo runs a workload", async () => {
  const server = await createServer({ logLevel: "error", server: { host: "127.0.0.1", port: 0, watch: null } });
  onTestFinished(() => server.close());
  await server.listen();
  const page = await openPage();
  await page.goto(server.resolvedUrls.local[0]);
  expect(await verdict(page.locator("[data-workload=decompose]"))).toMatch(/^Matches the CPU/);
});
