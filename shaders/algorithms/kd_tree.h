// Searches a k-d tree from any kernel. Define KD_DIMENSIONS first, and KD_DOUBLE for a tree of doubles; a tree's own
// `headers` do that. docs/algorithms.md lists the names that are public.
//
// The tree is one array of uint4:
//   [0]         the number of parts and the number of slots
//   [1 + part]  the part's first slot, its number of slots, its first leaf, and where its boxes start
//   then        a record for each slot: a point's coordinates and its id
//   then        each part's boxes
// A part is a complete binary tree, numbered from 1 so that node n has the children 2n and 2n + 1. A node's box is two
// records: the low corner with the lowest id, and the high corner with the number of its children (or, in a leaf, of
// its points) that are still occupied.

#pragma once

#if !defined(KD_DIMENSIONS) || KD_DIMENSIONS < 1 || KD_DIMENSIONS > 8
#error kd_tree.h needs the dimensions of the tree, from 1 to 8; add an option such as -DKD_DIMENSIONS=3
#endif

#define KD_NONE 0xffffffffu
#define KD_LEAF_POINTS 16
#define KD_HEADER_QUADS 16

// KdBits holds a KdReal's bits. A KdRank is the bits of a squared distance, then an id. Results are in that order, so
// ties do not depend on the tree's shape.
#ifdef KD_DOUBLE
typedef double KdReal;
typedef ulong KdBits;
typedef ulong2 KdRank;
#define KD_REAL_WORDS 2
#define KD_TAG_OF(dimensions) KdTreeDouble##dimensions
KdBits kd_bits(KdReal real) { return as_ulong(real); }
KdReal kd_real(KdBits bits) { return as_double(bits); }
KdReal kd_read_real(const uint* words) { return as_double((uint2)(words[0], words[1])); }
KdReal kd_add_square(KdReal sum, KdReal step) {
  KdReal square = step * step;
  return sum + square;
}
#else
typedef float KdReal;
typedef uint KdBits;
typedef uint2 KdRank;
#define KD_REAL_WORDS 1
#define KD_TAG_OF(dimensions) KdTreeFloat##dimensions
KdBits kd_bits(KdReal real) { return as_uint(real); }
KdReal kd_real(KdBits bits) { return as_float(bits); }
KdReal kd_read_real(const uint* words) { return as_float(words[0]); }
KdReal kd_add_square(KdReal sum, KdReal step) { return mad(step, step, sum); }
#endif

#define KD_ID_WORD (KD_DIMENSIONS * KD_REAL_WORDS)
#define KD_RECORD_QUADS (KD_ID_WORD / 4 + 1)

// The tag reaches the host as a parameter's type, and a tree's buffer refuses a parameter with another tree's tag.
#define KD_TAG(dimensions) KD_TAG_OF(dimensions)
typedef struct KD_TAG(KD_DIMENSIONS) {
  uint4 quad;
} KdTree;

typedef struct {
  KdReal at[KD_DIMENSIONS];
  uint id;
} KdPoint;

typedef struct {
  KdReal distance_squared;
  uint id;
  uint slot;
} KdHit;

typedef struct {
  KdReal at[KD_DIMENSIONS];
  // Only points that precede this are wanted.
  KdRank bound;
  uint next_part, parts;
  uint4 part;
  // Bit n of the trail is set if the sibling of the node's nth ancestor is still to be visited.
  uint node, trail;
  // The slots of the present leaf that are still to be visited.
  uint slot, end;
} KdSearch;

// The global id. Asking for it by groups pins the local size, so that launches of every size share one pipeline.
uint kd_item(void) { return get_group_id(0) * get_local_size(0) + get_local_id(0); }

KdPoint kd_load(__global const KdTree* record) {
  uint words[4 * KD_RECORD_QUADS];
  for (uint q = 0; q < KD_RECORD_QUADS; q++) {
    uint4 quad = record[q].quad;
    words[4 * q] = quad.x;
    words[4 * q + 1] = quad.y;
    words[4 * q + 2] = quad.z;
    words[4 * q + 3] = quad.w;
  }
  KdPoint point;
  for (uint d = 0; d < KD_DIMENSIONS; d++) point.at[d] = kd_read_real(words + d * KD_REAL_WORDS);
  point.id = words[KD_ID_WORD];
  return point;
}

uint kd_record_offset(uint slot) { return KD_HEADER_QUADS + slot * KD_RECORD_QUADS; }
uint kd_box_offset(uint4 part, uint node) { return part.w + node * 2 * KD_RECORD_QUADS; }

uint kd_slot_count(__global const KdTree* tree) { return tree[0].quad.y; }

// A slot with no point has the id KD_NONE.
KdPoint kd_point(__global const KdTree* tree, uint slot) { return kd_load(tree + kd_record_offset(slot)); }

bool kd_is_finite(const KdReal* at) {
  bool finite = true;
  for (uint d = 0; d < KD_DIMENSIONS; d++) finite = finite && isfinite(at[d]);
  return finite;
}

