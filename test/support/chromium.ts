// Finds Chromium and says how to start it with WebGPU.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { chromium, type LaunchOptions } from "playwright";
import which from "which";
import { FAST_SOFTWARE_BUILDS, SWIFTSHADER, useSoftware } from "./software.ts";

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

/** Gives Dawn, in a child process, the SwiftShader and the Vulkan loader that come with the browser. */
export function softwareEnvironment(): Record<string, string> {
  const beside = join(dirname(realpathSync(findChromium() ?? ".")), basename(SWIFTSHADER));
  const driver = useSoftware && [beside, SWIFTSHADER].find(existsSync);
  return driver ? { VK_ICD_FILENAMES: driver, LD_LIBRARY_PATH: dirname(driver) } : {};
}
