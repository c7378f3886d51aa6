// One pass of a stable radix sort, on a digit of eight bits. count_digits fills a table with each tile's counts, the
// host scans it, and move_by_digit sorts each tile in local memory so that it writes runs of neighbours.
//
// The keys may be cut into segments of one length, each sorted by itself. The table's order is segment, digit, tile.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "preamble"
#include "settings.h"

// GROUP_ITEMS is also the number of digits.
#define TILE_LENGTH (GROUP_ITEMS * KEYS_PER_ITEM)
#define SIGN_BIT 0x80000000u

// Four counters of 16 bits.
typedef uint2 Subtotal;
Subtotal neutral_value(void) { return 0; }
Subtotal apply_operator(Subtotal a, Subtotal b) { return a + b; }
#define SUB_GROUP_SCAN(value) (uint2)(sub_group_scan_exclusive_add(value.x), sub_group_scan_exclusive_add(value.y))
#include "group_scan.h"

#if KEY_WORDS == 1
typedef uint SortKey;
uint high_word(SortKey key) { return key; }
uint word_at(SortKey key, uint shift) { return key; }
bool is_nan_key(SortKey key) { return (key & ~SIGN_BIT) > 0x7f800000u; }
#else
typedef uint2 SortKey;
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
  return (DESCENDING ? ~word : word) >> (shift % 32) & 255;
}

typedef struct {
  uint start, length;
  // The place in the table of this tile's count of the digit that equals the item's rank.
  uint cell;
} SortTile;

SortTile tile_of_group(uint count, uint segment_length, uint segment_tiles) {
  uint segment = get_group_id(0) / segment_tiles, index = get_group_id(0) % segment_tiles;
  uint segment_start = segment * segment_length;
  uint end = segment_start + min(segment_length, count - segment_start);
  SortTile tile;
  tile.start = min(segment_start + index * TILE_LENGTH, end);
  tile.length = min(end - tile.start, (uint)TILE_LENGTH);
  tile.cell = (segment * GROUP_ITEMS + item_rank()) * segment_tiles + index;
  return tile;
}

// The element that an item loads in a row. Past the tile's end it is the last one, which saves a branch at each load.
uint element_in_row(SortTile tile, uint row) {
  return tile.start + min(row * GROUP_ITEMS + item_rank() + 1, tile.length) - 1;
}

__kernel void count_digits(uint count, uint segment_length, uint segment_tiles, uint shift, __global uint* table,
                           __global const SortKey* keys) {
  __local uint counts[GROUP_ITEMS];
  SortTile tile = tile_of_group(count, segment_length, segment_tiles);
  uint item = item_rank();
  counts[item] = 0;
  uint digits[KEYS_PER_ITEM];
  for (uint row = 0; row < KEYS_PER_ITEM; row++) digits[row] = digit_of(keys[element_in_row(tile, row)], shift);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint row = 0; row < KEYS_PER_ITEM; row++) {
    if (row * GROUP_ITEMS + item < tile.length) atomic_inc(&counts[digits[row]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  table[tile.cell] = counts[item];
}

// A stable sort of the tile's entries by the two bits at `shift`. KEYS_PER_ITEM is odd, so that the items' runs start
// in different memory banks.
void split_in_four(__local uint* entries, uint shift, __local Subtotal* scratch) {
  uint own[KEYS_PER_ITEM];
  uint byte_counts = 0;
  for (uint k = 0; k < KEYS_PER_ITEM; k++) {
    own[k] = entries[item_rank() * KEYS_PER_ITEM + k];
    byte_counts += 1u << 8 * (own[k] >> shift & 3);
  }

  // x counts the values 0 and 2, and y counts 1 and 3.
  Subtotal total;
  Subtotal next = scan_group((uint2)(byte_counts, byte_counts >> 8) & 0x00ff00ffu, &total, scratch);
  uint below_two = (total.x + total.y) << 16;
  next.x += below_two;
  next.y += below_two + total.x;

  for (uint k = 0; k < KEYS_PER_ITEM; k++) {
    bool odd = own[k] >> shift & 1;
    uint field = 8 * (own[k] >> shift & 2);
    entries[(odd ? next.y : next.x) >> field & 0xffff] = own[k];
    next.x += odd ? 0 : 1u << field;
    next.y += odd ? 1u << field : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// `values` may be null.
__kernel void move_by_digit(uint count, uint segment_length, uint segment_tiles, uint shift,
                            __global const uint* table, __global const SortKey* keys, __global SortKey* moved_keys,
                            __global const VALUE_TYPE* values, __global VALUE_TYPE* moved_values) {
  // An entry has a digit in its high half and the key's index in the tile in its low half.
  __local uint entries[TILE_LENGTH];
  __local uint offsets[GROUP_ITEMS];
  __local Subtotal scratch[SCAN_SCRATCH];
  SortTile tile = tile_of_group(count, segment_length, segment_tiles);
  if (tile.length == 0) return;
  uint item = item_rank();
  uint destination = table[tile.cell];

  for (uint row = 0; row < KEYS_PER_ITEM; row++) {
    uint place = row * GROUP_ITEMS + item;
    uint digit = digit_of(keys[element_in_row(tile, row)], shift);
    entries[place] = (place < tile.length ? digit : 255) << 16 | place;
  }
  offsets[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (uint round = 0; round < 4; round++) split_in_four(entries, 16 + 2 * round, scratch);

  // Find where each digit's run starts, and from that what to add to a place in the tile.
  uint sorted[KEYS_PER_ITEM];
  for (uint row = 0; row < KEYS_PER_ITEM; row++) {
    uint place = row * GROUP_ITEMS + item;
    sorted[row] = entries[place];
    if (entries[max(place, 1u) - 1] >> 16 != sorted[row] >> 16) offsets[sorted[row] >> 16] = place;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  offsets[item] = destination - offsets[item];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint row = 0; row < KEYS_PER_ITEM; row++) {
    uint place = row * GROUP_ITEMS + item;
    uint from = tile.start + min(sorted[row] & 0xffff, tile.length - 1), to = offsets[sorted[row] >> 16] + place;
    SortKey key = keys[from];
    if (place < tile.length) moved_keys[to] = key;
    if (!values) continue;
    VALUE_TYPE value = values[from];
    if (place < tile.length) moved_values[to] = value;
  }
}
