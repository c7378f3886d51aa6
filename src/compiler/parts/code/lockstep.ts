// The barriers that warp-synchronous code assumes.

export { keepInLockstep } from "../../passes/groups/lockstep.js";
