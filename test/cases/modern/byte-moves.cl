/*case
{ "about": "__builtin_memmove in both directions, memset, and memcpy of pointers and across address spaces, with fixed and run-time sizes.",
  "options": "-cl-std=CL2.0",
  "buffers": { "rows": { "type": "uchar", "length": 1024, "init": "bits" }, "out": { "type": "int", "length": 32 } },
  "steps": [ { "kernel": "edit", "global": [8], "local": [8], "args": ["rows", "out"] } ],
  "check": { "rows": "exact", "out": "exact" } }
case*/
typedef struct { global uchar* row; int at; } Cursor;

kernel void edit(global uchar* rows, global int4* out) {
  local int shared[8][6];
  int id = get_global_id(0), words[6];
  global uchar* row = rows + 128 * id;
  __builtin_memmove(row + id, row + 4, 20 + id);
  __builtin_memmove(row + 33, row + 30, 90);
  __builtin_memmove(row + 1, row + 2, 9);
  __builtin_memset(row + 120 + id % 3, 0x100 + id, 5);
  __builtin_memset(row + 13, 0, 3);
  __builtin_memcpy(words, row + 3, sizeof words);
  __builtin_memmove(words + 1, words, 5 * sizeof(int));
  __builtin_memcpy(shared[id], words, sizeof words);
  barrier(CLK_LOCAL_MEM_FENCE);
  Cursor cursor = { row, id }, copy;
  __builtin_memcpy(&copy, &cursor, sizeof copy);
  int4 result = 7;
  __builtin_memcpy(&result, shared[7 - id] + 1, 9 + id % 4);
  result.w = copy.row[copy.at];
  out[id] = result;
}
