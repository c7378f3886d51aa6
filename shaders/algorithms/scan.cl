// Scan and compaction in one pass over the input. Each work-group scans a tile, posts its total on a board, and joins
// what earlier tiles have posted. If one of those is late, the group scans that tile itself, so that none ever depends
// on another making progress. That is Smith, Levien and Owens's "Decoupled Fallback" (SPAA 2025), but with a fixed
// order of joins, so that timing cannot change a sum's bits.

#include "operator.h"
#include "group_scan.h"
#include "scan_board.h"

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

// Gives the tile's total. Items read memory in rows, and scan the quads' totals in runs, which leaves in `quads` the
// join of what comes before each quad.
Subtotal scan_tile(uint tile, Subtotal running[TILE_ROWS][4], __local Subtotal* quads,
                   __local Subtotal* scratch DECLARE_ARGUMENTS) {
  uint item = item_rank();
#pragma unroll
  for (uint row = 0; row < TILE_ROWS; row++) {
    accumulate_quad((tile * TILE_ROWS + row) * GROUP_ITEMS + item, running[row] ARGUMENTS);
    quads[row * GROUP_ITEMS + item] = running[row][3];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  Subtotal run[TILE_ROWS], total;
  run[0] = quads[item * TILE_ROWS];
#pragma unroll
  for (uint k = 1; k < TILE_ROWS; k++) run[k] = apply_operator(run[k - 1], quads[item * TILE_ROWS + k]);
  Subtotal before = scan_group(run[TILE_ROWS - 1], &total, scratch);
  quads[item * TILE_ROWS] = before;
#pragma unroll
  for (uint k = 1; k < TILE_ROWS; k++) quads[item * TILE_ROWS + k] = apply_operator(before, run[k - 1]);
  return total;
}

// One group for each whole tile. A group that stands in for another runs the very code that the other would, so a
// shader compiler cannot round the two differently. A scan in place first runs with `emits` off, to fill the board,
// since a tile that has been overwritten cannot be scanned again.
__kernel void scan_tiles(volatile __global uint* board, uint emits, DECLARE_OUTPUT DECLARE_ARGUMENTS) {
  __local Subtotal scratch[SCAN_SCRATCH];
  __local Subtotal quads[TILE_ROWS * GROUP_ITEMS];
  __local uint first_late, verdict;
  uint own = get_group_id(0), item = item_rank();
  Subtotal running[TILE_ROWS][4], carry;

  // Each trip posts a late tile or turns to an earlier one, so the loop ends whatever the other groups do.
  uint tile = own, polls = MOST_POLLS;
  bool done;
  do {
    if (item == 0) first_late = NO_TILE;
    Subtotal total = scan_tile(tile, running, quads, scratch ARGUMENTS);
    if (item == 0 && !ends_block(tile)) post_total(board, tile, total);
    if (!emits && !ends_block(own)) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    carry = join_earlier_tiles(board, tile, polls, &first_late, scratch);
    polls = 1;
    // The compiler can tell that the whole group reads one value from a plain variable, but not from an atomic one.
    if (item == 0) verdict = first_late;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint late = verdict;
    if (item == 0 && ends_block(tile) && late == NO_TILE) post_total(board, tile, apply_operator(carry, total));
    done = late == NO_TILE && tile == own;
    tile = min(late, own);
  } while (!done);
  if (!emits) return;

#pragma unroll
  for (uint row = 0; row < TILE_ROWS; row++) {
    Subtotal steps[5];
    steps[0] = apply_operator(carry, quads[row * GROUP_ITEMS + item]);
    for (uint k = 0; k < 4; k++) steps[k + 1] = apply_operator(steps[0], running[row][k]);
    emit_quad((own * TILE_ROWS + row) * GROUP_ITEMS + item, steps, OUTPUT ARGUMENTS);
  }
}

// One group scans what follows the last whole tile, once the board is full. It is a kernel of its own because a single
// narrow store would make all of scan_tiles' stores narrow.
__kernel void scan_rest(volatile __global uint* board, uint tiles, uint count, DECLARE_OUTPUT DECLARE_ARGUMENTS) {
  __local Subtotal scratch[SCAN_SCRATCH];
  __local uint never_late;
  Subtotal carry = join_earlier_tiles(board, tiles, 1, &never_late, scratch);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint start = tiles * TILE_LENGTH;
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
