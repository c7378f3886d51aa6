// Adding points to the k-d tree, removing them, and moving the rest to new memory.
//
// The directory has an entry (id, slot) for each slot, in the order of ids. Each part of the tree holds a range of ids,
// so a part covers the same range of the directory as of the slots. `removed` counts every id that has ever died.

#include "kd_store.h"

// Lists a part's points in the order of ids: `kept` that the tree already has from `start` on, then the new ones.
__kernel void collect_points(__global const KdTree* tree, __global uint2* directory, __global uint* removed,
                             uint start, uint kept, uint count, __global const float* added, uint first_id,
                             __global uint4* points, __global uint* order) {
  uint index = kd_item();
  if (index >= count) return;
  KdPoint point;
  if (index < kept) {
    point = kd_point(tree, directory[start + index].y);
  } else {
    for (uint d = 0; d < KD_DIMENSIONS; d++) point.at[d] = added[(index - kept) * KD_DIMENSIONS + d];
    point.id = first_id + index - kept;
    directory[start + index].x = point.id;
    if (!kd_is_finite(point.at)) {
      point = kd_no_point();
      atomic_inc(removed);
    }
  }
  kd_store(points + index * KD_RECORD_QUADS, point);
  order[index] = index;
}

// `directory` starts with the old entries of the `survivors` live points. The host knows only that they are at most
// `count`, so empty slots make up the rest, under an id that keeps the directory in order.
__kernel void move_survivors(__global const KdTree* old_tree, __global KdTree* tree, __global uint2* directory,
                             __global const uint* survivors, uint count, uint last_id) {
  uint slot = kd_item();
  if (slot >= count) return;
  bool alive = slot < *survivors;
  KdPoint point = kd_no_point();
  if (alive) point = kd_point(old_tree, directory[slot].y);
  kd_store(tree + kd_record_offset(slot), point);
  directory[slot] = (uint2)(alive ? point.id : last_id, slot);
}

// The first entry's slot for an id, or KD_NONE.
uint slot_of(__global const uint2* directory, uint entries, uint id) {
  uint low = 0;
  for (uint high = entries - 1; low < high;) {
    uint middle = low + (high - low) / 2;
    bool above = directory[middle].x < id;
    low = above ? middle + 1 : low;
    high = above ? high : middle;
  }
  return directory[low].x == id ? directory[low].y : KD_NONE;
}

__global uint* id_field(__global KdTree* tree, uint offset) { return (__global uint*)(tree + offset) + KD_DIMENSIONS; }

__kernel void remove_points(__global KdTree* tree, __global const uint2* directory, uint entries,
                            __global uint* removed, __global const uint* ids, uint count) {
  if (kd_item() >= count) return;
  uint slot = slot_of(directory, entries, ids[kd_item()]);
  if (slot == KD_NONE || atomic_xchg(id_field(tree, kd_record_offset(slot)), KD_NONE) == KD_NONE) return;
  atomic_inc(removed);

  uint4 part = tree[1];
  for (uint next = 2; slot - part.x >= part.y && next < KD_HEADER_QUADS; next++) part = tree[next];
  // Whoever empties a node tells its parent, so that searches skip erased regions whole.
  for (uint node = part.z + (slot - part.x) / KD_LEAF_POINTS; node > 0; node /= 2) {
    if (atomic_dec(id_field(tree, kd_box_offset(part, node) + KD_RECORD_QUADS)) != 1) break;
  }
}
