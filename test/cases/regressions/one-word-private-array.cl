/*case
{ "about": "A private object of one word, read at an index known only at run time. NVIDIA's Vulkan driver gave zero.",
  "buffers": { "out": { "type": "int", "length": 8 } },
  "steps": [ { "kernel": "test", "global": [8], "local": [2], "args": ["out", { "bytes": "ad361db4" }] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { char bytes[4]; } Word;

kernel void test(global int* out, Word word) {
  out[get_global_id(0)] = word.bytes[get_group_id(0) & 3];
}
