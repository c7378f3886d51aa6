// Every case as a hot shader with a real GPU's tuning, and the IR validated around each pass.

import "../backend/hardware.js";
import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

testEveryCase(openCaseRunner);
