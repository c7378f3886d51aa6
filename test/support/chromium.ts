// Finds Chromium and says how to start it with WebGPU.

import { existsSync } from "node:fs";
import { chromium, type LaunchOptions } from "playwright";
import which from "which";
import { FAST_SOFTWARE_BUILDS, useSoftware } from "./software.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const SOFTWARE = [
  "--use-webgpu-adapter=swiftshader",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  `--${FAST_SOFTWARE_BUILDS}`,
];

/** The browser that CLEAT_CHROMIUM names, else one on the PATH, else Playwright's own if that is installed. */
export function findChromium(): string | undefined {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return process.env.CLEAT_CHROMIUM ?? onPath ?? [chromium.executablePath()].find(existsSync);
}

export function launchOptions(): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: [
      "--enable-unsafe-webgpu",
      ...OFFLINE,
      ...(process.platform === "linux" ? ["--enable-features=Vulkan"] : []),
      ...(useSoftware ? SOFTWARE : []),
    ],
  };
}
