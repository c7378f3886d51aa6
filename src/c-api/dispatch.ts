// Gives each entry point C's conventions: a status in place of an exception, and callbacks run before it returns.

import { CL, ERRORS } from "./constants.js";
import * as contexts from "./context.js";
import * as devices from "./device.js";
import { ENTRY_POINTS, type EntryPoint, type EntryPointName } from "./entry-points.js";
import { asRefusal } from "./errors.js";
import * as events from "./events.js";
import * as buffers from "./memory/buffer.js";
import * as bufferCommands from "./memory/buffer-commands.js";
import * as images from "./memory/image.js";
import * as imageCommands from "./memory/image-commands.js";
import * as imageFormats from "./memory/image-formats.js";
import * as mapping from "./memory/mapping.js";
import * as memoryObjects from "./memory/memory-object.js";
import * as samplers from "./memory/sampler.js";
import * as platforms from "./platform.js";
import * as building from "./programs/building.js";
import * as kernels from "./programs/kernel.js";
import * as kernelInfo from "./programs/kernel-info.js";
import * as launches from "./programs/launch.js";
import * as programs from "./programs/program.js";
import * as queues from "./queue.js";
import type { Session } from "./session.js";
import { UNSUPPORTED } from "./unsupported.js";

/** It takes C's arguments as unsigned numbers. Only one that `waits` may give a promise, and that never rejects. */
export type Call = (...args: number[]) => number | Promise<number>;
export type Calls = Record<EntryPointName, Call>;

/** It gives nothing for `CL_SUCCESS`. One that makes an object gives its handle, and leaves the status to `bind`. */
type Implementation = (session: Session, ...args: never[]) => unknown;

type Result = number | undefined;

const IMPLEMENTATIONS: Record<EntryPointName, Implementation> = {
  ...platforms,
  ...devices,
  ...contexts,
  ...queues,
  ...events,
  ...memoryObjects,
  ...mapping,
  ...buffers,
  ...bufferCommands,
  ...images,
  ...imageFormats,
  ...imageCommands,
  ...samplers,
  ...programs,
  ...building,
  ...kernels,
  ...kernelInfo,
  ...launches,
  ...UNSUPPORTED,
};

function bind(session: Session, name: EntryPointName): Call {
  const { returns, parameters }: EntryPoint = ENTRY_POINTS[name];
  const implementation = IMPLEMENTATIONS[name] as (session: Session, ...args: number[]) => Result | Promise<Result>;
  const statusResult = (args: readonly number[]): number => (returns === "object" ? args[parameters.length - 1] : 0);

  const fail = (error: unknown, args: readonly number[]): number => {
    const refusal = asRefusal(error);
    session.report(name, refusal, args.map((word) => session.objects.find(word)).find(Boolean));
    if (session.heap.holds(statusResult(args), 4)) session.heap.setWord(statusResult(args), ERRORS[refusal.code]);
    return returns === "status" ? ERRORS[refusal.code] : refusal.result;
  };
  const settle = async (pending: Promise<Result>, args: readonly number[]): Promise<number> => {
    const result = await pending.catch((error) => fail(error, args));
    session.callbacks.runDetached();
    return result ?? CL.SUCCESS;
  };

  return (...args) => {
    let result: Result | Promise<Result>;
    try {
      // This comes first, so that a bad place for the status is refused before anything is made.
      session.heap.setWord(statusResult(args), CL.SUCCESS);
      result = implementation(session, ...args);
    } catch (error) {
      result = fail(error, args);
    }
    session.callbacks.run();
    return result instanceof Promise ? settle(result, args) : (result ?? CL.SUCCESS);
  };
}

export function bindCalls(session: Session): Calls {
  const names = Object.keys(ENTRY_POINTS) as EntryPointName[];
  return Object.fromEntries(names.map((name) => [name, bind(session, name)])) as Calls;
}
