// Kernels in which the last of several work-groups to finish reads what the others wrote, after a fence or a release.
// With relaxed atomics alone, a GPU shows it stale values.

import { sharedContext } from "../support/gpu.js";

const GROUP = 64;
const TEAM = 16;

/** The type of the parts, and code that writes `MINE` and sets `last` in the group that completes its team. */
export const HANDOFFS = {
  "a fence and a counter": [
    "uint",
    "if (l == 5) { MINE = round; mem_fence(CLK_GLOBAL_MEM_FENCE); last = atomic_inc(count) % TEAM == TEAM - 1; }",
  ],
  "another work-item's release": [
    "ulong",
    `if (l == 40) MINE = round;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (l == 0) last = atomic_fetch_add((global atomic_uint*)count, 1) % TEAM == TEAM - 1;`,
  ],
  "narrow data": [
    "ushort",
    "if (l == 0) { MINE = round; write_mem_fence(CLK_GLOBAL_MEM_FENCE); last = atomic_inc(count) % TEAM == TEAM - 1; }",
  ],
  "data that an atomic adds": [
    "ulong",
    "if (l == 0) { atom_inc(&MINE); mem_fence(CLK_GLOBAL_MEM_FENCE); last = atomic_inc(count) % TEAM == TEAM - 1; }",
  ],
};

/** How many parts were read in all, and how many of those were stale. */
export async function runHandoff([type, code], teams, rounds) {
  const source = `#define TEAM ${TEAM}
    #define PART(group) parts[(group) * ${GROUP}]
    #define MINE PART(g)
    kernel void run(global ${type}* parts, global uint* counts, global uint* tally, uint round) {
      local int last;
      uint g = get_group_id(0), l = get_local_id(0);
      global uint* count = counts + g / TEAM;
      // Brings older values into the caches.
      if (PART((g * 977 + l * 31) % get_num_groups(0)) > round) atomic_inc(tally + 1);
      ${code}
      barrier(CLK_LOCAL_MEM_FENCE);
      if (last && l < TEAM) atomic_inc(tally + (PART(g / TEAM * TEAM + l) != round));
    }`;
  const context = await sharedContext();
  const kernel = (await context.buildProgram(source, { options: "-cl-std=CL3.0" })).createKernel("run");
  const items = teams * TEAM * GROUP;
  const buffers = [2 * items, teams, 2].map((words) => context.createBuffer(new Uint32Array(words)));
  for (let round = 1; round <= rounds; round++) {
    kernel.setArgs(...buffers, round);
    context.queue.enqueueKernel(kernel, { global: items, local: GROUP });
  }
  const [fresh, stale] = await context.queue.readBuffer(buffers[2]);
  for (const buffer of buffers) buffer.release();
  return { read: fresh + stale, stale };
}
