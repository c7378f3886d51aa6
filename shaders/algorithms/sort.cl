// One pass of a stable radix sort, on one digit. count_digits fills a table with a row of counts for each tile,
// sum_rows adds those up, and move_by_digit sorts each tile in local memory so that it writes runs of neighbours.
//
// The keys may be cut into segments of one length, each sorted by itself. The table has levels, each with the same
// number of rows for every segment. While that is over MOST_ROWS, the next level has the sum of each MOST_ROWS rows.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "preamble"
#include "settings.h"

// Each item of a group looks after one value of the digit.
#define GROUP_ITEMS (1u << DIGIT_BITS)
#define LAST_DIGIT (GROUP_ITEMS - 1)
#define TILE_LENGTH (GROUP_ITEMS * KEYS_PER_ITEM)
// With the last level, that is enough for 2^20 tiles.
#define MOST_SUMMED_LEVELS 3
#define ROWS_AT_ONCE 8
#define SIGN_BIT 0x80000000u

#include "sort_tile.h"

#if KEY_WORDS == 1
typedef uint SortKey;
SortKey key_of_words(uint low, uint high) { return low; }
uint high_word(SortKey key) { return key; }
uint word_at(SortKey key, uint shift) { return key; }
bool is_nan_key(SortKey key) { return (key & ~SIGN_BIT) > 0x7f800000u; }
#else
typedef uint2 SortKey;
SortKey key_of_words(uint low, uint high) { return (uint2)(low, high); }
uint high_word(SortKey key) { return key.y; }
uint word_at(SortKey key, uint shift) { return shift < 32 ? key.x : key.y; }
bool is_nan_key(SortKey key) { return ((key.y & ~SIGN_BIT) | (key.x != 0)) > 0x7ff00000u; }
#endif

// A digit of the unsigned number whose order is the key's. Every NaN is the largest.
uint digit_of(SortKey key, uint shift) {
  uint word = word_at(key, shift);
  uint sign = shift >= 32 * (KEY_WORDS - 1) ? SIGN_BIT : 0;
  if (FLOAT_KEYS) word = is_nan_key(key) ? UINT_MAX : high_word(key) & SIGN_BIT ? ~word : word ^ sign;
  else if (SIGNED_KEYS) word ^= sign;
  return (DESCENDING ? ~word : word) >> (shift % 32) & LAST_DIGIT;
}

typedef struct {
  uint segment, index, start, length;
} SortTile;

SortTile tile_of_group(uint count, uint segment_length, uint segment_tiles) {
  SortTile tile = {get_group_id(0) / segment_tiles, get_group_id(0) % segment_tiles};
  uint segment_start = tile.segment * segment_length;
  uint end = segment_start + min(segment_length, count - segment_start);
  tile.start = min(segment_start + tile.index * TILE_LENGTH, end);
  tile.length = min(end - tile.start, TILE_LENGTH);
  return tile;
}

// Past the tile's end it is the last one, which saves a branch at each load.
uint element_at(SortTile tile, uint place) { return min(tile.start + place, tile.start + tile.length - 1); }

uint rows_above(uint rows) { return (rows + MOST_ROWS - 1) / MOST_ROWS; }

#define DECLARE_PASS uint count, uint segment_length, uint segment_tiles, uint shift, __global const SortKey* keys

__kernel void count_digits(DECLARE_PASS, __global uint* table) {
  // The last is for places past the tile's end, which saves a branch at each key.
  __local uint counts[GROUP_ITEMS + 1];
  SortTile tile = tile_of_group(count, segment_length, segment_tiles);
  counts[item_rank()] = 0;
  uint digits[KEYS_PER_ITEM];
  FOR_EACH_KEY(k) digits[k] = digit_of(keys[element_at(tile, row_place(k))], shift);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_KEY(k) atomic_inc(&counts[row_place(k) < tile.length ? digits[k] : GROUP_ITEMS]);
  barrier(CLK_LOCAL_MEM_FENCE);
  table[row_place(get_group_id(0))] = counts[item_rank()];
}

