// Scan and compaction. After reduce_spans, each work-group joins the totals before its span and scans on from there,
// so no group waits for another.

#include "spans.h"

#define TILE_LENGTH (4 * TILE_ROWS * GROUP_ITEMS)

// The emit functions take the scan's values before and after each element.
#ifdef COMPACTS

#define DECLARE_OUTPUT __global ELEMENT_TYPE* output, uint room, __global uint* kept
#define OUTPUT output, room, kept

void emit_element(uint i, uint before, uint after, DECLARE_OUTPUT DECLARE_ARGUMENTS) {
  if (after != before && before < room) output[before] = apply_map(i ELEMENTS);
}

#else

#define DECLARE_OUTPUT __global RESULT_TYPE* output
#define OUTPUT output

void emit_element(uint i, Subtotal before, Subtotal after, DECLARE_OUTPUT DECLARE_ARGUMENTS) {
  output[i] = result_of(EXCLUSIVE ? before : after);
}

#endif

void emit_quad(uint quad, const Subtotal* steps, DECLARE_OUTPUT DECLARE_ARGUMENTS) {
#if defined(RESULT_QUAD) && !defined(COMPACTS)
  const Subtotal* lanes = EXCLUSIVE ? steps : steps + 1;
  vstore4((RESULT_QUAD)(result_of(lanes[0]), result_of(lanes[1]), result_of(lanes[2]), result_of(lanes[3])), quad,
          output);
#else
  for (uint k = 0; k < 4; k++) emit_element(4 * quad + k, steps[k], steps[k + 1], OUTPUT ARGUMENTS);
#endif
}

// `count` and `span` are multiples of TILE_LENGTH, so that every access is a whole quad.
__kernel void scan_tiles(uint count, uint span, __global const Subtotal* totals, DECLARE_OUTPUT DECLARE_ARGUMENTS) {
  __local Subtotal scratch[SCAN_SCRATCH];
  __local Subtotal quads[TILE_ROWS * GROUP_ITEMS];
  uint item = item_rank();
  uint start = get_group_id(0) * span;
  uint end = start + min(span, count - start);
  Subtotal carry = join_totals(totals, get_group_id(0), scratch);

  for (uint tile = start; tile < end; tile += TILE_LENGTH) {
    // Items read and write memory in rows, and scan the quads' totals in runs.
    Subtotal running[TILE_ROWS][4];
    for (uint row = 0; row < TILE_ROWS; row++) {
      accumulate_quad(tile / 4 + row * GROUP_ITEMS + item, running[row] ARGUMENTS);
      quads[row * GROUP_ITEMS + item] = running[row][3];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Subtotal run[TILE_ROWS], total;
    run[0] = quads[item * TILE_ROWS];
    for (uint k = 1; k < TILE_ROWS; k++) run[k] = apply_operator(run[k - 1], quads[item * TILE_ROWS + k]);
    Subtotal before = apply_operator(carry, scan_group(run[TILE_ROWS - 1], &total, scratch));
    quads[item * TILE_ROWS] = before;
    for (uint k = 1; k < TILE_ROWS; k++) quads[item * TILE_ROWS + k] = apply_operator(before, run[k - 1]);
    carry = apply_operator(carry, total);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint row = 0; row < TILE_ROWS; row++) {
      Subtotal steps[5];
      steps[0] = quads[row * GROUP_ITEMS + item];
      for (uint k = 0; k < 4; k++) steps[k + 1] = apply_operator(steps[0], running[row][k]);
      emit_quad(tile / 4 + row * GROUP_ITEMS + item, steps, OUTPUT ARGUMENTS);
    }
  }
}

// One group scans what follows the last whole tile. It is a kernel of its own because a single narrow store would
// make all of scan_tiles' stores narrow.
__kernel void scan_rest(uint start, uint count, __global const Subtotal* totals, uint spans,
                        DECLARE_OUTPUT DECLARE_ARGUMENTS) {
  __local Subtotal scratch[SCAN_SCRATCH];
  Subtotal carry = join_totals(totals, spans, scratch);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint length = (count + GROUP_ITEMS - 1) / GROUP_ITEMS;
  uint first = start + item_rank() * length;
  uint end = start + min(count, (item_rank() + 1) * length);
  Subtotal own = neutral_value(), total;
  for (uint i = first; i < end; i++) own = apply_operator(own, term_of(i ELEMENTS));

  Subtotal before = apply_operator(carry, scan_group(own, &total, scratch));
  for (uint i = first; i < end; i++) {
    Subtotal after = apply_operator(before, term_of(i ELEMENTS));
    emit_element(i, before, after, OUTPUT ARGUMENTS);
    before = after;
  }
#ifdef COMPACTS
  if (item_rank() == 0) *kept = carry + total;
#endif
}
