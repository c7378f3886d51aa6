// The k-d tree's own searches, one query an item.

#include "kd_tree.h"

#define DECLARE_SEARCH                                                                                          \
  __global const KdTree* tree, __global const float* queries, uint count, uint limit, __global uint* ids,       \
      __global float* distances

KdPoint own_query(__global const float* queries) {
  KdPoint query;
  for (uint d = 0; d < KD_DIMENSIONS; d++) query.at[d] = queries[kd_item() * KD_DIMENSIONS + d];
  query.id = kd_item();
  return query;
}

// Keeps `k` neighbours in registers, and stores the first `limit`.
#define NEAREST_KERNEL(k)                                                                                       \
  __kernel void nearest_##k(DECLARE_SEARCH) {                                                                   \
    if (kd_item() >= count) return;                                                                             \
    KdPoint query = own_query(queries);                                                                         \
    KdHit hits[k];                                                                                              \
    kd_nearest(tree, query.at, k, hits);                                                                        \
    for (uint j = 0; j < k; j++) {                                                                              \
      if (j < limit) {                                                                                          \
        ids[query.id * limit + j] = hits[j].id;                                                                 \
        distances[query.id * limit + j] = hits[j].distance_squared;                                             \
      }                                                                                                         \
    }                                                                                                           \
  }

NEAREST_KERNEL(1)
NEAREST_KERNEL(4)
NEAREST_KERNEL(8)
NEAREST_KERNEL(16)

// A longer list is a heap with the furthest point on top. It is kept in local memory where it fits, since the results
// of neighbouring queries lie too far apart for the caches. Otherwise it is kept in the results themselves.
typedef struct {
  bool is_local;
  __local KdRank* column;
  __global uint* ids;
  __global float* distances;
} Heap;

void set_result(Heap heap, uint index, KdRank entry) {
  heap.distances[index] = as_float(entry.x);
  heap.ids[index] = entry.y;
}

KdRank entry_at(Heap heap, uint index) {
  if (heap.is_local) return heap.column[index * get_local_size(0)];
  return (KdRank)(as_uint(heap.distances[index]), heap.ids[index]);
}

void set_entry(Heap heap, uint index, KdRank entry) {
  if (heap.is_local) heap.column[index * get_local_size(0)] = entry;
  else set_result(heap, index, entry);
}

void push_entry(Heap heap, uint size, KdRank entry) {
  uint hole = size;
  while (hole > 0) {
    KdRank parent = entry_at(heap, (hole - 1) / 2);
    if (kd_precedes(entry, parent)) break;
    set_entry(heap, hole, parent);
    hole = (hole - 1) / 2;
  }
  set_entry(heap, hole, entry);
}

void replace_top(Heap heap, uint size, KdRank entry) {
  uint hole = 0;
  while (2 * hole + 1 < size) {
    uint left = 2 * hole + 1, right = min(left + 1, size - 1);
    KdRank left_entry = entry_at(heap, left), right_entry = entry_at(heap, right);
    bool go_right = kd_precedes(left_entry, right_entry);
    KdRank child = go_right ? right_entry : left_entry;
    if (kd_precedes(child, entry)) break;
    set_entry(heap, hole, child);
    hole = go_right ? right : left;
  }
  set_entry(heap, hole, entry);
}

// Stores the nearest `limit` points within `radius`. Given `counts`, it also counts all of those within it.
void search_with_heap(DECLARE_SEARCH, float radius, __global uint* counts, bool is_local, __local KdRank* heaps) {
  if (kd_item() >= count) return;
  KdPoint query = own_query(queries);
  Heap heap = {is_local, heaps + get_local_id(0), ids + query.id * limit, distances + query.id * limit};

  uint found = 0;
  KdRank top = 0;
  KdSearch search = kd_within(tree, query.at, radius);
  while (kd_next_leaf(tree, &search)) {
    while (search.slot < search.end) {
      KdHit hit;
      if (!kd_take(tree, &search, &hit)) continue;
      found++;
      if (found <= limit) push_entry(heap, found - 1, kd_rank(hit));
      else if (kd_precedes(kd_rank(hit), top)) replace_top(heap, limit, kd_rank(hit));
      else continue;
      if (found >= limit) {
        top = entry_at(heap, 0);
        if (!counts) search.bound = top;
      }
    }
  }

  if (counts) counts[query.id] = found;
  for (uint size = min(found, limit); size > 0; size--) {
    KdRank furthest = entry_at(heap, 0);
    replace_top(heap, size - 1, entry_at(heap, size - 1));
    set_result(heap, size - 1, furthest);
  }
  for (uint j = found; j < limit; j++) set_result(heap, j, (KdRank)(as_uint(INFINITY), KD_NONE));
}

__kernel void heap_in_local(DECLARE_SEARCH, float radius, __global uint* counts, __local KdRank* heaps) {
  search_with_heap(tree, queries, count, limit, ids, distances, radius, counts, true, heaps);
}

__kernel void heap_in_results(DECLARE_SEARCH, float radius, __global uint* counts) {
  search_with_heap(tree, queries, count, limit, ids, distances, radius, counts, false, 0);
}
