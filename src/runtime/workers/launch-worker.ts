// The script of the worker that turns binaries into shaders. Bundlers cannot split a worker, so it holds all the code.

import { ALL_CODE } from "../../compiler/parts/all-code.js";
import { loadedCode } from "../../compiler/parts/loaded.js";
import { launchJobs } from "./launch-jobs.js";
import { serve } from "./serve.js";

Object.assign(loadedCode, ALL_CODE);
serve(launchJobs);
