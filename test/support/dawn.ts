// Importing this gives Node a `navigator.gpu` and WebGPU's globals, on Dawn.

import { create, globals } from "webgpu";
import { FAST_SOFTWARE_BUILDS, selectVulkanDriver } from "./software.js";

Object.assign(globalThis, globals);
const gpu = create(selectVulkanDriver() ? [FAST_SOFTWARE_BUILDS] : []);
Object.defineProperty(globalThis, "navigator", { value: { gpu }, configurable: true });
