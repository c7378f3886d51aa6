// The IR before and after the passes that move and remove accesses, and what must stop each of them.

import { describe, expect, test } from "vitest";
import { around, kernelOf, repeated } from "./outline.js";

const ALIASED = { bindings: [0, 0] };
const inLoop = (trip) => kernelOf(`for (int j = 0; j < n; j++) { ${trip} }`);

function expectUnchanged(pass, source, settings) {
  const { before, after } = around(pass, source, settings);
  expect(before).toContain("load");
  expect(after).toBe(before);
}

describe("hoist", () => {
  const source = inLoop("out[i * n + j] = in[i];");

  test("moves a load that the loop cannot change", () =>
    expect(around("hoist", source)).toEqual({
      before: "loop { load in, store out }",
      after: "load in, loop { store out }",
    }));

  test("moves a load of a read-only buffer past barriers, and out of two loops", () => {
    const nested = inLoop("for (int m = 0; m < n; m++) out[m] = in[i]; barrier(CLK_GLOBAL_MEM_FENCE);");
    expect(around("hoist", nested).after).toBe("load in, loop { loop { store out }, barrier }");
  });

  test("tells the fields of an array of structs apart", () => {
    const fields = inLoop("global struct { int a, b, c; }* p = (global void*)out; p[j].a = p[i].c;");
    expect(around("hoist", fields).after).toBe("load out, loop { store out }");
  });

  test("moves a division", () =>
    expect(around("hoist", inLoop("out[j] = i / n;"), { shown: /^div|^store/ }).after).toBe(
      "div:u32, loop { store out }",
    ));

  test("stops at an alias", () => expectUnchanged("hoist", source, ALIASED));
  test("stops at volatile", () => expectUnchanged("hoist", inLoop("out[j] = ((volatile global int*)in)[i];")));
  test("stops at a barrier, if the kernel writes the buffer", () =>
    expectUnchanged("hoist", kernelOf("for (int j = 0; j < n; j++) { out[j] = in[0]; barrier(2); } in[i] = 0;")));
});

describe("promote-places", () => {
  const source = inLoop("out[i] += in[j];");

  test("keeps a sum in a register, and stores it only if the loop did", () =>
    expect(around("promote-places", source)).toEqual({
      before: "loop { load in, load out, store out }",
      after: "load out, loop { load in }, if { store out }",
    }));

  test("stores it before a return", () =>
    expect(around("promote-places", inLoop("if (in[j]) return; out[i]++;")).after).toBe(
      "load out, loop { load in, if { if { store out } } }, if { store out }",
    ));

  test("keeps the stores if an alias may read them", () =>
    expect(around("promote-places", source, ALIASED).after).toBe("load out, loop { load in, store out }"));

  test.each(["out[j] = 0;", "atomic_inc(in);", "barrier(CLK_GLOBAL_MEM_FENCE);"])("stops at %s", (obstacle) =>
    expectUnchanged("promote-places", inLoop(`out[i]++; ${obstacle}`)),
  );
});

describe("forward", () => {
  const source = kernelOf("out[i] = n; in[i] = 1; out[i] += 2;");

  test("drops a load of what was stored, and the store that it then makes dead", () =>
    expect(around("forward", source)).toEqual({
      before: "store out, store in, load out, store out",
      after: "store in, store out",
    }));

  test("keeps a store that a return may leave as the last", () =>
    expect(around("forward", kernelOf("out[i] = 1; if (n) return; out[i] = 2;")).after).toBe("store out, store out"));

  test("keeps the load if an alias may have stored", () => expectUnchanged("forward", source, ALIASED));

  test("stops at a barrier", () => expectUnchanged("forward", kernelOf("out[i] = n; barrier(2); out[i] += 2;")));
});

test("combine joins neighbours into vectors", () =>
  expect(around("combine", kernelOf("out[2 * i] = in[2 * i + 1]; out[2 * i + 1] = in[2 * i];"))).toEqual({
    before: "load in, store out, load in, store out",
    after: "load in:i32x2, store out:i32x2",
  }));

test("widen-locals gives each short a word", () => {
  const source = kernelOf("local short t[64]; t[i] = n; barrier(1); out[i] = t[n];");
  expect(around("widen-locals", source, { hot: true })).toEqual({
    before: "store t:i16, barrier, load t:i16, store out",
    after: "store t, barrier, load t, store out",
  });
});

