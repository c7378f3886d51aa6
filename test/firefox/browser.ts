// Starts a headless Firefox with WebGPU. Playwright drives only its own build of Firefox, so this goes without.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import { selectVulkanDriver } from "../support/software.js";

const PREFERENCES = {
  "dom.webgpu.enabled": true,
  "gfx.webgpu.ignore-blocklist": true,
  "dom.max_script_run_time": 0,
  // The page is on 127.0.0.1, and the browser has no business anywhere else.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.update.enabled": false,
  "app.normandy.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "toolkit.telemetry.enabled": false,
  "browser.aboutwelcome.enabled": false,
};

/** Returns the function that closes it. */
export function openFirefox(url: string): () => Promise<void> {
  const path = process.env.CLEAT_FIREFOX ?? which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox");
  const profile = mkdtempSync(join(tmpdir(), "cleat-firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  selectVulkanDriver();
  const child = spawn(path, ["--headless", "--no-remote", "--profile", profile, url], {
    stdio: process.env.VERBOSE ? "inherit" : "ignore",
    detached: true,
  });
  const exited = once(child, "exit");
  return async () => {
    // Its whole process group, since a hung GPU process outlives its parent.
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, "SIGKILL");
    await exited;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
}
