// A chain of dependent operations in registers. The build options define REAL, and STEP in terms of x and y.

__kernel void chain(__global const REAL* operands, __global REAL* results, int steps) {
  size_t i = get_global_id(0);
  REAL x = operands[i], y = operands[i ^ 1];
  for (int k = 0; k < steps; k++) x = STEP;
  results[i] = x;
}
