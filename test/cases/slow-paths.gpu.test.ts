// Every case, with all memory kept as words, every barrier predicated, and the IR validated after each pass.

import { validateFunc } from "../../src/compiler/ir/validate.js";
import { overrides } from "../../src/runtime/testing.js";
import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

overrides.target = { wordMemory: true, forcePredication: true, validate: validateFunc };
testEveryCase(openCaseRunner);
