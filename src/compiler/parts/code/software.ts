// The passes that make a shader quicker for a software adapter to build.

export { shareCallSites } from "../../passes/calls/state-machine.js";
export { easeSoftwareBuild } from "../../passes/tune/software.js";
