// What the runtime's tests share: devices whose calls are counted, and the catching of errors.

import { expect } from "vitest";
import { CLError, type Context, type Kernel } from "../../src/index.js";

/** A device with WebGPU's default limits and no optional features. */
export async function defaultDevice(featureLevel = "core"): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter({ featureLevel });
  return (adapter as GPUAdapter).requestDevice();
}

export async function kernelOf(context: Context, source: string, options?: string): Promise<Kernel> {
  const program = await context.buildProgram(source, { options });
  return program.createKernel(program.kernelNames[0]);
}

export interface Call {
  readonly name: string;
  readonly args: readonly unknown[];
}

/** Gives every call to a device, its queue, its encoders and their passes that `action` makes before it awaits. */
export function recordCalls(device: GPUDevice, action: () => void): Call[] {
  const calls: Call[] = [];
  const undo: (() => void)[] = [];
  const encoder = device.createCommandEncoder();
  for (const object of [device, device.queue, encoder, encoder.beginComputePass()]) {
    const prototype = Object.getPrototypeOf(object);
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value !== "function" || !writable || name === "constructor") continue;
      prototype[name] = function (...args: unknown[]) {
        calls.push({ name, args });
        return value.apply(this, args);
      };
      undo.push(() => Reflect.set(prototype, name, value));
    }
  }
  try {
    action();
  } finally {
    for (const restore of undo) restore();
  }
  return calls;
}

export const named = (calls: readonly Call[], name: string): Call[] => calls.filter((call) => call.name === name);

/** Expects `action` to throw, or reject with, a `CLError` whose message has all of `words`. */
export async function expectFault(action: () => unknown, code: string, ...words: string[]): Promise<void> {
  const error = await (async () => action())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(CLError);
  expect(`${error.code}: ${error.message}`).toContain(`${code}: `);
  for (const word of words) expect(error.message).toContain(word);
}

export const sequence = (length: number, at = (index: number): number => index): number[] =>
  Array.from({ length }, (_, index) => at(index));
