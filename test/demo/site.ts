// Opens the demo that build.ts serves, and reads what its pages show.

import type { BrowserContextOptions, Locator, Page } from "playwright";
import { PNG } from "pngjs";
import { expect, inject } from "vitest";
import { useChromium } from "../support/page.js";

export type Rgb = readonly [number, number, number];

/** The light theme's colours. */
export const ACCENT: Rgb = [0xcc, 0x42, 0x0b];
export const TEAL: Rgb = [0x08, 0x78, 0x7d];
export const VIOLET: Rgb = [0x67, 0x41, 0xd9];

export interface VisitOptions extends BrowserContextOptions {
  /** JavaScript to run before the page's own. */
  readonly before?: string;
  /** Console errors that do not fail the test. */
  readonly expected?: RegExp;
}

export const addressOf = (view: string): string => `${inject("demoAddress")}#${view}`;

/** The function that it returns opens a view, such as `kd-tree`. */
export function useDemo(): (view: string, options?: VisitOptions) => Promise<Page> {
  const openPage = useChromium();
  return async (view, { before, expected, ...options } = {}) => {
    const page = await openPage({ viewport: { width: 1280, height: 900 }, ...options }, expected);
    if (before) await page.addInitScript(before);
    await page.goto(addressOf(view));
    return page;
  };
}

/** For `before`. It lists the page's `devices`, and counts its `dispatches` and all its calls on a `GPUQueue`. */
export const WATCH_GPU = `
  Object.assign(window, { devices: [], dispatches: 0, queueCalls: 0 });
  const watch = ({ prototype }, name, note) => {
    const original = prototype[name];
    prototype[name] = function (...args) { const result = original.apply(this, args); note(result); return result; };
  };
  watch(GPUAdapter, "requestDevice", (opening) => opening.then((device) => devices.push(device)));
  watch(GPUComputePassEncoder, "dispatchWorkgroups", () => dispatches++);
  for (const name of ["submit", "onSubmittedWorkDone"]) watch(GPUQueue, name, () => queueCalls++);`;

export const goTo = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

/** Polls with the patience that a software GPU needs. */
export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 60_000, interval: 100 });

export const shown = (within: Page | Locator, name: string): Promise<string> =>
  within.locator(`[data-show=${name}]:visible`).innerText();

export const shownNumber = async (within: Page | Locator, name: string): Promise<number> =>
  Number((await shown(within, name)).replaceAll(",", ""));

/** Waits for a check against the CPU to end, and gives its text. */
export async function verdict(within: Page | Locator): Promise<string> {
  const ended = ".verdict[data-state=match]:visible, .verdict[data-state=mismatch]:visible, .failure";
  return within.locator(ended).first().innerText();
}

export const isNear = (a: Rgb, b: Rgb, reach = 40): boolean => a.every((value, i) => Math.abs(value - b[i]) <= reach);

export interface Pixels {
  /** x and y run from 0 to 1. */
  at(x: number, y: number): Rgb;
  /** The places of the pixels that are near a colour. */
  find(colour: Rgb, reach?: number): { x: number; y: number }[];
}

export async function pixelsOf(element: Locator): Promise<Pixels> {
  const { width, height, data } = PNG.sync.read(await element.screenshot());
  const pixel = (index: number): Rgb => [data[4 * index], data[4 * index + 1], data[4 * index + 2]];
  return {
    at: (x, y) => pixel(Math.floor(y * height) * width + Math.floor(x * width)),
    find: (colour, reach) =>
      Array.from({ length: width * height }, (_, index) => index)
        .filter((index) => isNear(pixel(index), colour, reach))
        .map((index) => ({ x: (index % width) / width, y: Math.floor(index / width) / height })),
  };
}

export async function placeOn(element: Locator, x: number, y: number): Promise<{ position: { x: number; y: number } }> {
  const box = await element.boundingBox();
  return { position: { x: x * (box?.width ?? 0), y: y * (box?.height ?? 0) } };
}
