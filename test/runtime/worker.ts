// Runs a kernel in a Web Worker, and posts the result.

import { runKernel } from "../support/gpu.js";

runKernel("kernel void square(global int* x) { int i = get_global_id(0); x[i] = i * i; }", [new Int32Array(4)], {
  global: 4,
}).then(
  ([squares]) => postMessage([...squares]),
  (error) => postMessage(String(error)),
);
