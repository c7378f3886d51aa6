// A small program on which the compiler is run early: see `warm-up.ts`.

import type { SourceRequest } from "./front-jobs.js";

export const SAMPLE: SourceRequest = {
  source:
    "kernel void k(global float* p, int n) { for (int i = 0; i < n; i++) if (i) p[get_global_id(0)] += p[i] / n; }",
  settings: {},
};
