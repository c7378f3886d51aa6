// A stable sort of one tile's entries, in local memory. An entry has a key's digit in its high half, and the key's
// place in the tile in its low half.
//
// Each crew of CREW_ITEMS items takes a run of the tile, and ranks it with an atomic counter for each digit. The ranks
// are stable if the crew runs in step and its atomics take effect in the order of its items. Many GPUs do that and none
// promises it, so the result is checked, and the tile is sorted again by repeated splits if the check fails. A device
// on which it would always fail gets a single crew, which only counts.

// A software adapter builds loops much sooner than their copies.
#ifdef KEEPS_LOOPS
#define SORT_UNROLL _Pragma("unroll 1")
#else
#define SORT_UNROLL _Pragma("unroll")
#endif

#define FOR_EACH_KEY(k) SORT_UNROLL for (uint k = 0; k < KEYS_PER_ITEM; k++)
#define CREWS (GROUP_ITEMS / CREW_ITEMS)

typedef uint2 Subtotal;
Subtotal neutral_value(void) { return 0; }
Subtotal apply_operator(Subtotal a, Subtotal b) { return a + b; }
#define SUB_GROUP_SCAN(value) (uint2)(sub_group_scan_exclusive_add(value.x), sub_group_scan_exclusive_add(value.y))
#include "group_scan.h"

typedef struct {
  __local uint *words, *offsets, *unsorted;
  __local Subtotal* scratch;
} TileMemory;

uint entry_digit(uint entry) { return entry >> 16; }
uint entry_place(uint entry) { return entry & 0xffff; }

// The places of an item's keys before the sort, and after it.
uint crew_place(uint k) {
  return (item_rank() / CREW_ITEMS * KEYS_PER_ITEM + k) * CREW_ITEMS + item_rank() % CREW_ITEMS;
}

uint row_place(uint k) { return k * GROUP_ITEMS + item_rank(); }

// A stable sort of the tile's entries by the two bits at `shift`. KEYS_PER_ITEM is odd, so that the items' runs start
// in different memory banks.
void split_in_four(__local uint* entries, uint shift, __local Subtotal* scratch) {
  uint own[KEYS_PER_ITEM];
  uint byte_counts = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_KEY(k) {
    own[k] = entries[item_rank() * KEYS_PER_ITEM + k];
    byte_counts += 1u << 8 * (own[k] >> shift & 3);
  }

  // Four counters of 16 bits: x counts the values 0 and 2, and y counts 1 and 3.
  Subtotal total;
  Subtotal next = scan_group((uint2)(byte_counts, byte_counts >> 8) & 0x00ff00ffu, &total, scratch);
  uint below_two = (total.x + total.y) << 16;
  next.x += below_two;
  next.y += below_two + total.x;

  FOR_EACH_KEY(k) {
    bool odd = own[k] >> shift & 1;
    uint field = 8 * (own[k] >> shift & 2);
    entries[(odd ? next.y : next.x) >> field & 0xffff] = own[k];
    next.x += odd ? 0 : 1u << field;
    next.y += odd ? 1u << field : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Moves the entries to their places, and says whether that has sorted them.
bool place_entries(TileMemory memory, uint* own, const uint* places) {
  if (item_rank() == 0) *memory.unsorted = false;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_KEY(k) memory.words[places[k]] = own[k];
  barrier(CLK_LOCAL_MEM_FENCE);
  bool unsorted = false;
  FOR_EACH_KEY(k) {
    own[k] = memory.words[row_place(k)];
    unsorted |= memory.words[max(row_place(k), 1u) - 1] > own[k];
  }
  if (unsorted) *memory.unsorted = true;
  barrier(CLK_LOCAL_MEM_FENCE);
  return !*memory.unsorted;
}

// For the digit that equals the item's rank, `destination` is where the tile's keys would go if there were no lower
// digits, and `segment_keys` their number in the segment. `offsets` gets what to add to a sorted place, by its digit.
void sort_tile(TileMemory memory, uint* own, uint destination, uint segment_keys) {
  __local uint* counters = memory.words + item_rank() / CREW_ITEMS * GROUP_ITEMS;
  for (uint crew = 0; crew < CREWS; crew++) memory.words[row_place(crew)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint places[KEYS_PER_ITEM];
  FOR_EACH_KEY(k) places[k] = atomic_inc(&counters[entry_digit(own[k])]);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint before_crew[CREWS], tile_keys = 0;
  for (uint crew = 0; crew < CREWS; crew++) {
    before_crew[crew] = tile_keys;
    tile_keys += memory.words[row_place(crew)];
  }
  Subtotal total, lower = scan_group((uint2)(tile_keys, segment_keys), &total, memory.scratch);
  for (uint crew = 0; crew < CREWS; crew++) memory.words[row_place(crew)] = lower.x + before_crew[crew];
  memory.offsets[item_rank()] = destination + lower.y - lower.x;
  barrier(CLK_LOCAL_MEM_FENCE);

#if CREWS > 1
  FOR_EACH_KEY(k) places[k] += counters[entry_digit(own[k])];
  bool needs_splits = !place_entries(memory, own, places);
#else
  bool needs_splits = true;
#endif
  if (needs_splits) FOR_EACH_KEY(k) memory.words[entry_place(own[k])] = own[k];
#pragma unroll 1
  for (uint round = 0; round < (needs_splits ? DIGIT_BITS / 2 : 0); round++) {
    split_in_four(memory.words, 16 + 2 * round, memory.scratch);
  }
  if (needs_splits) FOR_EACH_KEY(k) own[k] = memory.words[row_place(k)];
}

// Puts one word for each key in the order of the sorted entries.
void follow_entries(TileMemory memory, const uint* entries, uint* own) {
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_KEY(k) memory.words[crew_place(k)] = own[k];
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_KEY(k) own[k] = memory.words[entry_place(entries[k])];
}
