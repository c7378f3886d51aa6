// The IR before and after each pass that deals with groups, reduced to its control flow and its dealings with memory.

import { describe, expect, test } from "vitest";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { printIr, traceIr } from "../../src/compiler/inspect.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { compileShader } from "../../src/compiler/shader.js";
import { CORE_TARGET, withChanges } from "../../src/compiler/target.js";
import { sourceOf, WARP_KERNELS } from "./warp-kernels.js";

installAllParts();

const withSizes = (...subGroupSizes) => ({ subgroups: true, subGroupSizes });
const SHOWN =
  /^(if|else|loop|break|return|load|store|read \w+|write \w+|barrier[ a-zA-Z]*|atomic \w+|update \w+ \w+|uniformRead|collective [ a-zA-Z]*[a-z]|intrinsic subgroup\w+)|^\}$/;

function outline(func) {
  const lines = printIr(func).split("\n").slice(1, -1);
  const steps = lines.map((line) => line.replace(/^ *(%\S+ \S+ = )?/, ""));
  const shown = steps.map((step) => (SHOWN.exec(step)?.[0] ?? "") + (step.endsWith("{") ? " {" : ""));
  return shown.filter(Boolean).join(" ").replaceAll("intrinsic ", "");
}

function compilation(source, capabilities, localSize = [64, 1, 1]) {
  const program = compileProgram(source, { options: "-cl-std=CL3.0" });
  const [kernel] = program.kernels;
  const args = kernel.args.map(({ kind }, binding) =>
    kind === "buffer" ? { kind, binding, atStart: true, alignment: 16, granule: 16 } : { kind },
  );
  const target = withChanges(CORE_TARGET, { capabilities, testing: { validate: true } });
  return [program, kernel, { args, workDim: 1, localSize }, target];
}

function around(pass, ...settings) {
  const trace = [...traceIr(...compilation(...settings))];
  const at = trace.findIndex(([name]) => name === pass);
  return { before: outline(trace[at - 1][1]), after: outline(trace[at][1]) };
}

const codeOf = (...settings) => compileShader(...compilation(...settings)).code;
const count = (text, word) => text.split(word).length - 1;

describe("collectives", () => {
  const sum = (size) => `${size ? `__attribute__((intel_reqd_sub_group_size(${size})))` : ""}
    kernel void k(global int* x) { *x = sub_group_reduce_add(x[1]); }`;

  test("a shuffle is the hardware's, or else goes through group memory", () => {
    const source = "kernel void k(global int* x) { *x = sub_group_shuffle(x[1], 3); }";
    expect(around("collectives", source, withSizes(32))).toEqual({
      before: "load collective shuffle subGroup store",
      after: "load subgroupShuffle store",
    });
    expect(around("collectives", source, {}).after).toBe("load store barrier load barrier store");
  });

  test.each([
    ["the hardware's own size", sum(32), withSizes(32), { subgroupAdd: 1, subgroupShuffle: 0, Barrier: 0 }],
    ["a smaller size", sum(8), withSizes(32, 64), { subgroupAdd: 0, subgroupShuffle: 3, Barrier: 0 }],
    ["a larger size", sum(64), withSizes(32, 64), { subgroupAdd: 0, "@subgroup_size": 0, Barrier: 2 }],
    [
      "a size that can be asked for",
      sum(64),
      { ...withSizes(32, 64), choosesSubGroupSize: true },
      { subgroupAdd: 1, "@subgroup_size(64)": 1, Barrier: 0 },
    ],
  ])("a kernel requires %s", (_, source, capabilities, expected) => {
    const code = codeOf(source, capabilities);
    expect(Object.fromEntries(Object.keys(expected).map((word) => [word, count(code, word)]))).toEqual(expected);
  });

  test("a size is not asked for unless it divides the group's width", () => {
    expect(codeOf(sum(64), { ...withSizes(32, 64), choosesSubGroupSize: true }, [32, 2, 1])).not.toContain(
      "subgroup_size",
    );
  });

  test.each([true, false])("the id is WGSL's own where it has one: %s", (subGroupId) => {
    const code = codeOf("kernel void k(global int* x) { *x = get_sub_group_id(); }", { ...withSizes(32), subGroupId });
    expect(code.includes("@builtin(subgroup_id)")).toBe(subGroupId);
  });
});

