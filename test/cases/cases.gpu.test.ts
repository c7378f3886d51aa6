// Every case, as users run it.

import { openCaseRunner } from "./recorded.js";
import { testEveryCase } from "./suite.js";

testEveryCase(openCaseRunner);
