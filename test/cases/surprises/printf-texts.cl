/*case
{ "about": "printf %s of text in every address space, with widths and precisions, and with no final zero.",
  "options": "-w",
  "buffers": { "text": { "type": "char", "length": 12, "init": "text:abcdefghijkl" }, "label": { "type": "char", "length": 8, "init": "text:größe" } },
  "steps": [ { "kernel": "say", "global": [2], "local": [1], "args": ["text", "label"] } ],
  "check": {} }
case*/
constant char* constant answers[] = { "no", "yes" };

kernel void say(global const char* text, constant char* label) {
  local char shared[4];
  int id = get_global_id(0);
  char own[] = "item ?";
  own[5] = '0' + id;
  for (int k = 0; k < 4; k++) shared[k] = k < 2 + id ? text[k] : 0;
  printf("%s|%-5s|%.3s|%.12s|%s|%s|%s|%d\n", own, shared, text + id, text, label, answers[id], "fixed", id);
}
