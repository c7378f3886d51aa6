// The order of commands, and when the program has to wait.

import { expect, test } from "vitest";
import { CL, ERRORS, QUERIES } from "../../src/c-api/constants.js";
import { startWithKernel } from "./support.js";

const IN_WAIT_LIST = ERRORS.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

test("calls that need no answer from the GPU return at once", async () => {
  const { call, cl, queue, buffer, kernel } = await startWithKernel();
  const results = [
    call("clFinish", queue),
    call("clEnqueueWriteBuffer", queue, buffer, 1, 0, 4, [1]),
    call("clSetKernelArg", kernel, 1, 4, [2]),
    call("clEnqueueTask", queue, kernel),
    call("clEnqueueReadBuffer", queue, buffer, 0, 0, 4, [0]),
    call("clFlush", queue),
  ];
  expect(results).toEqual([0, 0, 0, 0, 0, 0]);
  await cl("clFinish", queue);
});

test("one look at an event does not yield, and a loop of them does", async () => {
  const { call, append, pass, words } = await startWithKernel();
  const [event, status] = [await append(1), pass([0])];
  const look = () => call("clGetEventInfo", event, QUERIES.EVENT_COMMAND_EXECUTION_STATUS, 4, status);
  expect(look()).toBe(0);
  while (words(status, 1)[0] !== CL.COMPLETE) {
    const result = look();
    if (result instanceof Promise) await result;
  }
});

test("a long chain of held launches keeps its order and its arguments", async () => {
  const { cl, call, context, queue, kernel, pass, append, digits } = await startWithKernel();
  const gate = await cl("clCreateUserEvent", context);
  await append(1, gate);
  await append(2);
  for (let count = 0; count < 20_000; count++) call("clEnqueueBarrier", queue);
  await append(3);
  await cl("clSetKernelArg", kernel, 1, 4, pass([9]));
  await cl("clSetUserEventStatus", gate, CL.COMPLETE);
  expect(await digits()).toBe(123);
});

test("an out-of-order queue lets a command pass a held one, but not a barrier", async () => {
  const { cl, stored, statusOf, context, queue, append, digits } = await startWithKernel(
    CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
  );
  const gate = await cl("clCreateUserEvent", context);
  await append(1, gate);
  await cl("clWaitForEvents", 1, [await append(2)]);
  const barrier = await stored("clEnqueueBarrierWithWaitList", queue, 0, 0);
  const last = await append(3);
  expect([await statusOf(barrier), await statusOf(last)]).toEqual([CL.QUEUED, CL.QUEUED]);
  await cl("clSetUserEventStatus", gate, CL.COMPLETE);
  expect(await digits()).toBe(213);
});

test("a failed user event cancels what waits for it, and nothing else", async () => {
  const { cl, status, statusOf, context, append, digits } = await startWithKernel();
  const gate = await cl("clCreateUserEvent", context);
  const cancelled = await append(1, gate);
  const heard: number[] = [];
  await cl("clSetEventCallback", cancelled, CL.COMPLETE, (_event, code) => heard.push(code));
  const alsoCancelled = await append(2, cancelled);
  await append(3);
  await cl("clSetUserEventStatus", gate, -1234);
  expect([heard, await statusOf(alsoCancelled)]).toEqual([[IN_WAIT_LIST], IN_WAIT_LIST]);
  expect(await status("clWaitForEvents", 1, [cancelled])).toBe("CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST");
  expect(await digits()).toBe(3);
});

test("releasing a user event that was never set cancels what waits for it, with a message", async () => {
  const { cl, statusOf, messages, context, append, digits } = await startWithKernel();
  const gate = await cl("clCreateUserEvent", context);
  const cancelled = await append(1, gate);
  await cl("clReleaseEvent", gate);
  expect([await digits(), await statusOf(cancelled)]).toEqual([0, IN_WAIT_LIST]);
  expect(messages).toEqual([expect.stringContaining("released before it was set")]);
});

test("a held launch is checked when it is enqueued", async () => {
  const { cl, status, context, queue, kernel } = await startWithKernel();
  const gate = await cl("clCreateUserEvent", context);
  expect(await status("clEnqueueTask", queue, kernel, 1, [gate])).toBe("CL_INVALID_KERNEL_ARGS");
  await cl("clFinish", queue);
});

test("a blocking call inside a callback is refused, and enqueues nothing", async () => {
  const { cl, call, pass, words, queue, buffer, append } = await startWithKernel();
  const [event, result] = [await append(1), pass([-1])];
  const heard: unknown[] = [];
  await cl("clSetEventCallback", event, CL.COMPLETE, () =>
    heard.push(call("clEnqueueReadBuffer", queue, buffer, 1, 0, 4, result)),
  );
  await cl("clWaitForEvents", 1, [event]);
  await cl("clFinish", queue);
  expect([heard, words(result, 1)[0]]).toEqual([[ERRORS.CL_INVALID_OPERATION], -1]);
});

test("a failure on the GPU fails the command's event, and the next blocking call", async () => {
  const { cl, status, stored, statusOf, pass, messages, context, queue, buffer, digits } = await startWithKernel();
  const source = pass("kernel void stray(global int* x) { x[100] = 1; }");
  const program = await cl("clCreateProgramWithSource", context, 1, [source]);
  await cl("clBuildProgram", program, 0, 0, "-cleat-check-bounds");
  const stray = await cl("clCreateKernel", program, "stray");
  await cl("clSetKernelArg", stray, 0, 4, [buffer]);
  const event = await stored("clEnqueueTask", queue, stray, 0, 0);
  expect(await status("clFinish", queue)).toBe("CL_OUT_OF_RESOURCES");
  expect(await statusOf(event)).toBe(ERRORS.CL_OUT_OF_RESOURCES);
  expect(messages).toEqual([expect.stringContaining("out-of-bounds")]);
  expect(await digits()).toBe(0);
});
