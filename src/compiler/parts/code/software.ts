// The pass that makes a huge shader quicker for a software adapter to build.

export { shareCallSites } from "../../passes/calls/state-machine.js";
