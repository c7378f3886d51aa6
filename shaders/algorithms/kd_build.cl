// Builds one part of the k-d tree from `points`, by permuting `order`.
//
// Each node covers an aligned range of positions whose length is a power of two, and is split by sorting that range
// along its widest axis. For nodes above a block, write_keys prepares a radix sort, which serves for a few levels.
// Below that, one work-group finishes each block. Removed points sort last. Searches trust only the boxes, so the
// sorting decides their speed and never their results.

#include "settings.h"
#include "kd_store.h"

#define BLOCK_POINTS (1u << BLOCK_BITS)
#define POINTS_PER_ITEM (BLOCK_POINTS / GROUP_ITEMS)

#define KEY_BITS (32 * KD_REAL_WORDS)
#define SIGN_BIT ((KdBits)1 << (KEY_BITS - 1))
#define LAST_KEY ((KdBits)-1)
#define LARGEST_REAL kd_real(kd_bits(INFINITY) - 1)

// An extent's bounds are, for each axis, the highest key and the complement of the lowest. So it starts as zeros, and
// grows by atomic_max alone. The bounds' high words come first, and then any low words.
#define BOUNDS (2 * KD_DIMENSIONS)
#define EXTENT_WORDS (BOUNDS * KD_REAL_WORDS)

// A number with the coordinate's order.
KdBits key_of(KdReal coordinate) {
  KdBits bits = kd_bits(coordinate);
  return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

KdReal coordinate_of(KdBits key) { return kd_real(key & SIGN_BIT ? key ^ SIGN_BIT : ~key); }
uint high_word(KdBits key) { return key >> (KEY_BITS - 32); }

KdBits key_along(KdPoint point, uint axis) {
  KdReal coordinate = point.at[0];
  for (uint d = 1; d < KD_DIMENSIONS; d++) coordinate = d == axis ? point.at[d] : coordinate;
  return key_of(coordinate);
}

// `member` is an index in `points`, or KD_NONE past the part's end.
KdPoint member_point(__global const KdTree* points, uint member) {
  KdPoint point = kd_load(points + (member == KD_NONE ? 0 : member) * KD_RECORD_QUADS);
  point.id = member == KD_NONE ? KD_NONE : point.id;
  return point;
}

// Every item of the group calls this, with its own points and an extent that has just been zeroed.
void measure_extent(__local uint* extent, const KdPoint* own, uint count) {
  KdBits bounds[BOUNDS] = {0};
  for (uint d = 0; d < KD_DIMENSIONS; d++) {
    for (uint k = 0; k < count; k++) {
      KdBits key = key_of(own[k].at[d]);
      bounds[2 * d] = max(bounds[2 * d], own[k].id == KD_NONE ? 0 : key);
      bounds[2 * d + 1] = max(bounds[2 * d + 1], own[k].id == KD_NONE ? 0 : ~key);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint b = 0; b < BOUNDS; b++) atomic_max(&extent[b], high_word(bounds[b]));
  barrier(CLK_LOCAL_MEM_FENCE);
#ifdef KD_DOUBLE
  for (uint b = 0; b < BOUNDS; b++) {
    atomic_max(&extent[BOUNDS + b], extent[b] == high_word(bounds[b]) ? (uint)bounds[b] : 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

KdBits bound_at(__local const uint* extent, uint bound) {
#ifdef KD_DOUBLE
  return upsample(extent[bound], extent[BOUNDS + bound]);
#else
  return extent[bound];
#endif
}

KdBits highest_key(__local const uint* extent, uint axis) { return bound_at(extent, 2 * axis); }
KdBits lowest_key(__local const uint* extent, uint axis) { return ~bound_at(extent, 2 * axis + 1); }

uint widest_axis(__local const uint* extent) {
  uint axis = 0;
  KdReal widest = 0;
  for (uint d = 0; d < KD_DIMENSIONS; d++) {
    KdReal width = coordinate_of(highest_key(extent, d)) - coordinate_of(lowest_key(extent, d));
    axis = width > widest ? d : axis;
    widest = width > widest ? width : widest;
  }
  return axis;
}

// Sorts one key from each item, by counting those that precede it.
void sort_sample(__local KdBits* keys, KdBits own) {
  uint item = get_local_id(0), rank = 0;
  keys[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint other = 0; other < GROUP_ITEMS; other++) rank += keys[other] < own || (keys[other] == own && other < item);
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[rank] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Sixteen bits in nearly the key's order, so that a sort takes two passes. The high byte is the key's rank in a sorted
// sample, which suits any distribution, and the low byte is its place between its two neighbours there.
uint short_key(__local const KdBits* sample, KdBits key) {
  uint rank = 0;
  for (uint step = GROUP_ITEMS / 2; step > 0; step /= 2) rank += sample[rank + step] <= key ? step : 0;
  KdBits low = sample[rank], high = sample[min(rank + 1, GROUP_ITEMS - 1u)];
  KdBits place = (clamp(key, low, high) - low) << clz((high - low) | 1);
  return rank << 8 | high_word(place) >> 24;
}

// One group for each block, in a level whose nodes have `node_length` positions. All the groups of a node take the
// same sample of it, and so agree on its keys. The golden ratio keeps the sample out of step with the rows of a grid.
__kernel void write_keys(__global const KdTree* points, __global const uint* order, uint count, uint node_length,
                         __global uint* keys) {
  __local uint extent[EXTENT_WORDS];
  __local KdBits sample_keys[GROUP_ITEMS];
  uint item = get_local_id(0), first = get_group_id(0) * BLOCK_POINTS;
  uint node_start = first & -node_length, members = min(node_length, count - node_start);
  if (item < EXTENT_WORDS) extent[item] = 0;
  KdPoint sample = member_point(points, order[node_start + mul_hi(item * 0x9e3779b9u, members)]);
  KdPoint own[POINTS_PER_ITEM];
  for (uint k = 0; k < POINTS_PER_ITEM; k++) {
    own[k] = member_point(points, order[min(first + k * GROUP_ITEMS + item, count - 1)]);
  }
  measure_extent(extent, &sample, 1);
  uint axis = widest_axis(extent);
  sort_sample(sample_keys, sample.id == KD_NONE ? LAST_KEY : key_along(sample, axis));
  for (uint k = 0; k < POINTS_PER_ITEM; k++) {
    uint position = first + k * GROUP_ITEMS + item;
    uint key = own[k].id == KD_NONE ? 0xffff : short_key(sample_keys, key_along(own[k], axis));
    if (position < count) keys[position] = key;
  }
}

// A bitonic sort of each run of `length` words.
void sort_runs(__local uint* words, uint length) {
  for (uint merged = 2; merged <= length; merged *= 2) {
    for (uint gap = merged / 2; gap > 0; gap /= 2) {
      uint flip = 2 * gap == merged ? merged - 1 : gap;
      for (uint k = 0; k < POINTS_PER_ITEM / 2; k++) {
        uint pair = k * GROUP_ITEMS + get_local_id(0);
        uint low = pair + (pair & -gap), high = low ^ flip;
        uint a = words[low], b = words[high];
        words[low] = min(a, b);
        words[high] = max(a, b);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
}

// Splits each node of `length` members. A sorted word holds the leading bits of a key's place in its node's range, and
// then the member's position. That keeps equal keys in order, and the padding at the very end.
void split_nodes(__global const KdTree* points, __local uint* members, uint length, __local uint* words,
                 __local uint* extents) {
  uint first = get_local_id(0) * POINTS_PER_ITEM;
  __local uint* node_extent = extents + first / length * EXTENT_WORDS;
  if (first % length == 0) {
    for (uint w = 0; w < EXTENT_WORDS; w++) node_extent[w] = 0;
  }
  KdPoint own[POINTS_PER_ITEM];
  for (uint k = 0; k < POINTS_PER_ITEM; k++) own[k] = member_point(points, members[first + k]);
  measure_extent(node_extent, own, POINTS_PER_ITEM);

  uint axis = widest_axis(node_extent);
  KdBits lowest = lowest_key(node_extent, axis);
  uint spare_bits = clz((highest_key(node_extent, axis) - lowest) | 1);
  for (uint k = 0; k < POINTS_PER_ITEM; k++) {
    uint key = own[k].id == KD_NONE ? UINT_MAX : high_word((key_along(own[k], axis) - lowest) << spare_bits);
    words[first + k] = (key & -BLOCK_POINTS) | (first + k);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sort_runs(words, length);

  uint moved[POINTS_PER_ITEM];
  for (uint k = 0; k < POINTS_PER_ITEM; k++) moved[k] = members[words[first + k] % BLOCK_POINTS];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = 0; k < POINTS_PER_ITEM; k++) members[first + k] = moved[k];
}

typedef struct {
  KdPoint low, high;
} Box;

Box empty_box(void) {
  Box box;
  for (uint d = 0; d < KD_DIMENSIONS; d++) {
    box.low.at[d] = LARGEST_REAL;
    box.high.at[d] = -LARGEST_REAL;
  }
  box.low.id = KD_NONE;
  box.high.id = 0;
  return box;
}

// Adds a child's box, or a point as both corners.
void grow_box(Box* box, KdPoint low, KdPoint high) {
  if (low.id == KD_NONE) return;
  for (uint d = 0; d < KD_DIMENSIONS; d++) {
    box->low.at[d] = min(box->low.at[d], low.at[d]);
    box->high.at[d] = max(box->high.at[d], high.at[d]);
  }
  box->low.id = min(box->low.id, low.id);
  box->high.id++;
}

void store_box(__global KdTree* tree, uint4 part, uint node, Box box) {
  kd_store(tree + kd_box_offset(part, node), box.low);
  kd_store(tree + kd_box_offset(part, node) + KD_RECORD_QUADS, box.high);
}

// Fills in the boxes above a row of `width` nodes that this group has just written, up to their common ancestor.
void join_boxes(__global KdTree* tree, uint4 part, uint first, uint width) {
  while (width > 1) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    first /= 2;
    width /= 2;
    for (uint node = first + get_local_id(0); node < first + width; node += GROUP_ITEMS) {
      Box box = empty_box();
      for (uint side = 0; side < 2; side++) {
        __global const KdTree* child = tree + kd_box_offset(part, 2 * node + side);
        grow_box(&box, kd_load(child), kd_load(child + KD_RECORD_QUADS));
      }
      store_box(tree, part, node, box);
    }
  }
}

// One group for each block. `part` is this part's row of the tree's header, and becomes its last.
__kernel void build_blocks(__global KdTree* tree, uint4 part, uint part_index, __global const KdTree* points,
                           __global const uint* order, __global const uint* entry_of, __global uint2* directory,
                           __global uint* removed) {
  __local uint members[BLOCK_POINTS], words[BLOCK_POINTS];
  __local uint extents[BLOCK_POINTS / (2 * KD_LEAF_POINTS) * EXTENT_WORDS];
  uint item = get_local_id(0), first = get_group_id(0) * BLOCK_POINTS;
  uint leaves = min(part.z, BLOCK_POINTS / KD_LEAF_POINTS);

  for (uint k = 0; k < POINTS_PER_ITEM; k++) {
    uint place = item * POINTS_PER_ITEM + k;
    uint member = order[min(first + place, part.y - 1)];
    members[place] = first + place < part.y ? member : KD_NONE;
  }
  for (uint length = leaves * KD_LEAF_POINTS; length > KD_LEAF_POINTS; length /= 2) {
    split_nodes(points, members, length, words, extents);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint place = item; place < min(part.y - first, BLOCK_POINTS); place += GROUP_ITEMS) {
    uint slot = part.x + first + place;
    KdPoint point = member_point(points, members[place]);
    kd_store(tree + kd_record_offset(slot), point);
    uint entry = entry_of[members[place]];
    if (entry == KD_NONE) continue;
    directory[entry].y = point.id == KD_NONE ? KD_NONE : slot;
    if (point.id == KD_NONE) atomic_inc(removed);
  }
  uint first_leaf = part.z + get_group_id(0) * leaves;
  if (item < leaves) {
    Box box = empty_box();
    for (uint k = 0; k < KD_LEAF_POINTS; k++) {
      KdPoint point = member_point(points, members[item * KD_LEAF_POINTS + k]);
      grow_box(&box, point, point);
    }
    store_box(tree, part, first_leaf + item, box);
  }
  join_boxes(tree, part, first_leaf, leaves);

  if (kd_item() == 0) {
    tree[0].quad = (uint4)(part_index + 1, part.x + part.y, 0, 0);
    tree[1 + part_index].quad = part;
  }
}

// One group fills in the boxes above the blocks.
__kernel void join_blocks(__global KdTree* tree, uint4 part) {
  uint width = part.z / (BLOCK_POINTS / KD_LEAF_POINTS);
  uint blocks = (part.y + BLOCK_POINTS - 1) / BLOCK_POINTS;
  for (uint block = blocks + get_local_id(0); block < width; block += GROUP_ITEMS) {
    store_box(tree, part, width + block, empty_box());
  }
  join_boxes(tree, part, width, width);
}
