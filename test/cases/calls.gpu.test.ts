// Every case with no function inlined that can stay one, and the IR validated around each pass.

import { overrides } from "../../src/runtime/testing.js";
import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

overrides.target = { testing: { keepCalls: true, validate: true } };
testEveryCase(openCaseRunner);
