// The passes for what may be larger than WGSL promises to allow: private memory, and the cases of a switch.

export { splitSwitches } from "../../passes/legalise/switches.js";
export { moveToScratch } from "../../passes/memory/scratch.js";
