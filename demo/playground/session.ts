// Runs the playground's kernel, and keeps the buffers of the last run for display.

import type { Context, DeviceBuffer } from "cleat";
import type { KernelDescription } from "cleat/compiler";
import { openContext } from "../gpu.js";
import { formatTime } from "../ui/format.js";
import { createArgument, givenSizes, type Memory, parseSizes } from "./controls.js";
import type { ElementType } from "./elements.js";

export interface Output {
  readonly buffer: DeviceBuffer;
  readonly element: ElementType;
  /** Elements in a row, when it shows as an image. */
  readonly width: number;
}

export interface Run {
  readonly context: Context;
  readonly outputs: ReadonlyMap<string, Output>;
  readonly printed: string;
  readonly time: string;
}

export class Session {
  private context: Context | undefined;
  private printed = "";
  private last: Run | undefined;

  async open(): Promise<Context> {
    if (!this.context) {
      this.context = await openContext({ profiling: true, onPrintf: (text) => (this.printed += text) });
      // An endless kernel can cost the device. The next run opens another.
      void this.context.device.lost.then(() => (this.context = undefined));
    }
    return this.context;
  }

  async run(binary: Uint8Array, description: KernelDescription, form: FormData): Promise<Run> {
    const context = await this.open();
    const global = parseSizes(String(form.get("global")), "The global size");
    const range = { global, local: givenSizes(form, "local", "The local size") };
    const kernel = (await context.loadProgram(binary)).createKernel(description.name);
    const memories = new Map<string, Memory>();
    kernel.setArgs(...description.args.map((arg) => createArgument(context, arg, form, global, memories)));
    await kernel.prepare(range);
    await context.queue.finish();

    this.printed = "";
    const start = performance.now();
    const event = context.queue.enqueueKernel(kernel, range);
    await context.queue.finish();
    const time = context.info.timestamps
      ? `GPU time ${formatTime((await event.profile()).milliseconds)}`
      : `Finished in ${formatTime(performance.now() - start)}`;

    for (const { buffer } of this.last?.outputs.values() ?? []) buffer.release();
    const outputs = new Map([...memories].map(([name, memory]) => [name, asOutput(context, memory, global)]));
    this.last = { context, outputs, printed: this.printed, time };
    return this.last;
  }
}

function asOutput(context: Context, memory: Memory, global: readonly number[]): Output {
  if ("buffer" in memory) {
    const count = memory.buffer.length / memory.element.stride;
    return { ...memory, width: global.length > 1 ? Math.min(count, global[0]) : Math.ceil(Math.sqrt(count)) };
  }
  const { image, element } = memory;
  const buffer = context.createBuffer(Float32Array, image.byteLength / Float32Array.BYTES_PER_ELEMENT);
  context.queue.copyImageToBuffer(image, buffer);
  image.release();
  return { buffer, element, width: image.width };
}
