// Every case, with all memory kept as words, every barrier predicated, and the IR validated after each pass.

import { overrides } from "../../src/runtime/testing.js";
import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

overrides.target = { testing: { wordMemory: true, forcePredication: true, validate: true } };
testEveryCase(openCaseRunner);
