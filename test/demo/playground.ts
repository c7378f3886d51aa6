// Drives the playground as a user does.

import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright";
import { expect } from "vitest";
import { eventually } from "./site.js";

export const linkTo = (source: string, setup: object = {}): string =>
  `playground?${new URLSearchParams({ source, settings: JSON.stringify({ setups: [setup] }) })}`;

export const control = (page: Page, label: string): Locator => page.getByLabel(label, { exact: true });
export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
export const editor = (page: Page): Locator => control(page, "OpenCL C source");
export const runLog = (page: Page): Promise<string> => page.locator("[data-log=run]").textContent();
export const report = (page: Page): Promise<string> => page.locator("[data-show=report]").textContent();

/** Fills text boxes and menus, by their labels. */
export async function enter(page: Page, texts: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(texts)) {
    const target = control(page, label);
    await ((await target.evaluate(({ tagName }) => tagName)) === "SELECT"
      ? target.selectOption(text)
      : target.fill(text));
  }
}

/** Waits for a run to end, and gives its error, if any. */
export async function outcome(page: Page): Promise<string> {
  await eventually(async () => (await report(page)) + (await runLog(page))).not.toBe("");
  return runLog(page);
}

export async function tryRun(page: Page, name = "Run"): Promise<string> {
  await button(page, name).click();
  return outcome(page);
}

/** The table's values, with spaces between them. */
export async function cells(page: Page): Promise<string> {
  await page.locator(".table").waitFor();
  return (await page.locator(".table td").allTextContents()).join(" ");
}

/** Runs, and gives the table's values. */
export async function run(page: Page, name = "Run"): Promise<string> {
  expect(await tryRun(page, name)).toBe("");
  return cells(page);
}

export async function inspect(page: Page, buffer: string, moment?: string): Promise<string> {
  await enter(page, { "Buffer to show": buffer, ...(moment && { When: moment }) });
  return cells(page);
}

export async function drop(target: Locator, files: Record<string, string | Uint8Array>): Promise<void> {
  const listed = Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]] as const);
  const dataTransfer = await target.page().evaluateHandle((listed) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of listed) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, listed);
  await target.dispatchEvent("drop", { dataTransfer });
}

export async function downloaded(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}
