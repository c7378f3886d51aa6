// Writing the k-d tree's records.

#include "kd_tree.h"

// Stores whole quads only, which keeps every access to the buffer 16 bytes wide.
void kd_store(__global KdTree* record, KdPoint point) {
  uint words[4 * KD_RECORD_QUADS] = {0};
  for (uint w = 0; w < KD_ID_WORD; w++) words[w] = kd_bits(point.at[w / KD_REAL_WORDS]) >> 32 * (w % KD_REAL_WORDS);
  words[KD_ID_WORD] = point.id;
  for (uint q = 0; q < KD_RECORD_QUADS; q++) {
    record[q].quad = (uint4)(words[4 * q], words[4 * q + 1], words[4 * q + 2], words[4 * q + 3]);
  }
}

KdPoint kd_no_point(void) {
  KdPoint point = {{0}, KD_NONE};
  return point;
}