bool kd_precedes(KdRank a, KdRank b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
KdRank kd_rank(KdHit hit) { return (KdRank)(kd_bits(hit.distance_squared), hit.id); }

// Points and boxes are measured by this one function, so that rounding never puts a box behind a point inside it.
KdReal kd_distance_squared(const KdReal* a, const KdReal* b) {
  KdReal sum = 0;
  for (uint d = 0; d < KD_DIMENSIONS; d++) sum = kd_add_square(sum, a[d] - b[d]);
  return sum;
}

// No point under the node precedes this.
KdRank kd_best_rank(__global const KdTree* tree, const KdSearch* search, uint node) {
  __global const KdTree* box = tree + kd_box_offset(search->part, node);
  KdPoint low = kd_load(box), high = kd_load(box + KD_RECORD_QUADS);
  KdReal closest[KD_DIMENSIONS];
  for (uint d = 0; d < KD_DIMENSIONS; d++) closest[d] = min(max(search->at[d], low.at[d]), high.at[d]);
  KdBits distance = kd_bits(kd_distance_squared(search->at, closest));
  return (KdRank)(high.id == 0 ? (KdBits)-1 : distance, low.id);
}

// Starts a search for the points no further than `radius` from `at`.
KdSearch kd_within(__global const KdTree* tree, const KdReal* at, KdReal radius) {
  KdSearch search = {{0}};
  for (uint d = 0; d < KD_DIMENSIONS; d++) search.at[d] = at[d];
  search.bound = (KdRank)(kd_bits(radius * radius), KD_NONE);
  search.parts = kd_is_finite(at) && radius >= 0 ? tree[0].quad.x : 0;
  return search;
}

// Goes to the next leaf that may hold a wanted point, nearer children first.
bool kd_next_leaf(__global const KdTree* tree, KdSearch* search) {
  bool open = false;
  while (!open && (search->trail != 0 || search->next_part < search->parts)) {
    if (search->trail != 0) {
      uint levels = 31 - clz(search->trail & -search->trail);
      search->node = search->node >> levels ^ 1;
      search->trail = search->trail >> levels ^ 1;
    } else {
      search->part = tree[1 + search->next_part++].quad;
      search->node = 1;
    }
    open = kd_precedes(kd_best_rank(tree, search, search->node), search->bound);
    while (open && search->node < search->part.z) {
      KdRank left = kd_best_rank(tree, search, 2 * search->node);
      KdRank right = kd_best_rank(tree, search, 2 * search->node + 1);
      bool go_right = kd_precedes(right, left);
      open = kd_precedes(go_right ? right : left, search->bound);
      search->trail = 2 * search->trail + kd_precedes(go_right ? left : right, search->bound);
      search->node = 2 * search->node + go_right;
    }
  }
  uint first = (search->node - search->part.z) * KD_LEAF_POINTS;
  search->slot = search->part.x + first;
  search->end = open ? search->part.x + min(first + KD_LEAF_POINTS, search->part.y) : search->slot;
  return open;
}

// Measures the next point of the present leaf, and says whether it is wanted.
bool kd_take(__global const KdTree* tree, KdSearch* search, KdHit* hit) {
  KdPoint point = kd_point(tree, search->slot);
  hit->distance_squared = kd_distance_squared(search->at, point.at);
  hit->id = point.id;
  hit->slot = search->slot++;
  return point.id != KD_NONE && kd_precedes(kd_rank(*hit), search->bound);
}

// Gives the search's points one at a time, in no particular order, and then false.
bool kd_next(__global const KdTree* tree, KdSearch* search, KdHit* hit) {
  while (search->slot < search->end || kd_next_leaf(tree, search)) {
    if (kd_take(tree, search, hit)) return true;
  }
  return false;
}

// When it `resumes`, it leaves out the points up to the rank `last`.
void kd_nearest_after(__global const KdTree* tree, const KdReal* at, uint k, KdHit* hits, bool resumes, KdRank last) {
  const KdHit missing = {INFINITY, KD_NONE, KD_NONE};
  for (uint j = 0; j < k; j++) hits[j] = missing;
  KdSearch search = kd_within(tree, at, INFINITY);
  while (k > 0 && kd_next_leaf(tree, &search)) {
    while (search.slot < search.end) {
      KdHit hit;
      if (!kd_take(tree, &search, &hit) || (resumes && !kd_precedes(last, kd_rank(hit)))) continue;
      for (uint j = 0; j < k; j++) {
        KdHit held = hits[j];
        bool nearer = kd_precedes(kd_rank(hit), kd_rank(held));
        hits[j] = nearer ? hit : held;
        hit = nearer ? held : hit;
      }
      search.bound = kd_rank(hits[k - 1]);
    }
  }
}

// Fills hits[0] to hits[k - 1], nearest first. With a small constant k, they stay in registers.
void kd_nearest(__global const KdTree* tree, const KdReal* at, uint k, KdHit* hits) {
  kd_nearest_after(tree, at, k, hits, false, 0);
}
