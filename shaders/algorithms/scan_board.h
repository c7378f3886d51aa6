// The board on which a scan's tiles post their totals. It starts as zeros.
//
// Tiles form blocks of GROUP_ITEMS. The last tile of a block posts the join of everything up to its own end, so a tile
// needs only that one post from the block before, and those of the tiles before it in its own.
//
// WebGPU does not order one group's stores as another sees them, so each word carries its own flag, and half a word of
// the value. Each post starts a cache line, since a store slows the groups that are polling its neighbours.

#define NO_TILE UINT_MAX
#define POST_FLAG 0x10000u
#define POST_WORDS (2 * SUBTOTAL_WORDS)
#define POST_PITCH ((POST_WORDS + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS)

typedef union {
  Subtotal value;
  uint words[SUBTOTAL_WORDS];
} BoardPost;

bool ends_block(uint tile) { return tile % GROUP_ITEMS == GROUP_ITEMS - 1; }

void post_total(volatile __global uint* board, uint tile, Subtotal value) {
  BoardPost post = {.words = {0}};
  post.value = value;
  for (uint w = 0; w < POST_WORDS; w++) {
    board[tile * POST_PITCH + w] = POST_FLAG | (ushort)(post.words[w / 2] >> 16 * (w % 2));
  }
}

// Gives false if the post does not come in time.
bool await_post(volatile __global uint* board, uint tile, uint polls, Subtotal* value) {
  BoardPost post;
  uint flags = 0;
#pragma unroll 1
  for (uint poll = 0; poll < polls && !flags; poll++) {
    flags = POST_FLAG;
    for (uint w = 0; w < POST_WORDS; w += 2) {
      uint low = board[tile * POST_PITCH + w], high = board[tile * POST_PITCH + w + 1];
      post.words[w / 2] = (low & 0xffff) | high << 16;
      flags &= low & high;
    }
  }
  *value = post.value;
  return flags;
}

// Every item gets the join of all that comes before the tile. It is of no use if `first_late` was lowered to a tile.
Subtotal join_earlier_tiles(volatile __global uint* board, uint tile, uint polls, __local uint* first_late,
                            __local Subtotal* scratch) {
  // For the first item of the first block, this wraps around to past every tile.
  uint earlier = tile / GROUP_ITEMS * GROUP_ITEMS + item_rank() - 1;
  Subtotal value = neutral_value(), total;
  if (earlier < tile && !await_post(board, earlier, polls, &value)) {
    atomic_min(first_late, earlier);
    value = neutral_value();
  }
  scan_group(value, &total, scratch);
  return total;
}
