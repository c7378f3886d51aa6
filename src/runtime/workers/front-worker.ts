// The script of the worker that turns source into binaries.

import { frontJobs } from "./front-jobs.js";
import { nodeThreads } from "./messages.js";
import { SAMPLE } from "./sample.js";
import { serve } from "./serve.js";

serve(frontJobs);
// In Node, the first job may be long in coming: see `warm-up.ts`.
if (nodeThreads()) frontJobs.program(SAMPLE);
