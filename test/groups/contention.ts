// Kernels in which many work-items update a few values at once, each with a check that only atomic updates can pass.

import { runKernel } from "../support/gpu.js";

/** Adding this carries into the high word about every other time. */
const STEP = 0x19e3779b9n;
/** A multiple of this has equal halves, unless it is torn. */
const TWINS = 0x100000001n;

const sum = (list) => list.reduce((total, x) => total + x, 0n);
const sorted = (list) => [...BigUint64Array.from(list).sort()];
const same = (a, b) => a.length === b.length && a.every((x, i) => x === b[i]);
const isWhole = (x) => x % TWINS === 0n;
/** Whether each work-item saw another multiple of `step`, with none left out. */
const areTickets = ({ seen, last }, step) => sorted([...seen, last]).every((x, i) => x === BigInt(i) * step);
const asDouble = (bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0];
const asFloat = (bits) => new Float32Array(Uint32Array.of(Number(bits)).buffer)[0];

/**
 * The code updates `*cell`, which starts as 0, for the work-item `i`, and may set `seen`. The check is given one cell's
 * `last` value, its work-items' `ids`, and what each has `seen`.
 */
export const CONTESTS = {
  "an unused sum": [
    `atom_add(cell, i * ${STEP}L); atom_sub(cell, ${STEP}L); atom_inc(cell);`,
    ({ ids, last }) => last === BigInt.asUintN(64, sum(ids.map((i) => (i - 1n) * STEP + 1n))),
  ],
  "an unused xor": [
    `atom_xor(cell, i * ${STEP}L);`,
    ({ ids, last }) => last === ids.reduce((x, i) => x ^ (i * STEP), 0n),
  ],
  tickets: [`seen = atom_add(cell, ${STEP}L);`, (cell) => areTickets(cell, STEP)],
  "a sum that others watch": [
    `if (i % 3) atom_add(cell, ${STEP}L); else seen = atomic_load((SPACE atomic_ulong*)cell);`,
    ({ ids, seen, last }) =>
      last === STEP * BigInt(ids.filter((i) => i % 3n).length) && seen.every((x) => x % STEP === 0n),
  ],
  exchanges: [
    `seen = atom_xchg(cell, (i + 1) * ${TWINS}UL);`,
    ({ ids, seen, last }) => same(sorted([...seen, last]), [0n, ...ids.map((i) => (i + 1n) * TWINS)]),
  ],
  "a maximum that plain loads watch": [
    `seen = *cell; atom_max(cell, i * ${TWINS}UL);`,
    ({ ids, seen, last }) => last === ids.at(-1) * TWINS && seen.every(isWhole),
  ],
  "a signed minimum": [
    "seen = atom_min((SPACE long*)cell, 5 - (long)i * i);",
    ({ ids, last }) => BigInt.asIntN(64, last) === 5n - ids.at(-1) ** 2n,
  ],
  "a loop of comparisons": [
    `ulong found = *cell; do { seen = found; found = atom_cmpxchg(cell, seen, seen + ${STEP}L); } while (found != seen);`,
    (cell) => areTickets(cell, STEP),
  ],
  "an unused sum of floats": [
    "atomic_fetch_add((SPACE atomic_float*)cell, 3.0f); atomic_fetch_sub((SPACE atomic_float*)cell, 1.0f);",
    ({ ids, last }) => asFloat(last) === 2 * ids.length,
  ],
  "tickets of floats": [
    "seen = (uint)atomic_fetch_add((SPACE atomic_float*)cell, 1.0f);",
    ({ seen, last }) => areTickets({ seen, last: BigInt(asFloat(last)) }, 1n),
  ],
  "tickets of doubles": [
    `seen = atomic_fetch_add((SPACE atomic_double*)cell, ${STEP}.0);`,
    ({ seen, last }) => areTickets({ seen, last: BigInt(asDouble(last)) }, STEP),
  ],
};

const GROUP = 64;

function sourceOf(code, space) {
  const isLocal = space === "local";
  return `#define SPACE ${space}
    kernel void run(global ulong* cells, global ulong* results, uint count) {
      uint i = get_global_id(0);
      ulong seen = 0;
      ${isLocal ? `local ulong shared[${GROUP}]; shared[i % ${GROUP}] = 0; barrier(CLK_LOCAL_MEM_FENCE);` : ""}
      SPACE ulong* cell = ${isLocal ? "shared" : "cells"} + i % count;
      { ${code} }
      ${isLocal ? `barrier(CLK_LOCAL_MEM_FENCE); if (i % ${GROUP} < count) cells[i / ${GROUP} * count + i % count] = *cell;` : ""}
      results[i] = seen;
    }`;
}

/** Gives the cells that fail the check. In `local` memory each group has `count` of its own, which divides its size. */
export async function failedCells([code, check], { space, items, count, context }) {
  const sharers = space === "local" ? GROUP : items;
  const args = [new BigUint64Array((count * items) / sharers), new BigUint64Array(items), count];
  const settings = { global: items, local: GROUP, options: "-cl-std=CL3.0", context };
  const [cells, results] = await runKernel(sourceOf(code, space), args, settings);
  return [...cells.keys()].filter((cell) => {
    const first = Math.floor(cell / count) * sharers + (cell % count);
    const ids = Array.from({ length: sharers / count }, (_, k) => first + k * count);
    return !check({ ids: ids.map(BigInt), seen: ids.map((i) => results[i]), last: cells[cell] });
  });
}
