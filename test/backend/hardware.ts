// Importing this turns on the optimisations that only hardware gets, on whatever device there is.

import { validateFunc } from "../../src/compiler/ir/validate.js";
import { overrides } from "../../src/runtime/testing.js";

overrides.target = { software: false, hot: true, validate: validateFunc };
overrides.everyLaunchIsLarge = true;

export const filled = (Type, length, at) => Type.from({ length }, (_, index) => at(index));