describe("lockstep", () => {
  const steps = (body) => `kernel void k(global int* x) {
    volatile local int t[128];
    int l = get_local_id(0);
    ${body}
  }`;
  const tail = steps("if (l < 16) { t[l] += t[l + 2]; t[l] += t[l + 1]; }");

  test("barriers go between the accesses by which work-items meet", () => {
    expect(around("lockstep", tail, {})).toEqual({
      before: "if { load load store load load store }",
      after: "if { load load barrier store barrier load load barrier store }",
    });
  });

  test.each([
    ["each work-item keeps to its own element", steps("t[l] = 1; t[l] += t[l + 64]; *x = t[l];"), {}],
    ["the hardware runs them in step", tail, { lockstepWidth: 32 }],
    ["they take a lock", steps("while (atomic_cmpxchg(t, 0, l + 1)); t[1] += l; t[0] = 0;"), {}],
    [
      "each works under a lock within one loop",
      steps("for (int done = 0; !done; ) if (!atomic_cmpxchg(t, 0, 1)) { t[1] += l; t[0] = 0; done = 1; }"),
      {},
    ],
    ["they retry a swap", steps("int old; do old = *t; while (atomic_cmpxchg(t, old, old * l) != old);"), {}],
    ["one of them spins", steps("if (l == 63) { while (!t[0]); t[1] = t[2]; } else t[l] = 1;"), {}],
  ])("none is added where %s", (_, source, capabilities) => {
    expect(around("lockstep", source, capabilities).after).not.toContain("barrier");
  });

  test("a load that is left in step has an address that a driver cannot match with the store's", () => {
    const code = codeOf(steps("t[l / 32] = l; x[l] = t[l / 32];"), { lockstepWidth: 32 });
    expect(code).not.toContain("Barrier");
    expect(code).toContain("params.zero");
  });

  test("an index or a condition with many shared operands is planned without visiting each path to them", () => {
    const rounds = "h = (h ^ h >> 3) * 5; h += h; c = c & (c | h > 9) & (c & h != 7);".repeat(60);
    const source = steps(`uint h = x[l]; bool c = h; ${rounds} if (c) t[l] += t[h];`);
    expect(around("lockstep", source, {}).after).toContain("load load barrier store");
  });

  test("an index that stays within a warp's own elements needs no barrier where warps run in step", () => {
    const source = sourceOf(WARP_KERNELS["a ring of structs, as in molecular dynamics"][0]);
    const added = (capabilities) => count(around("lockstep", source, capabilities, [128, 1, 1]).after, "barrier") - 1;
    expect(added({ lockstepWidth: 32 })).toBe(0);
    expect(added({ lockstepWidth: 16 })).toBe(added({}));
    expect(added({})).toBeGreaterThan(0);
  });

  test("steps that span two of the hardware's warps still get theirs", () => {
    const source = sourceOf(WARP_KERNELS["a broadcast through one address"][0].replaceAll("32", "64"));
    const { before, after } = around("lockstep", source, { lockstepWidth: 32 }, [128, 1, 1]);
    expect(count(after, "barrier")).toBe(count(before, "barrier") + 1);
  });

  test("a fence becomes a barrier only where one is needed", () => {
    const fenced = (read) =>
      steps(`t[l] = l; mem_fence(CLK_LOCAL_MEM_FENCE); *x = t[${read}];`).replace("volatile", "");
    expect(around("lockstep", fenced("l ^ 1"), {})).toEqual({
      before: "store barrier ordersOnly load store",
      after: "store barrier load store",
    });
    expect(around("lockstep", fenced("l"), {}).after).not.toContain("barrier");
  });
});

