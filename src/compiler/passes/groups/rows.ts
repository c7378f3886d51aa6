// The rows of the table of passes that deal with work-items acting together.

import type { Func } from "../../ir/nodes.js";
import { contains } from "../../ir/walk.js";
import { codePart } from "../../parts/loaded.js";
import type { Pass } from "../pass.js";
import { type GroupPart, groupPartFor } from "./needs.js";

const needs = (func: Func, part: GroupPart): boolean => contains(func.body, (instr) => groupPartFor(instr) === part);

export const AFTER_LINKING: readonly Pass[] = [
  // Before the first optimisation, which can then unroll the loops that a sub-group's size bounds.
  {
    name: "collectives",
    scope: "program",
    needs: ["no built-ins"],
    leaves: ["no collectives"],
    run: (func, compilation) =>
      needs(func, "subgroups") ? codePart("subgroups").lowerCollectives(func, compilation) : undefined,
  },
];

// These come after the first optimisation, which shows where accesses go and which results are used.
export const BEFORE_TUNING: readonly Pass[] = [
  {
    name: "lockstep",
    scope: "program",
    needs: ["no collectives"],
    run: (func, compilation) =>
      needs(func, "lockstep") ? codePart("lockstep").keepInLockstep(func, compilation) : undefined,
  },
  // After `lockstep`, which would take its retry loops for spinning.
  {
    name: "wide-atomics",
    scope: "program",
    needs: ["no collectives"],
    leaves: ["no wide atomics"],
    run: (func, compilation) =>
      needs(func, "atomics") ? codePart("atomics").lowerWideAtomics(func, compilation) : undefined,
  },
  // After `wide-atomics`, since it uses the results of atomics, which would put them under a lock.
  {
    name: "ordering",
    scope: "program",
    needs: ["no wide atomics"],
    leaves: ["no memory fences"],
    thenOptimise: true,
    run: (func, compilation) =>
      needs(func, "ordering") ? codePart("ordering").orderAccesses(func, compilation) : undefined,
  },
];
