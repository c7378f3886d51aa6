// The k-d tree's own searches, one query an item.

#include "kd_tree.h"

#define DECLARE_QUERIES __global const KdTree* tree, __global const KdReal* queries, uint stride, uint count
#define DECLARE_SEARCH DECLARE_QUERIES, uint limit, __global uint* ids, __global KdReal* distances

KdPoint own_query(__global const KdReal* queries, uint stride) {
  KdPoint query;
  for (uint d = 0; d < KD_DIMENSIONS; d++) query.at[d] = queries[kd_item() * stride + d];
  query.id = kd_item();
  return query;
}

void set_entry(__global uint* ids, __global KdReal* distances, uint index, KdRank entry) {
  distances[index] = kd_real(entry.x);
  ids[index] = entry.y;
}

// Keeps `k` neighbours in registers. A list of a few times that length takes several searches, each going on from the
// last one's end, which is quicker than keeping the list in memory.
void list_nearest(DECLARE_SEARCH, uint k, KdHit* hits) {
  if (kd_item() >= count) return;
  KdPoint query = own_query(queries, stride);
  KdRank last = 0;
  for (uint done = 0; done < limit; done += k) {
    kd_nearest_after(tree, query.at, k, hits, done > 0, last);
    last = kd_rank(hits[k - 1]);
    for (uint j = 0; j < k; j++) {
      if (done + j < limit) set_entry(ids, distances, query.id * limit + done + j, kd_rank(hits[j]));
    }
  }
}

#define NEAREST_KERNEL(k)                                                                                       \
  __kernel void nearest_##k(DECLARE_SEARCH) {                                                                   \
    KdHit hits[k];                                                                                              \
    list_nearest(tree, queries, stride, count, limit, ids, distances, k, hits);                                 \
  }

NEAREST_KERNEL(1)
NEAREST_KERNEL(4)
NEAREST_KERNEL(8)
NEAREST_KERNEL(16)

// A long list is a heap in the query's own part of the results, with the furthest point on top.

KdRank entry_at(__global const uint* ids, __global const KdReal* distances, uint index) {
  return (KdRank)(kd_bits(distances[index]), ids[index]);
}

void push_entry(__global uint* ids, __global KdReal* distances, uint size, KdRank entry) {
  uint hole = size;
  while (hole > 0) {
    KdRank parent = entry_at(ids, distances, (hole - 1) / 2);
    if (kd_precedes(entry, parent)) break;
    set_entry(ids, distances, hole, parent);
    hole = (hole - 1) / 2;
  }
  set_entry(ids, distances, hole, entry);
}

void replace_top(__global uint* ids, __global KdReal* distances, uint size, KdRank entry) {
  uint hole = 0;
  while (2 * hole + 1 < size) {
    uint left = 2 * hole + 1, right = min(left + 1, size - 1);
    KdRank left_entry = entry_at(ids, distances, left), right_entry = entry_at(ids, distances, right);
    bool go_right = kd_precedes(left_entry, right_entry);
    KdRank child = go_right ? right_entry : left_entry;
    if (kd_precedes(child, entry)) break;
    set_entry(ids, distances, hole, child);
    hole = go_right ? right : left;
  }
  set_entry(ids, distances, hole, entry);
}

// Stores the nearest `limit` points within `radius`. It counts all of those within it, unless `counts` is null.
__kernel void nearest_within(DECLARE_SEARCH, KdReal radius, __global uint* counts) {
  if (kd_item() >= count) return;
  KdPoint query = own_query(queries, stride);
  ids += query.id * limit;
  distances += query.id * limit;

  uint found = 0;
  KdRank top = 0;
  KdSearch search = kd_within(tree, query.at, radius);
  while (kd_next_leaf(tree, &search)) {
    while (search.slot < search.end) {
      KdHit hit;
      if (!kd_take(tree, &search, &hit)) continue;
      found++;
      if (found <= limit) push_entry(ids, distances, found - 1, kd_rank(hit));
      else if (kd_precedes(kd_rank(hit), top)) replace_top(ids, distances, limit, kd_rank(hit));
      else continue;
      if (found < limit) continue;
      top = entry_at(ids, distances, 0);
      if (!counts) search.bound = top;
    }
  }

  if (counts) counts[query.id] = found;
  for (uint size = min(found, limit); size > 1; size--) {
    KdRank last = entry_at(ids, distances, size - 1);
    set_entry(ids, distances, size - 1, entry_at(ids, distances, 0));
    replace_top(ids, distances, size - 1, last);
  }
  for (uint j = found; j < limit; j++) set_entry(ids, distances, j, (KdRank)(kd_bits(INFINITY), KD_NONE));
}

// Runs twice: to count each query's neighbours into `offsets`, and after a scan to list them as far as there is `room`.
// One shader does both, so that both round a distance alike.
__kernel void all_within(DECLARE_QUERIES, KdReal radius, uint counting, __global uint* offsets, __global uint* ids,
                         uint room) {
  if (kd_item() >= count) return;
  KdPoint query = own_query(queries, stride);
  uint next = counting ? 0 : offsets[query.id];
  KdSearch search = kd_within(tree, query.at, radius);
  while ((counting || next < room) && kd_next_leaf(tree, &search)) {
    while (search.slot < search.end) {
      KdHit hit;
      if (!kd_take(tree, &search, &hit)) continue;
      if (next < room) ids[next] = hit.id;
      next++;
    }
  }
  if (counting) offsets[query.id] = next;
}
