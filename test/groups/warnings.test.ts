// A call that asks for more ordering than WebGPU has gets a warning, and no other does.

import { expect, test } from "vitest";
import { compileProgram } from "../../src/compiler/front/compile.js";

const logOf = (statement) =>
  compileProgram(`kernel void k(global atomic_int* a, global int* x) { ${statement}; }`, { options: "-cl-std=CL3.0" })
    .buildLog;

test.each([
  "*x = atomic_load_explicit(a, memory_order_relaxed)",
  "atomic_fetch_add_explicit(a, 2, memory_order_relaxed, memory_scope_device)",
  "atomic_compare_exchange_weak_explicit(a, x, 2, memory_order_relaxed, memory_order_relaxed)",
  "atomic_flag_clear_explicit((global atomic_flag*)a, memory_order_relaxed)",
  "atomic_init(a, 2)",
  "atomic_add(x, 2)",
  "atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group)",
  "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_relaxed, memory_scope_device)",
  "work_group_barrier(CLK_GLOBAL_MEM_FENCE)",
  "sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group)",
])("%s is given all that it asks", (statement) => {
  expect(logOf(statement)).toBe("");
});

test.each([
  ["atomic_store(a, 0)", "say memory_order_relaxed"],
  ["*x = atomic_load_explicit(a, memory_order_acquire)", "does not order other memory"],
  ["atomic_exchange_explicit(a, 0, *x)", "does not order other memory"],
  ["atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device)", "between work-groups"],
  ["atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group)", "use barrier"],
  ["work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)", "between work-groups"],
])("%s is warned of", (statement, advice) => {
  expect(logOf(statement)).toContain(advice);
});

const onGlobal = (steps) =>
  logOf(`volatile global int* s = x + 64 * get_group_id(0); int l = get_local_id(0); ${steps}`);

test.each([
  "if (l < 32) for (int i = 32; i; i >>= 1) s[l] += s[l + i]",
  "s[l] = max(s[l], s[l ^ 2]); s[l] = max(s[l], s[l ^ 1])",
  "s += l; s[0] += s[2]; s[0] += s[1]",
])("warp steps on global memory are warned of: %s", (steps) => {
  expect(onGlobal(steps)).toContain("put barrier(CLK_GLOBAL_MEM_FENCE) between the steps");
});

test.each([
  "for (int i = 32; i; i >>= 1) { if (l < i) s[l] += s[l + i]; barrier(CLK_GLOBAL_MEM_FENCE); }",
  "for (int i = 0; i < 9; i++) s[l] = s[s[l]]",
  "s[l] += s[l + 64]",
  "s[0] = 1; s[2] = s[1]",
])("other uses of volatile are not: %s", (steps) => {
  expect(onGlobal(steps)).toBe("");
});
