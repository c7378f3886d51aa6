// Writing the k-d tree's records.

#include "kd_tree.h"

// Stores whole quads only, which keeps every access to the buffer 16 bytes wide.
void kd_store(__global uint4* record, KdPoint point) {
  uint words[4 * KD_RECORD_QUADS] = {0};
  for (uint d = 0; d < KD_DIMENSIONS; d++) words[d] = as_uint(point.at[d]);
  words[KD_DIMENSIONS] = point.id;
  for (uint q = 0; q < KD_RECORD_QUADS; q++) {
    record[q] = (uint4)(words[4 * q], words[4 * q + 1], words[4 * q + 2], words[4 * q + 3]);
  }
}

KdPoint kd_no_point(void) {
  KdPoint point = {{0}, KD_NONE};
  return point;
}
