// Stands in for a compiled program, so that the layer's tests need no Emscripten.

import { expect } from "vitest";
import { CL, ERRORS, nameIn, QUERIES } from "../../src/c-api/constants.js";
import { ENTRY_POINTS, type EntryPointName } from "../../src/c-api/entry-points.js";
import { createLayer } from "../../src/c-api/index.js";
import type { Context } from "../../src/index.js";
import { sharedContext } from "../support/gpu.js";

/** Text, a list of words and bytes are passed by pointer, and a function as a C function pointer. */
export type Argument = number | string | number[] | Uint8Array | ((...args: number[]) => unknown);

export async function startProgram(gpu: Promise<Context> = sharedContext()) {
  const memory = new WebAssembly.Memory({ initial: 16 });
  const functions: ((...args: number[]) => unknown)[] = [];
  const allocated = new Set<number>();
  const messages: string[] = [];
  let top = 1024;
  let inCallback = false;
  const reserve = (byteLength: number): number => {
    const pointer = Math.ceil(top / 128) * 128;
    top = pointer + byteLength;
    return pointer;
  };
  const layer = createLayer({
    memory,
    allocate: (_alignment, byteLength) => [...allocated.add(reserve(byteLength))].pop() as number,
    free: (pointer) => expect(pointer === 0 || allocated.delete(pointer)).toBe(true),
    call(pointer, args) {
      inCallback = true;
      functions[pointer - 1](...args);
      inCallback = false;
    },
    stop: (thrown) => messages.push(`stopped by ${thrown}`),
    obstacleToWaiting: () => (inCallback ? "a callback cannot." : undefined),
    readFile: () => undefined,
    writeOutput: () => {},
    logError: (message) => messages.push(message),
  });
  await layer.open(gpu);

  const words = (pointer: number, count: number): Int32Array => new Int32Array(memory.buffer, pointer, count);
  const pass = (argument: Argument): number => {
    if (typeof argument === "number") return argument >>> 0;
    if (typeof argument === "function") return functions.push(argument);
    const data = typeof argument === "string" ? new TextEncoder().encode(`${argument}\0`) : argument;
    const bytes = Array.isArray(data) ? new Uint8Array(Int32Array.from(data).buffer) : data;
    const pointer = reserve(bytes.length);
    new Uint8Array(memory.buffer).set(bytes, pointer);
    return pointer;
  };
  /** Arguments that are left out are 0. */
  const call = (name: EntryPointName, ...args: Argument[]) =>
    layer.calls[name](...[...ENTRY_POINTS[name].parameters].map((_, index) => pass(args[index] ?? 0)));
  const attempt = async (name: EntryPointName, args: Argument[]) => {
    const { returns, parameters } = ENTRY_POINTS[name];
    if (returns !== "object") return { result: 0, code: await call(name, ...args) };
    const status = pass([1]);
    const result = await call(name, ...Object.assign([...args], { [parameters.length - 1]: status }));
    return { result, code: words(status, 1)[0] };
  };
  /** Gives the name of the call's status. */
  const status = async (name: EntryPointName, ...args: Argument[]): Promise<string> =>
    nameIn({ ...ERRORS, CL_SUCCESS: 0 }, (await attempt(name, args)).code) as string;
  /** Makes a call that must succeed, and gives what it made. */
  const cl = async (name: EntryPointName, ...args: Argument[]): Promise<number> => {
    const { result, code } = await attempt(name, args);
    expect(code, `${name}: ${messages.at(-1)}`).toBe(0);
    return result;
  };
  /** Gives the word that a call stores through its next argument. */
  const stored = async (name: EntryPointName, ...args: Argument[]): Promise<number> => {
    const result = pass([0]);
    await cl(name, ...args, result);
    return words(result, 1)[0];
  };
  const statusOf = (event: number): Promise<number> =>
    stored("clGetEventInfo", event, QUERIES.EVENT_COMMAND_EXECUTION_STATUS, 4);
  const text = (pointer: number): string =>
    new TextDecoder().decode(new Uint8Array(memory.buffer, pointer, 4096)).split("\0")[0];

  return { layer, memory, allocated, messages, words, text, pass, call, status, cl, stored, statusOf };
}

const SOURCE = `
  kernel void mix_in(global int* x, int k) { x[get_global_id(0)] = 10 * x[get_global_id(0)] + k; }
  kernel void tiled(local int* tile, read_only image2d_t picture, sampler_t sampler) {}`;

/** A program that has a context, a queue, a buffer of four zeros, and the kernel `mix_in` set to work on it. */
export async function startWithKernel(queueFlags = 0) {
  const program = await startProgram();
  const { cl, stored, pass, words } = program;
  const device = await stored("clGetDeviceIDs", 0, CL.DEVICE_TYPE_ALL, 1);
  const context = await cl("clCreateContext", 0, 1, [device]);
  const queue = await cl("clCreateCommandQueue", context, device, queueFlags);
  const buffer = await cl("clCreateBuffer", context, CL.MEM_COPY_HOST_PTR, 16, [0, 0, 0, 0]);
  const built = await cl("clCreateProgramWithSource", context, 1, [pass(SOURCE)]);
  await cl("clBuildProgram", built);
  const kernel = await cl("clCreateKernel", built, "mix_in");
  await cl("clSetKernelArg", kernel, 0, 4, [buffer]);
  /** Appends a decimal digit to the buffer's first number, and gives the launch's event. */
  const append = async (digit: number, ...waitList: number[]): Promise<number> => {
    await cl("clSetKernelArg", kernel, 1, 4, [digit]);
    return stored("clEnqueueNDRangeKernel", queue, kernel, 1, 0, [1], 0, waitList.length, waitList.length && waitList);
  };
  const digits = async (): Promise<number> => {
    const result = pass([0]);
    await cl("clEnqueueReadBuffer", queue, buffer, 1, 0, 4, result);
    return words(result, 1)[0];
  };
  return { ...program, device, context, queue, buffer, built, kernel, append, digits };
}
