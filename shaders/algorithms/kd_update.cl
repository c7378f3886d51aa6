// Adding points to the k-d tree, moving and removing them, and copying the rest to new memory.
//
// The directory's entries are in the order of ids. Each holds an id and its slot, or KD_NONE once the point is gone.
// `removed` counts the ids that have been given and are gone.

#include "kd_store.h"

// The first entry for an id, or KD_NONE unless that point is in the tree.
uint find_entry(__global const uint2* directory, uint entries, uint id) {
  uint low = 0;
  for (uint high = entries - 1; low < high;) {
    uint middle = low + (high - low) / 2;
    bool above = directory[middle].x < id;
    low = above ? middle + 1 : low;
    high = above ? high : middle;
  }
  return directory[low].x == id && directory[low].y != KD_NONE ? low : KD_NONE;
}

KdPoint given_point(__global const KdReal* coordinates, uint id) {
  KdPoint point;
  for (uint d = 0; d < KD_DIMENSIONS; d++) point.at[d] = coordinates[d];
  point.id = id;
  return point;
}

// Lists the `count` points of a part and their entries: `kept` that the tree already has, then the new ones, and then
// empty ones. A part that starts the tree takes them by entry, which leaves out the slots that moves have vacated.
// A point that is not finite becomes an empty one with an entry, which build_blocks counts as removed.
__kernel void collect_points(__global const KdTree* tree, __global uint2* directory, uint entries,
                             __global uint* removed, uint start, uint kept, uint count, __global const KdReal* added,
                             uint stride, uint added_count, uint first_id, __global KdTree* points,
                             __global uint* order, __global uint* entry_of) {
  uint index = kd_item();
  if (index >= count) return;
  if (index == 0 && first_id == 0) *removed = 0;
  KdPoint point = kd_no_point();
  uint entry = KD_NONE;
  if (index < kept) {
    uint slot = start == 0 ? directory[index].y : start + index;
    if (slot != KD_NONE) point = kd_point(tree, slot);
    if (point.id != KD_NONE) entry = start == 0 ? index : find_entry(directory, entries, point.id);
  } else if (index - kept < added_count) {
    point = given_point(added + (index - kept) * stride, first_id + index - kept);
    entry = entries + index - kept;
    directory[entry].x = point.id;
  }
  kd_store(points + index * KD_RECORD_QUADS, kd_is_finite(point.at) ? point : kd_no_point());
  order[index] = index;
  entry_of[index] = entry;
}

// `directory` starts with the old entries of the `survivors` live points. The host knows only that they are at most
// `count`, so empty slots make up the rest, under an id that keeps the directory in order. With `old_ids`, each entry
// takes its own index as its id.
__kernel void copy_survivors(__global const KdTree* old_tree, __global KdTree* tree, __global uint2* directory,
                             __global const uint* survivors, uint count, uint last_id, __global uint* old_ids,
                             __global uint* removed) {
  uint slot = kd_item();
  if (slot >= count) return;
  bool alive = slot < *survivors;
  KdPoint point = kd_no_point();
  if (alive) point = kd_point(old_tree, directory[slot].y);
  uint id = alive ? point.id : last_id;
  if (old_ids) {
    old_ids[slot] = point.id;
    id = slot;
    if (alive) point.id = id;
    if (slot == 0) *removed = count - *survivors;
  }
  kd_store(tree + kd_record_offset(slot), point);
  directory[slot] = (uint2)(id, alive ? slot : KD_NONE);
}

__global uint* id_field(__global KdTree* tree, uint offset) { return (__global uint*)(tree + offset) + KD_ID_WORD; }

void vacate_slot(__global KdTree* tree, uint slot) {
  *id_field(tree, kd_record_offset(slot)) = KD_NONE;
  uint4 part = tree[1].quad;
  for (uint next = 2; slot - part.x >= part.y && next < KD_HEADER_QUADS; next++) part = tree[next].quad;
  // Whoever empties a node tells its parent, so that searches skip erased regions whole.
  for (uint node = part.z + (slot - part.x) / KD_LEAF_POINTS; node > 0; node /= 2) {
    if (atomic_dec(id_field(tree, kd_box_offset(part, node) + KD_RECORD_QUADS)) != 1) break;
  }
}

#define DECLARE_IDS __global uint2* directory, uint entries, __global const uint* ids, uint count

__kernel void remove_points(DECLARE_IDS, __global KdTree* tree, __global uint* removed) {
  if (kd_item() >= count) return;
  uint entry = find_entry(directory, entries, ids[kd_item()]);
  if (entry == KD_NONE) return;
  uint slot = atomic_xchg((__global uint*)(directory + entry) + 1, KD_NONE);
  if (slot == KD_NONE) return;
  atomic_inc(removed);
  vacate_slot(tree, slot);
}

// `claims` starts as zeros. Of several moves of one point, the last leaves its number there.
__kernel void claim_points(DECLARE_IDS, __global uint* claims) {
  if (kd_item() >= count) return;
  uint entry = find_entry(directory, entries, ids[kd_item()]);
  if (entry != KD_NONE) atomic_max(claims + entry, kd_item() + 1);
}

// Stores the points in the slots from `first_slot` on, or if that is KD_NONE, in their own. A build must follow.
__kernel void move_points(DECLARE_IDS, __global const uint* claims, __global KdTree* tree,
                          __global const KdReal* places, uint stride, uint first_slot) {
  uint index = kd_item();
  if (index >= count) return;
  uint entry = find_entry(directory, entries, ids[index]);
  bool moves = entry != KD_NONE && claims[entry] == index + 1;
  uint slot = moves ? directory[entry].y : KD_NONE;
  if (first_slot != KD_NONE) {
    if (moves) vacate_slot(tree, slot);
    slot = first_slot + index;
    if (moves) directory[entry].y = slot;
  }
  KdPoint point = given_point(places + index * stride, moves ? ids[index] : KD_NONE);
  if (slot != KD_NONE) kd_store(tree + kd_record_offset(slot), point);
}
