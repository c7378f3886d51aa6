// Moves private arrays to a buffer where they come to more than WGSL promises a work-item. The buffer has a bounded
// size, with room for so many groups. Those groups take turns at all of the dispatch's, and the others leave at once.

import { CLError } from "../../errors.js";
import { bytesOf, read, write } from "../../ir/arrays.js";
import { Builder, u32 } from "../../ir/builder.js";
import type { Func, Local, Storage, Value } from "../../ir/nodes.js";
import { mapWithProcedures, withProcedures } from "../../ir/procedures.js";
import { rewrite, VisitorRewriter } from "../../ir/rewrite.js";
import { laneOf, typeOf, U32, VOID } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { groupSizeOf, type LaunchShape } from "../../launch.js";

/** WGSL promises this much for a function's variables. Safari allows no more. */
const MOST_PRIVATE_BYTES = 8192;
/** Left for the variables that are not arrays, if there are few. */
const SPARE_BYTES = 256;
/** The largest binding that every device allows. */
const MOST_SCRATCH_BYTES = 2 ** 27;

const TRIPLE = typeOf("u32", 3);
/** Where the work-item's first word is. Its others follow a group's size apart, so that neighbours' accesses join. */
const START: Storage = {
  name: "scratch_start",
  kind: "private",
  element: U32,
  length: 1,
  atomic: false,
  writable: true,
};

export function moveToScratch(kernel: Func, launch: LaunchShape): Func | undefined {
  const starts = new Map<Storage, number>();
  let words = 0;
  for (const array of arraysToMove(kernel)) {
    starts.set(array, words);
    words += bytesOf(array) / 4;
  }
  if (!words) return undefined;
  const items = groupSizeOf(launch);
  const groupBytes = 4 * words * items;
  const groups = Math.floor(MOST_SCRATCH_BYTES / groupBytes);
  if (!groups) {
    throw new CLError(
      "CL_OUT_OF_RESOURCES",
      `kernel '${kernel.name}' needs ${groupBytes} bytes of private memory for a group of ${items} work-items, over the ` +
        `limit of ${MOST_SCRATCH_BYTES}; use smaller work-groups, or keep its large arrays in a __global buffer`,
    );
  }
  const scratch: Storage = {
    name: "scratch",
    kind: "scratch",
    element: U32,
    length: 0,
    atomic: false,
    writable: true,
    scratch: { groupBytes, groups },
  };

  const moved = mapWithProcedures(kernel, (func) =>
    rewrite(func, (b, instr, [index, value]) => {
      if ((instr.op !== "read" && instr.op !== "write") || !starts.has(instr.storage)) return undefined;
      const { element, length } = instr.storage;
      // A stray index must not reach another work-item's words.
      const inside = b.intrinsic("min", [b.convert(index, U32), u32(length - 1)]);
      const first = b.binary("add", b.binary("mul", inside, element.lanes), starts.get(instr.storage) as number);
      const places = Array.from({ length: element.lanes }, (_, lane) =>
        b.binary("add", read(b, START, u32(0)), b.binary("mul", b.binary("add", first, lane), items)),
      );
      if (!value) return b.construct(places.map((place) => b.bitcast(read(b, scratch, place), laneOf(element))));
      for (const [lane, place] of places.entries()) write(b, scratch, place, b.extract(value, lane));
      return null;
    }),
  );
  return takeTurns(moved, launch, groups, groupBytes / 4);
}

/** The largest first, until the rest fit. */
function arraysToMove(kernel: Func): Storage[] {
  const arrays = new Set<Storage>();
  const locals = new Set<Local>();
  for (const { body } of withProcedures(kernel)) {
    walk(body, (instr) => {
      if (instr.op === "set") locals.add(instr.local);
      if ("storage" in instr && (instr.storage.kind === "function" || instr.storage.kind === "private"))
        arrays.add(instr.storage);
    });
  }
  const spare = [...locals].reduce((sum, { type }) => sum + 4 * type.lanes, SPARE_BYTES);
  let total = [...arrays].reduce((sum, array) => sum + bytesOf(array), Math.min(spare, MOST_PRIVATE_BYTES / 2));
  const moved: Storage[] = [];
  for (const array of [...arrays].sort((a, b) => bytesOf(b) - bytesOf(a))) {
    if (total <= MOST_PRIVATE_BYTES) break;
    moved.push(array);
    total -= bytesOf(array);
  }
  return moved;
}

/** Runs the kernel's body in a loop over groups. */
function takeTurns(kernel: Func, launch: LaunchShape, groups: number, groupWords: number): Func {
  const b = new Builder();
  const body = b.collect(() => {
    const [width, height, depth] = b.lanes(b.input("num_workgroups", TRIPLE));
    const [x, y, z] = b.lanes(b.input("workgroup_id", TRIPLE));
    const own = b.binary("add", x, b.binary("mul", width, b.binary("add", y, b.binary("mul", height, z))));
    b.if(b.compare("ge", own, groups), () => b.return());
    write(b, START, u32(0), b.binary("add", b.binary("mul", own, groupWords), b.input("local_invocation_index")));
    const total = b.binary("mul", b.binary("mul", width, height), depth);
    const turn = b.local("group", own);
    b.loop((done) => {
      const group = b.get(turn);
      b.if(b.compare("ge", group, total), () => b.break(done));
      const row = b.binary("div", group, width);
      const groupId = b.construct([
        b.binary("rem", group, width),
        b.binary("rem", row, height),
        b.binary("div", row, height),
      ]);
      const firstItem = b.binary("mul", groupId, b.construct(launch.localSize.map(u32)));
      const inputs: Record<string, Value> = {
        workgroup_id: groupId,
        global_invocation_id: b.binary("add", firstItem, b.input("local_invocation_id", TRIPLE)),
      };
      b.block("turn", (next) => {
        const rewriter = new VisitorRewriter((inner, instr) => {
          if (instr.op !== "return") return instr.op === "input" ? inputs[instr.builtin] : undefined;
          inner.break(next);
          return null;
        });
        for (const instr of rewriter.rewriteBody(kernel.body)) b.append(instr);
      });
      clearGroupMemory(b, kernel, groupSizeOf(launch));
      b.set(turn, b.binary("add", group, groups));
    });
  });
  return { ...kernel, body };
}

/** WGSL starts a group's memory as zeros, and passes count on that, so each turn must leave it so for the next. */
function clearGroupMemory(b: Builder, kernel: Func, items: number): void {
  const arrays = new Set<Storage>();
  for (const { body } of withProcedures(kernel)) {
    walk(body, (instr) => {
      if ("storage" in instr && instr.storage.kind === "workgroup") arrays.add(instr.storage);
    });
  }
  if (!arrays.size) return;
  b.append({ op: "barrier", type: VOID, args: [], global: false });
  for (const array of arrays) {
    b.repeat(Math.ceil(array.length / items), (round) => {
      const index = b.binary("add", b.binary("mul", round, items), b.input("local_invocation_index"));
      b.if(b.compare("lt", index, array.length), () => write(b, array, index, b.constant(array.element, 0)));
    });
  }
  b.append({ op: "barrier", type: VOID, args: [], global: false });
}
