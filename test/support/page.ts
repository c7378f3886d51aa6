// A Chromium for one end-to-end test file, with pages whose errors fail the test.

import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchOptions } from "./chromium.js";

/** The function that it returns opens a page. Errors that match `expected` are let through. */
export function useChromium(): (options?: BrowserContextOptions, expected?: RegExp) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch(launchOptions());
  });
  afterAll(() => browser.close());
  return async (options, expected) => {
    const page = await browser.newPage(options);
    const errors: string[] = [];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => {
      // Chromium reports a refused WebGPU call as a warning.
      if (message.type() === "error" || /\bWhile (calling|validating|encoding)/.test(message.text())) {
        errors.push(`${message.text()} ${message.location().url}`);
      }
    });
    onTestFinished(async () => {
      await page.close();
      expect(errors.filter((error) => !expected?.test(error))).toEqual([]);
    });
    return page;
  };
}
