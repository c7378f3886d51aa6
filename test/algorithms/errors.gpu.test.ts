// Bad settings and arguments get a clear error, and change nothing.

import { expect, test, vi } from "vitest";
import { createCompaction, createKdTree, createReduction, createScan, createSort } from "../../src/algorithms/index.js";
import { createContext } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";
import { take } from "./support.js";

const context = await sharedContext();
const floats = (length) => context.createBuffer(Float32Array, length);
const words = (length) => context.createBuffer(Uint32Array, length);
const failure = (text, code = "CL_INVALID_VALUE") =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });
const OVERLAP = failure("overlap", "CL_MEM_COPY_OVERLAP");

test.each([
  [createReduction, undefined, "an object of settings"],
  [createReduction, { type: "float", op: "mean" }, "Use sum, product, min, max"],
  [createReduction, { type: "float", op: "sum", neutral: "1" }, "a neutral value of its own"],
  [createReduction, { type: "float2", op: "argmin" }, "needs a scalar type"],
  [createReduction, { type: "float\n#error", op: "sum" }, "must name a type"],
  [createReduction, { type: "float", op: "sum", inputs: { x: "float", y: "float" } }, "map"],
  [createReduction, { type: "float", op: "sum", inputs: { i: "float" } }, "which is the index"],
  [createReduction, { type: "float", op: "sum", parameters: { x: "float" } }, "both an input and a parameter"],
  [createScan, { type: "Big", op: "a", neutral: "a", preamble: "typedef struct { int n[65]; } Big;" }, "limit is 256"],
  [createCompaction, { type: "float" }, "keep"],
  [createSort, { keyType: "short" }, "Use uint, int, float"],
  [createKdTree, { dimensions: 9 }, "from 1 to 8"],
  [createKdTree, { dimensions: 2.5 }, "from 1 to 8"],
  [createKdTree, { dimensions: 3, stride: 2 }, "stride must be a whole number from 3"],
  [createKdTree, { dimensions: 3, type: "half" }, 'Use "float" or "double"'],
  [createKdTree, { dimension: 3 }, "Use 'dimensions'"],
  [createScan, { type: "uint", op: "sum", inclusive: false }, "exclusive: true"],
  [createScan, { type: "uint", op: "sum", exlusive: true }, "Use 'exclusive'"],
  [createScan, { type: "uint", op: "sum", exclusive: "false" }, "true or false"],
  [createScan, { type: "uint", op: "sum", inputs: ["uint"] }, "must be an object"],
  [createReduction, { type: "uint", op: "sum", initial: 5 }, "starting value"],
  [createSort, { keyType: "uint", order: "descending" }, "descending: true"],
  [createSort, "uint", "must be an object"],
])("settings %#", async (create, settings, text) => {
  await expect(create(context, settings)).rejects.toEqual(failure(text));
});

test("an unknown key gets one warning, and a missing await or a surplus argument an error", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const settings = { keyType: "uint", label: "depth" };
  const sort = await createSort(context, settings);
  const pending = createSort(context, settings);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("'label' is ignored")]]);
  warn.mockRestore();
  expect(() => pending.enqueue(words(2))).toThrow(failure("await"));
  await expect(createSort(Promise.resolve(context), settings)).rejects.toEqual(failure("await"));
  expect(() => sort.enqueue(words(4), words(4), 2)).toThrow(failure("subBuffer"));
});

test("an error in an expression names the setting and the column", async () => {
  const error = await createReduction(context, { type: "float", op: "sum", map: "x * weight" }).catch((each) => each);
  expect(error.diagnostics[0]).toMatchObject({ file: "map", line: 1, column: 5 });
});

test.each([
  [createScan, { type: "uint", op: "sum", preamble: "#define GROUP_ITEMS 64" }],
  [createReduction, { type: "uint", op: "b", neutral: "0", preamble: "#define COMMUTATIVE" }],
  [createSort, { keyType: "uint", preamble: "#define DESCENDING 1" }],
])("a preamble cannot change an algorithm's own macros %#", async (create, settings) => {
  await expect(create(context, settings)).rejects.toEqual(failure("is reserved", "CL_BUILD_PROGRAM_FAILURE"));
});

