// The script of the worker that turns source into binaries.

import { frontJobs } from "./front-jobs.js";
import { nodeThreads } from "./messages.js";
import { serve } from "./serve.js";

serve(frontJobs);

// A first build is slow, because the JavaScript engine compiles the compiler as it goes. In Node there is time to spare.
const SAMPLE =
  "kernel void k(global float* p, int n) { for (int i = 0; i < n; i++) if (i) p[get_global_id(0)] += p[i]; }";
if (nodeThreads()) frontJobs.program({ source: SAMPLE, settings: {} });
