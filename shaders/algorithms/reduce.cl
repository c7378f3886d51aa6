// Reduction: reduce_spans, then one work-group joins the spans' totals.

#define GRAND_TOTAL_ONLY
#include "spans.h"

__kernel void reduce_totals(__global const Subtotal* totals, uint count, __global RESULT_TYPE* result) {
  __local Subtotal scratch[SCAN_SCRATCH];
  Subtotal total = join_totals(totals, count, scratch);
  if (item_rank() == 0) *result = result_of(total);
}
