// The script of the worker that turns source into binaries.

import { frontJobs } from "./front-jobs.js";
import { serve } from "./serve.js";

serve(frontJobs);
