// Reduction: each work-group joins one span of the input into a total, and then one joins the totals.

#include "operator.h"
#include "group_scan.h"

// The indices that one item takes from a range which its group shares.
typedef struct {
  uint first, step, end;
} ItemShare;

ItemShare share_of(uint first, uint count) {
#ifdef COMMUTATIVE
  // Neighbouring items read neighbouring memory, which is fastest but changes the order of the terms.
  ItemShare share = {first + item_rank(), GROUP_ITEMS, first + count};
#else
  uint length = (count + GROUP_ITEMS - 1) / GROUP_ITEMS;
  ItemShare share = {first + item_rank() * length, 1, first + min(count, (item_rank() + 1) * length)};
#endif
  return share;
}

// `span` is a multiple of four. A lone group may be given `result`, and then leaves `totals` alone.
__kernel void reduce_spans(uint count, uint span, __global Subtotal* totals,
                           __global RESULT_TYPE* result DECLARE_ARGUMENTS) {
  __local Subtotal scratch[SCAN_SCRATCH];
  uint start = get_group_id(0) * span;
  uint length = min(span, count - start);
#ifdef COMMUTATIVE
  // Any group may take any quad, so they all sweep through memory together.
  ItemShare share = {get_group_id(0) * GROUP_ITEMS + item_rank(), get_num_groups(0) * GROUP_ITEMS, count / 4};
#else
  ItemShare share = share_of(start / 4, length / 4);
#endif

  Subtotal own = neutral_value(), total, running[4];
  uint quad = share.first;
#if TILE_ROWS > 1
  // Several loads at once keep the memory busy.
  for (; quad + (TILE_ROWS - 1) * share.step < share.end; quad += TILE_ROWS * share.step) {
    for (uint row = 0; row < TILE_ROWS; row++) {
      accumulate_quad(quad + row * share.step, running ARGUMENTS);
      own = apply_operator(own, running[3]);
    }
  }
#endif
  for (; quad < share.end; quad += share.step) {
    accumulate_quad(quad, running ARGUMENTS);
    own = apply_operator(own, running[3]);
  }
  scan_group(own, &total, scratch);

  if (item_rank() != 0) return;
  // With each element's place in its quad known, the buffers stay arrays of quads.
  for (uint k = 0; k < 3; k++) {
    uint i = (start + length) / 4 * 4 + k;
    if (k < length % 4) total = apply_operator(total, term_of(i ELEMENTS));
  }
  if (result) *result = result_of(total);
  else totals[get_group_id(0)] = total;
}

__kernel void reduce_totals(__global const Subtotal* totals, uint count, __global RESULT_TYPE* result) {
  __local Subtotal scratch[SCAN_SCRATCH];
  ItemShare share = share_of(0, count);
  Subtotal own = neutral_value(), total;
  for (uint k = share.first; k < share.end; k += share.step) own = apply_operator(own, totals[k]);
  scan_group(own, &total, scratch);
  if (item_rank() == 0) *result = result_of(total);
}
