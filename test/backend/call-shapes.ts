// Kernels that call one long helper many times, with each kind of parameter. Every helper stirs eight words.

const STEPS = (lines) => Array.from({ length: lines }, (_, line) => [line % 8, (line + 3) % 8, 2 * line + 3]);

const helperBody = (lines, word) =>
  STEPS(lines)
    .map(([to, from, factor]) => `${word(to)} = (${word(to)} ^ ${word(from)} >> 7) * ${factor}u + salt;`)
    .join("\n");

/** What `calls` calls leave in eight words. */
export function stirred(start, lines, calls) {
  const words = Uint32Array.from(start);
  for (let salt = 0; salt < calls; salt++) {
    for (const [to, from, factor] of STEPS(lines))
      words[to] = Math.imul(words[to] ^ (words[from] >>> 7), factor) + salt;
  }
  return [...words];
}

const indexed = (k) => `s[${k}]`;
const member = (k) => `s.w${k}`;
const STATE = "typedef struct { uint w0, w1, w2, w3, w4, w5, w6, w7; } State;";
const copy = (to, from) => `for (int k = 0; k < 8; k++) ${to}[k] = ${from}[k];`;

/** `own` points to the work-item's words. `call` is given the call's number. */
export const SHAPES = {
  "a global pointer": {
    helper: "void stir(global uint* s, uint salt) { BODY }",
    word: indexed,
    call: (n) => `stir(own, ${n});`,
  },
  "a local pointer, with barriers": {
    helper: `void stir(local uint* all, uint salt) {
      barrier(CLK_LOCAL_MEM_FENCE);
      local uint* s = all + 8 * ((get_local_id(0) + salt) % get_local_size(0));
      BODY
    }`,
    word: indexed,
    before: `local uint tile[512]; local uint* s = tile + 8 * get_local_id(0); ${copy("s", "own")}`,
    call: (n) => `stir(tile, ${n});`,
    after: `barrier(CLK_LOCAL_MEM_FENCE); ${copy("own", "s")}`,
  },
  "a private array": {
    helper: "void stir(uint* s, uint salt) { BODY }",
    word: indexed,
    before: `uint s[8]; ${copy("s", "own")}`,
    call: (n) => `stir(s, ${n});`,
    after: copy("own", "s"),
  },
  "a new private array at each call, indexed at run time": {
    helper: "void stir(uint* s, uint salt, uint zero) { BODY }",
    word: (k) => `s[${k} + zero]`,
    before: "uint8 v = vload8(0, own);",
    call: (n) => `{ uint s[8]; vstore8(v, 0, s); stir(s, ${n}, get_global_id(0) >> 20); v = vload8(0, s); }`,
    after: "vstore8(v, 0, own);",
  },
  "a struct by value": {
    helper: `${STATE} State stir(State s, uint salt) { BODY return s; }`,
    word: member,
    before: "State s = *(global State*)own;",
    call: (n) => `s = stir(s, ${n});`,
    after: "*(global State*)own = s;",
  },
  "a struct that holds a pointer": {
    helper:
      "typedef struct { global uint* words; uint salt; } Job; void stir(Job* job) { uint salt = job->salt++; BODY }",
    word: (k) => `job->words[${k}]`,
    before: "Job job = { own, 0 };",
    call: () => "stir(&job);",
  },
  "a wide vector": {
    helper: "uint8 stir(uint8 s, uint salt) { BODY return s; }",
    word: (k) => `s.s${k}`,
    before: "uint8 s = vload8(0, own);",
    call: (n) => `s = stir(s, ${n});`,
    after: "vstore8(s, 0, own);",
  },
  "one array by two pointers": {
    helper: "void stir(uint* s, uint* t, uint salt) { BODY }",
    word: (k) => (k % 2 ? `t[${k - 4}]` : `s[${k}]`),
    before: "uint8 v = vload8(0, own);",
    call: (n) => `{ uint s[8]; vstore8(v, 0, s); stir(s, s + 4, ${n}); v = vload8(0, s); }`,
    after: "vstore8(v, 0, own);",
  },
  "a pointer before its buffer, and one returned": {
    helper: "global uint* stir(global uint* s, uint salt) { BODY return s; }",
    word: (k) => `s[${k + 5}]`,
    before: "global uint* p = own - 5;",
    call: (n) => `p = stir(p, ${n});`,
  },
};

export function kernelFor({ helper, word, before = "", call, after = "" }, lines, calls) {
  return `${helper.replace("BODY", helperBody(lines, word))}
    kernel void k(global uint* words) {
      global uint* own = words + 8 * get_global_id(0);
      ${before}
      ${Array.from({ length: calls }, (_, n) => call(n)).join("\n")}
      ${after}
    }`;
}