describe("wide-atomics", () => {
  const kernel = (body) => `kernel void k(global long* a, global long* b, long x) { ${body} }`;

  test("an addition whose old value is unused takes two word atomics and no lock", () => {
    expect(around("wide-atomics", kernel("atom_add(a, x);"), {})).toEqual({
      before: "atomic add",
      after: "atomic add if { atomic add }",
    });
  });

  test("any other reads, checks a lock and writes, in a loop", () => {
    expect(around("wide-atomics", kernel("*b = atom_add(a, x);"), {})).toEqual({
      before: "atomic add store",
      after:
        "loop { update or locks atomic or atomic or update compareExchange locks " +
        "if { if { atomic exchange atomic exchange update add locks } else { } } if { break } loop { if { break } } } store",
    });
  });

  test.each([
    ["atom_add(a, x); atom_sub(a + 1, x); atom_max(b, x);", 1],
    ["atom_add(a, x); atom_max(a + 1, x);", 2],
    ["atom_add(a, x); *b = *(volatile global long*)a;", 2],
    ["atom_add(x ? a : b, x); atom_add(a, x); atom_max(b, x);", 3],
  ])("%s has %i accesses under a lock", (body, locked) => {
    expect(count(around("wide-atomics", kernel(body), {}).after, "compareExchange")).toBe(locked);
  });

  test("a sum in group memory that is read after a barrier needs no lock", () => {
    const body = "local atomic_long sum; atomic_fetch_add(&sum, x); barrier(1); *a = *(volatile local long*)&sum;";
    expect(around("wide-atomics", kernel(body), {}).after).toBe("atomic add if { atomic add } barrier load store");
  });
});

describe("ordering", () => {
  const lastGroup = (read) => `kernel void k(global int* parts, global int* count, global int* out) {
    parts[get_group_id(0)] = 1;
    out[1] = 2;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(count) == 7) out[0] = ${read};
  }`;

  test("a store that others read after a fence gives a result, on which the next address depends", () => {
    expect(around("ordering", lastGroup("parts[0]"), {})).toEqual({
      before: "store store barrier global ordersOnly atomic add if { load store }",
      after: "atomic exchange store atomic add if { load store }",
    });
    const { body } = traceIr(...compilation(lastGroup("parts[0]"), {})).get("ordering");
    const [store, signal] = body.filter(({ op }) => op === "atomic");
    const dependsOnStore = (value) => value === store || value.args.some(dependsOnStore);
    expect(dependsOnStore(signal)).toBe(true);
    expect(codeOf(lastGroup("parts[0]"), {})).toContain("atomicLoad(&parts");
  });

  test("a fence costs nothing where no data can pass", () => {
    expect(around("ordering", lastGroup("3"), {}).after).toBe("store store atomic add if { store }");
  });

  test.each([
    ["release", "barrier global ordersOnly atomic add"],
    ["acquire", "atomic add barrier global ordersOnly"],
    ["relaxed", "atomic add"],
  ])("an atomic with the order %s starts as '%s'", (order, before) => {
    const source = `kernel void k(global atomic_int* a) { atomic_fetch_add_explicit(a, 1, memory_order_${order}); }`;
    expect(around("ordering", source, {})).toEqual({ before, after: "atomic add" });
  });
});

test("barriers: one that global data crosses orders global memory too", () => {
  const source = (read) => `kernel void k(global int* x, global int* y) { *x = 1; barrier(1); y[1] = ${read}; }`;
  expect(around("barriers", source("x[1]"), {})).toEqual({
    before: "write x barrier read x write y",
    after: "write x barrier global read x write y",
  });
  expect(around("barriers", source("2"), {}).after).toBe("write x barrier write y");
});

describe("predicate", () => {
  const kernel = (body) => `kernel void k(global int* x, int n) { int l = get_local_id(0); ${body} }`;

  test("a barrier leaves a branch that only some take", () => {
    expect(around("predicate", kernel("if (l < n) { x[l] = 1; barrier(1); x[l + 64] = 2; }"), {})).toEqual({
      before: "if { write x barrier write x }",
      after: "if { write x } barrier if { write x }",
    });
  });

  test("a loop around one runs until a vote finds nobody in it", () => {
    const { before, after } = around("predicate", kernel("while (x[l]--) barrier(1);"), {});
    expect(before).toBe("loop { read x write x if { break } barrier global }");
    expect(after).toBe(
      "loop { if { write vote } uniformRead if { break } if { read x write x if { } } barrier global }",
    );
  });

  test("uniform control stays as it was written", () => {
    const { before, after } = around("predicate", kernel("if (n) { x[l] = 1; barrier(1); }"), {});
    expect([before, after]).toEqual(["if { write x barrier }", "if { write x barrier }"]);
  });
});