test("private-arrays moves an array with run-time indices to the group's memory", () =>
  expect(around("private-arrays", kernelOf("int a[8]; a[i] = n; out[i] = a[n];"), { hot: true })).toEqual({
    before: "write a, read a, write out",
    after: "write a@group, read a@group, write out",
  }));

test("stage-stores passes a struct through the group's memory", () => {
  const source = kernelOf("for (int j = 0; j < 6; j++) out[6 * i + j] = n + j;");
  const { before, after } = around("stage-stores", source, { coarsenable: true, shown: /^store out|^barrier/ });
  expect(before).toBe("store out, store out, store out, store out, store out, store out");
  expect(after).toBe("barrier, if { store out:u32x2 }, if { store out:u32x2 }, if { store out:u32x2 }");
});

test("coarsen runs four work-items in step", () =>
  expect(around("coarsen", kernelOf("out[i] = in[i];"), { coarsenable: true, globalSize: [1024, 1, 1] })).toEqual({
    before: "load in, store out",
    after: "load in, load in, load in, load in, store out, store out, store out, store out",
  }));

describe("pair-items", () => {
  const settings = { hot: true, coarsenable: true, tuning: { skippedPasses: ["coarsen"] }, shown: /^store out/ };
  const storesIn = (body) => around("pair-items", kernelOf(`global short* p = (global short*)out; ${body}`), settings);
  const APART = "if { store out:i16 }, if { store out:i16 }";
  const WITHIN_WORD = `if { store out:i16x2 } else { ${APART} }`;
  const ACROSS_LANES = "if { store out:i16x2 }, if { store out:i16, if { store out:i16 } }";

  test("stores two shorts as a word, or makes one with the next lane where they straddle two", () =>
    expect(storesIn("if (in[i]) p[i + n] = n;")).toEqual({
      before: "if { store out:i16 }",
      after: `if { ${WITHIN_WORD} } else { ${ACROSS_LANES} }`,
    }));

  test("keeps a value from the next lane if its owner may store there again", () => {
    const joinsIn = (second) => storesIn(`p[i + 1] = n; p[${second}] = i;`).after.split(ACROSS_LANES).length - 1;
    expect([joinsIn("i + 4097"), joinsIn("i + n")]).toEqual([2, 0]);
  });

  test("keeps a value from the next lane if its owner may load it again", () =>
    expect(storesIn("if (in[i]) { p[i + n] = n; in[i] = p[n]; }").after).toBe(
      `if { ${WITHIN_WORD} } else { ${APART} }`,
    ));
});

describe("private-arrays, for an array of 64 words", () => {
  const placed = (use) => {
    const source = kernelOf(`int a[64], top = 0; ${use} out[i] = a[top];`);
    return around("private-arrays", source, { hot: true, shown: / a/, tuning: { skippedPasses: ["partial-unroll"] } })
      .after;
  };

  test("moves the start of a stack", () =>
    expect(placed("while (in[top]) a[top++] = n;")).toBe(
      "loop { if { write a@group } else { write a } }, if { read a@group } else { read a }",
    ));
  test("moves none of a table whose indices are data", () => expect(placed("a[in[i]] = n;")).toBe("write a, read a"));
});

describe("mirror-locals", () => {
  const shown = /^(load|store) t|^barrier/;
  const swept = (words, before = "", within = "") =>
    kernelOf(`local int t[64]; t[get_local_id(0)] = n; ${before} barrier(CLK_LOCAL_MEM_FENCE); int sum = 0; ${within}
      _Pragma("unroll") for (int j = 0; j < ${words}; j++) sum = sum * n + t[j]; out[i] = sum;`);

  test("copies an array of scalars that is then loaded in long runs", () =>
    expect(around("mirror-locals", swept(64), { hot: true, shown }).after).toBe(
      `store t, barrier, loop { if { load t:u32x4, store t_mirror:u32x4 } }, barrier, ${repeated(16, "load t_mirror:i32x4")}`,
    ));
  test.each([
    ["few loads", swept(16)],
    ["a work-item that may not reach the barrier", swept(64, "if (i >= n) return;")],
    ["a store before the loads", swept(64, "", "if (in[i]) t[n] = 0;")],
  ])("stops at %s", (_, source) => expectUnchanged("mirror-locals", source, { hot: true }));
});
