// Builds one part of the k-d tree from `points`, by permuting `order`.
//
// Each node covers an aligned range of positions whose length is a power of two, and is split by sorting that range
// along its widest axis. For nodes above a block, measure_nodes and write_keys prepare a radix sort. Below that, one
// work-group finishes each block. Removed points sort last. Searches trust only the boxes, so the sorting decides
// their speed and never their results.

#include "settings.h"
#include "kd_store.h"

#define BLOCK_POINTS (1u << BLOCK_BITS)
#define POINTS_PER_ITEM (BLOCK_POINTS / GROUP_ITEMS)

// An extent holds, for each axis, the highest key and the complement of the lowest. So it starts as zeros, and grows
// by atomic_max alone.
#define EXTENT_WORDS (2 * KD_DIMENSIONS)

// A number with the coordinate's order.
uint key_of(float coordinate) { return as_uint(coordinate) ^ (as_uint(as_int(coordinate) >> 31) | 0x80000000u); }
float coordinate_of(uint key) { return as_float(key ^ (as_uint(as_int(~key) >> 31) | 0x80000000u)); }

uint key_along(KdPoint point, uint axis) {
  float coordinate = point.at[0];
  for (uint d = 1; d < KD_DIMENSIONS; d++) coordinate = d == axis ? point.at[d] : coordinate;
  return key_of(coordinate);
}

// `member` is an index in `points`, or KD_NONE past the part's end.
KdPoint member_point(__global const uint4* points, uint member) {
  KdPoint point = kd_load(points + (member == KD_NONE ? 0 : member) * KD_RECORD_QUADS);
  point.id = member == KD_NONE ? KD_NONE : point.id;
  return point;
}

void grow_extent(__local uint* extent, const KdPoint* own) {
  for (uint d = 0; d < KD_DIMENSIONS; d++) {
    uint high = 0, low = UINT_MAX;
    for (uint k = 0; k < POINTS_PER_ITEM; k++) {
      uint key = key_of(own[k].at[d]);
      high = max(high, own[k].id == KD_NONE ? 0 : key);
      low = min(low, own[k].id == KD_NONE ? UINT_MAX : key);
    }
    atomic_max(&extent[2 * d], high);
    atomic_max(&extent[2 * d + 1], ~low);
  }
}

uint widest_axis(const uint* extent) {
  uint axis = 0;
  float widest = 0.0f;
  for (uint d = 0; d < KD_DIMENSIONS; d++) {
    float width = coordinate_of(extent[2 * d]) - coordinate_of(~extent[2 * d + 1]);
    axis = width > widest ? d : axis;
    widest = width > widest ? width : widest;
  }
  return axis;
}

// The nodes of this level have 2^node_bits positions each, and the first is `first_node`.
#define DECLARE_LEVEL \
  __global const uint4* points, __global const uint* order, uint count, uint node_bits, uint first_node

// One group for each block.
__kernel void measure_nodes(DECLARE_LEVEL, __global uint* extents) {
  __local uint extent[EXTENT_WORDS];
  uint item = get_local_id(0), first = get_group_id(0) * BLOCK_POINTS;
  if (item < EXTENT_WORDS) extent[item] = 0;
  KdPoint own[POINTS_PER_ITEM];
  // Past the end the last point counts again, which changes nothing.
  for (uint k = 0; k < POINTS_PER_ITEM; k++) {
    own[k] = member_point(points, order[min(first + k * GROUP_ITEMS + item, count - 1)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  grow_extent(extent, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint node = first_node + (first >> node_bits);
  if (item < EXTENT_WORDS) atomic_max(&extents[node * EXTENT_WORDS + item], extent[item]);
}

__kernel void write_keys(DECLARE_LEVEL, __global const uint* extents, __global uint* keys) {
  uint position = kd_item();
  if (position >= count) return;
  uint node = first_node + (position >> node_bits);
  uint extent[EXTENT_WORDS];
  for (uint w = 0; w < EXTENT_WORDS; w++) extent[w] = extents[node * EXTENT_WORDS + w];
  KdPoint point = member_point(points, order[position]);
  keys[position] = point.id == KD_NONE ? UINT_MAX : key_along(point, widest_axis(extent));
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
void split_nodes(__global const uint4* points, __local uint* members, uint length, __local uint* words,
                 __local uint* extents) {
  uint first = get_local_id(0) * POINTS_PER_ITEM;
  __local uint* node_extent = extents + first / length * EXTENT_WORDS;
  if (first % length == 0) {
    for (uint w = 0; w < EXTENT_WORDS; w++) node_extent[w] = 0;
  }
  KdPoint own[POINTS_PER_ITEM];
  for (uint k = 0; k < POINTS_PER_ITEM; k++) own[k] = member_point(points, members[first + k]);
  barrier(CLK_LOCAL_MEM_FENCE);
  grow_extent(node_extent, own);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint extent[EXTENT_WORDS];
  for (uint w = 0; w < EXTENT_WORDS; w++) extent[w] = node_extent[w];
  uint axis = widest_axis(extent);
  uint lowest = ~node_extent[2 * axis + 1];
  uint spare_bits = clz((node_extent[2 * axis] - lowest) | 1);
  for (uint k = 0; k < POINTS_PER_ITEM; k++) {
    uint key = own[k].id == KD_NONE ? UINT_MAX : (key_along(own[k], axis) - lowest) << spare_bits;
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
    box.low.at[d] = FLT_MAX;
    box.high.at[d] = -FLT_MAX;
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
        __global const uint4* child = tree + kd_box_offset(part, 2 * node + side);
        grow_box(&box, kd_load(child), kd_load(child + KD_RECORD_QUADS));
      }
      store_box(tree, part, node, box);
    }
  }
}

// One group for each block. `part` is this part's row of the tree's header, and becomes its last.
__kernel void build_blocks(__global KdTree* tree, uint4 part, uint part_index, __global const uint4* points,
                           __global const uint* order, __global uint2* directory) {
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
    kd_store(tree + kd_record_offset(slot), member_point(points, members[place]));
    directory[part.x + members[place]].y = slot;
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
    tree[0] = (uint4)(part_index + 1, part.x + part.y, 0, 0);
    tree[1 + part_index] = part;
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
