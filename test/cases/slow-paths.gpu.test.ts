// Every case, with all memory kept as words and every barrier predicated.

import { overrides } from "../../src/runtime/testing.js";
import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

overrides.target = { wordMemory: true, forcePredication: true };
testEveryCase(openCaseRunner);