// One group for each row of the next level. It leaves in each of its own rows the sum of those before it.
__kernel void sum_rows(__global uint* table, uint level_start, uint segment_rows, uint next_level_start) {
  uint segment = get_group_id(0) / rows_above(segment_rows);
  uint skipped = get_group_id(0) % rows_above(segment_rows) * MOST_ROWS;
  uint first = level_start + segment * segment_rows + skipped, rows = segment_rows - skipped;
  uint counts[MOST_ROWS], sum = 0;
  SORT_UNROLL for (uint row = 0; row < MOST_ROWS; row++) counts[row] = table[row_place(first + min(row, rows - 1))];
  SORT_UNROLL for (uint row = 0; row < MOST_ROWS; row++) {
    if (row < rows) table[row_place(first + row)] = sum;
    sum += row < rows ? counts[row] : 0;
  }
  table[row_place(next_level_start + get_group_id(0))] = sum;
}

// How many keys with this item's digit the segment has before the tile, and in all. Loads that turn out not to count
// are made anyway, so that they are all under way at once.
uint2 tally_digit(__global const uint* table, SortTile tile, uint segment_tiles) {
  uint segments = get_num_groups(0) / segment_tiles;
  uint level_start = 0, rows = segment_tiles, own_row = tile.index;
  uint2 tally = 0;
  SORT_UNROLL for (uint level = 0; level < MOST_SUMMED_LEVELS; level++) {
    uint keys = table[row_place(level_start + tile.segment * rows + own_row)];
    bool summed = rows > MOST_ROWS;
    tally.x += summed ? keys : 0;
    level_start += summed ? segments * rows : 0;
    own_row = summed ? own_row / MOST_ROWS : own_row;
    rows = summed ? rows_above(rows) : rows;
  }
#pragma unroll 1
  for (uint first = 0; first < rows; first += ROWS_AT_ONCE) {
    SORT_UNROLL for (uint k = 0; k < ROWS_AT_ONCE; k++) {
      uint row = first + k, keys = table[row_place(level_start + tile.segment * rows + min(row, rows - 1))];
      tally += (uint2)(row < own_row ? keys : 0, row < rows ? keys : 0);
    }
  }
  return tally;
}

// `values` may be null. Values of one word pass through local memory, and others are fetched from their old places.
__kernel void move_by_digit(DECLARE_PASS, __global const uint* table, __global SortKey* moved_keys,
                            __global const VALUE_TYPE* values, __global VALUE_TYPE* moved_values) {
  __local uint words[GROUP_ITEMS * (KEYS_PER_ITEM > CREWS ? KEYS_PER_ITEM : CREWS)], offsets[GROUP_ITEMS], unsorted;
  __local Subtotal scratch[SCAN_SCRATCH];
  TileMemory memory = {words, offsets, &unsorted, scratch};
  SortTile tile = tile_of_group(count, segment_length, segment_tiles);
  if (tile.length == 0) return;

  uint entries[KEYS_PER_ITEM], key_words[KEY_WORDS][KEYS_PER_ITEM];
  FOR_EACH_KEY(k) {
    SortKey key = keys[element_at(tile, crew_place(k))];
    key_words[0][k] = word_at(key, 0);
    key_words[KEY_WORDS - 1][k] = high_word(key);
    entries[k] = digit_of(key, shift) << 16 | crew_place(k);
  }
  uint2 tally = tally_digit(table, tile, segment_tiles);
  sort_tile(memory, entries, tile.segment * segment_length + tally.x, tally.y);

  for (uint w = 0; w < KEY_WORDS; w++) follow_entries(memory, entries, key_words[w]);
  FOR_EACH_KEY(k) {
    uint to = offsets[entry_digit(entries[k])] + row_place(k);
    SortKey key = key_of_words(key_words[0][k], key_words[KEY_WORDS - 1][k]);
    if (entry_place(entries[k]) < tile.length) moved_keys[to] = key;
  }
  if (!values) return;

#ifdef WORD_VALUES
  uint value_words[KEYS_PER_ITEM];
  FOR_EACH_KEY(k) value_words[k] = values[element_at(tile, crew_place(k))];
  follow_entries(memory, entries, value_words);
#endif
  FOR_EACH_KEY(k) {
    uint to = offsets[entry_digit(entries[k])] + row_place(k);
#ifdef WORD_VALUES
    VALUE_TYPE value = value_words[k];
#else
    VALUE_TYPE value = values[element_at(tile, entry_place(entries[k]))];
#endif
    if (entry_place(entries[k]) < tile.length) moved_values[to] = value;
  }
}
