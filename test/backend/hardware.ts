// Importing this turns on the optimisations that only hardware gets, on whatever device there is.

import { GPU_TUNING } from "../../src/compiler/target.js";
import { overrides } from "../../src/runtime/testing.js";

overrides.target = { tuning: GPU_TUNING, hot: true, testing: { validate: true } };
overrides.everyLaunchIsLarge = true;

export const filled = (Type, length, at) => Type.from({ length }, (_, index) => at(index));
