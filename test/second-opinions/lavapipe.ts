// npm run test:lavapipe [-- PATTERN]: runs the cases as hot shaders with a GPU's tuning, on Mesa's software driver. Its
// compiler, unlike SwiftShader's, rewrites code much as a GPU's does.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { create, globals } from "webgpu";
import { GPU_TUNING } from "../../src/compiler/target.js";
import { overrides } from "../../src/runtime/testing.js";
import { selectVulkanDriver } from "../support/software.js";
import { runCases } from "./cases.js";
import { condaPrefix } from "./conda.js";

const drivers = join(condaPrefix("mesa-lavapipe"), "share/vulkan/icd.d");
process.env.VK_ICD_FILENAMES = join(drivers, readdirSync(drivers)[0]);
selectVulkanDriver();
Object.assign(globalThis, globals);

overrides.target = { hot: true, tuning: GPU_TUNING };
overrides.everyLaunchIsLarge = true;
await runCases(process.argv[2] ?? "", create([]));
