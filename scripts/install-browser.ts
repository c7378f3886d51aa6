// Installs Chromium for the tests if there is none: Debian's where apt can, and otherwise Playwright's.

import { spawnSync } from "node:child_process";
import { findChromium } from "../test/support/chromium.js";

const succeeds = (command: string): boolean => spawnSync(command, { shell: true, stdio: "inherit" }).status === 0;

if (!findChromium()) {
  const apt = `${process.getuid?.() === 0 ? "" : "sudo "}env DEBIAN_FRONTEND=noninteractive apt-get`;
  const installed =
    (process.platform === "linux" && succeeds(`${apt} update && ${apt} install -y chromium libvulkan1`)) ||
    succeeds("npx playwright install --no-shell chromium");
  if (!installed || !findChromium()) {
    console.error("Could not install Chromium. Install it, or set CLEAT_CHROMIUM to a Chrome or Chromium executable.");
    process.exit(1);
  }
}
