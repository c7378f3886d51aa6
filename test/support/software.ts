// Finds SwiftShader, the software GPU that comes with Chromium, for hosts that have no real one.

import { existsSync } from "node:fs";
import { tmpdir } from "node:os";

export const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

/** Cuts the time to build a shader with 16 KiB of local memory on SwiftShader from seconds to milliseconds. */
export const FAST_SOFTWARE_BUILDS = "disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension";

/** Set CLEAT_SOFTWARE=1 to leave a real GPU alone. */
export const useSoftware: boolean =
  process.env.CLEAT_SOFTWARE === "1" ||
  (process.platform === "linux" && !existsSync("/dev/dri") && !existsSync("/dev/nvidiactl"));

/** Points this process and its children at SwiftShader if it is needed, and tells whether they will use it. */
export function selectVulkanDriver(): boolean {
  if (useSoftware && existsSync(SWIFTSHADER)) process.env.VK_ICD_FILENAMES ??= SWIFTSHADER;
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  return process.env.VK_ICD_FILENAMES === SWIFTSHADER;
}
