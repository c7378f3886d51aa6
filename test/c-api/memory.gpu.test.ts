// How long objects and host memory live, and transfers while the heap moves.

import { expect, test } from "vitest";
import { CL, QUERIES } from "../../src/c-api/constants.js";
import { Box } from "../../src/c-api/memory/boxes.js";
import { startWithKernel } from "./support.js";

test("a released buffer lives for its held commands, and then its destructors run in reverse", async () => {
  const { cl, status, layer, context, queue, buffer, digits } = await startWithKernel();
  const { stats } = layer.page.context;
  const before = stats.liveBytes;
  const source = await cl("clCreateBuffer", context, CL.MEM_COPY_HOST_PTR, 4, [5]);
  const gate = await cl("clCreateUserEvent", context);
  const heard: number[] = [];
  for (const data of [1, 2]) await cl("clSetMemObjectDestructorCallback", source, (_, mark) => heard.push(mark), data);
  await cl("clEnqueueCopyBuffer", queue, source, buffer, 0, 0, 4, 1, [gate]);
  await cl("clReleaseMemObject", source);
  expect([heard, await status("clReleaseMemObject", source)]).toEqual([[], "CL_INVALID_MEM_OBJECT"]);
  await cl("clSetUserEventStatus", gate, CL.COMPLETE);
  expect([heard, await digits(), stats.liveBytes]).toEqual([[2, 1], 5, before]);
});

test("a sub-buffer keeps its parent, which one release too many cannot take away", async () => {
  const { cl, status, stored, pass, words, queue, buffer, append } = await startWithKernel();
  await append(8);
  const part = await cl("clCreateSubBuffer", buffer, 0, CL.BUFFER_CREATE_TYPE_REGION, [0, 4]);
  await cl("clReleaseMemObject", buffer);
  expect(await status("clReleaseMemObject", buffer)).toBe("CL_INVALID_MEM_OBJECT");
  expect(await stored("clGetMemObjectInfo", buffer, QUERIES.MEM_SIZE, 4)).toBe(16);
  const result = pass([0]);
  await cl("clEnqueueReadBuffer", queue, part, 1, 0, 4, result);
  await cl("clReleaseMemObject", part);
  expect([words(result, 1)[0], await status("clRetainMemObject", buffer)]).toEqual([8, "CL_INVALID_MEM_OBJECT"]);
});

test("a kernel that is made again has none of the last one's arguments", async () => {
  const { cl, status, queue, built, kernel, append } = await startWithKernel();
  await append(1);
  await cl("clReleaseKernel", kernel);
  const again = await cl("clCreateKernel", built, "mix_in");
  expect(await status("clEnqueueTask", queue, again)).toBe("CL_INVALID_KERNEL_ARGS");
});

test("reads and maps arrive in a heap that has grown since, and leave nothing allocated", async () => {
  const { cl, memory, allocated, pass, words, context, queue, buffer, append } = await startWithKernel();
  await append(4);
  const [large, result] = [await cl("clCreateBuffer", context, 0, 65536), pass(new Uint8Array(65536))];
  await cl("clEnqueueCopyBuffer", queue, buffer, large, 0, 0, 4);
  await cl("clEnqueueReadBuffer", queue, large, 0, 0, 65536, result);
  const mapped = await cl("clEnqueueMapBuffer", queue, buffer, 0, CL.MAP_READ, 0, 16);
  memory.grow(1);
  await cl("clFinish", queue);
  expect([words(result, 1)[0], words(mapped, 1)[0]]).toEqual([4, 4]);
  await cl("clEnqueueUnmapMemObject", queue, buffer, mapped);
  expect(allocated.size).toBe(0);
});

test("an unmap with no wait before it writes back what the map read", async () => {
  const { cl, allocated, queue, buffer, append, digits } = await startWithKernel();
  await append(4);
  const mapped = await cl("clEnqueueMapBuffer", queue, buffer, 0, CL.MAP_WRITE, 0, 16);
  await cl("clEnqueueUnmapMemObject", queue, buffer, mapped);
  await append(2);
  expect([await digits(), allocated.size]).toEqual([42, 0]);
});

test("boxes overlap only where they share a byte", () => {
  const column = (start: number): Box => new Box(start, [4, 3, 2], 10, 40);
  const bytesOf = (box: Box): number[] => [...box.rows()].flatMap((row) => [row, row + 1, row + 2, row + 3]);
  for (let start = 0; start < 80; start++) {
    const shared = bytesOf(column(start)).some((byte) => bytesOf(column(5)).includes(byte));
    expect([column(start).overlaps(column(5)), column(5).overlaps(column(start))]).toEqual([shared, shared]);
  }
});
