/*case
{ "about": "A load joins an earlier load, and the store that it depends on joins a later store. They must not cross.",
  "buffers": { "words": { "type": "uint", "length": 128, "init": "bits" },
               "bytes": { "type": "uchar", "length": 256, "init": "bits" } },
  "steps": [ { "kernel": "overtake", "global": [64], "args": ["words", "bytes"] } ],
  "check": { "words": "exact", "bytes": "exact" } }
case*/
kernel void overtake(global uint* words, global uchar* bytes) {
  uint id = get_global_id(0);
  global uint* pair = words + 2 * id;
  pair[0] = id;
  pair[1] ^= 1;
  pair[1] += pair[0];

  global uchar* two = bytes + 4 * id;
  two[0] = id;
  two[1] ^= 1;
  two[1] += two[0];
}