test("a reduction's buffers", async () => {
  const dot = await createReduction(context, {
    type: "float",
    op: "sum",
    inputs: { x: "float", y: "float" },
    map: "x * y",
  });
  expect(() => dot.enqueue(floats(3), floats(1))).toThrow(failure("declare 2 inputs"));
  expect(() => dot.enqueue([floats(3), floats(4)], floats(1))).toThrow(failure("3, 4 elements"));
  expect(() => dot.enqueue([floats(3), words(3)], floats(1))).toThrow(failure("buffer.as(Float32Array)"));
  expect(() => dot.enqueue([floats(3), floats(3)], floats(0))).toThrow(failure("needs 1"));
  expect(() => dot.enqueue([floats(3), new Float32Array(3)], floats(1))).toThrow(
    failure("createBuffer", "CL_INVALID_MEM_OBJECT"),
  );
  dot.release();
  expect(() => dot.enqueue([floats(3), floats(3)], floats(1))).toThrow(failure("released", "CL_INVALID_MEM_OBJECT"));
});

test("overlapping and short buffers", async () => {
  const buffer = words(10);
  const scan = await createScan(context, { type: "uint", op: "sum" });
  expect(() => scan.enqueue(buffer.subBuffer(0, 5), buffer.subBuffer(1, 5))).toThrow(OVERLAP);
  expect(() => scan.enqueue(buffer, words(9))).toThrow(failure("needs 10"));
  const compaction = await createCompaction(context, { type: "uint", keep: "x" });
  expect(() => compaction.enqueue(buffer, buffer, words(1))).toThrow(OVERLAP);
  const sort = await createSort(context, { keyType: "uint" });
  expect(() => sort.enqueue(buffer, buffer)).toThrow(OVERLAP);
  expect(() => sort.enqueue(buffer, words(9))).toThrow(failure("10 keys but 9 values"));
});

test("with groups of at most 128 items, a scan works, and a sort and a tree say what they need", async () => {
  const adapter = await navigator.gpu.requestAdapter();
  const small = await createContext({ device: await adapter.requestDevice() });
  Object.defineProperty(small, "info", {
    value: { ...small.info, limits: { ...small.info.limits, maxWorkGroupSize: 128 } },
  });
  const launch = vi.spyOn(small.queue, "enqueueKernel");
  const ones = small.createBuffer(new Uint32Array(20_000).fill(1));
  (await createScan(small, { type: "uint", op: "sum" })).enqueue(ones, ones);
  expect(new Set(launch.mock.calls.map(([, { local }]) => local))).toEqual(new Set([128]));
  expect((await take(small, ones)).findIndex((sum, i) => sum !== i + 1)).toBe(-1);
  const refusal = failure("needs work-groups of 256", "CL_INVALID_WORK_GROUP_SIZE");
  await expect(createSort(small, { keyType: "uint" })).rejects.toEqual(refusal);
  await expect(createKdTree(small, { dimensions: 2 })).rejects.toEqual(refusal);
  small.release();
});

test("a refused call leaves a tree as it was", async () => {
  const tree = await createKdTree(context, { dimensions: 2 });
  const query = Float32Array.of(0, 0);
  tree.insert(Float32Array.of(1, 1));
  expect(() => tree.insert(new Float32Array(3))).toThrow(failure("not a multiple"));
  expect(() => tree.insert(new Float64Array(2))).toThrow(failure('type: "double"'));
  expect(() => tree.rebuild(context.createBuffer(Float64Array, 2))).toThrow(failure('type: "double"'));
  expect(() => tree.rebuild(query, 1)).toThrow(failure("subBuffer"));
  expect(() => tree.move(Uint32Array.of(0, 1), query)).toThrow(failure("2 ids but 1 points"));
  const gone = floats(2);
  gone.release();
  expect(() => tree.rebuild(gone)).toThrow(failure("released", "CL_INVALID_MEM_OBJECT"));
  expect(() => tree.move(Uint32Array.of(0), gone)).toThrow(failure("released", "CL_INVALID_MEM_OBJECT"));
  expect(() => tree.insert([1, 2])).toThrow(failure("Float32Array"));
  expect(() => tree.remove(floats(1))).toThrow(failure("Uint32Array"));
  for (const k of [0, 1025, 1.5]) expect(() => tree.nearest(query, k)).toThrow(failure("from 1 to 1024"));
  expect(() => tree.nearest(query, 2, { ids: words(1), distancesSquared: floats(2) })).toThrow(failure("needs 2"));
  expect(() => tree.within(query, Number.NaN, 1)).toThrow(failure("radius"));
  expect(tree.insert(query)).toBe(1);
  expect([...(await take(context, tree.nearest(query, 2).ids))]).toEqual([1, 0]);
  tree.release();
  expect(() => tree.insert(query)).toThrow(failure("released", "CL_INVALID_MEM_OBJECT"));
});
