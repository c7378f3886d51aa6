// The OpenCL host API for one compiled program. The build bundles this, with all of cleat, for emcc to paste in.

import { type Context, createContext, type DeviceBuffer, type DeviceImage } from "../index.js";
import { describeDevice } from "./device-info.js";
import { bindCalls, type Calls } from "./dispatch.js";
import { abandonUserEvents } from "./events.js";
import { encodeText } from "./heap.js";
import type { Host } from "./host.js";
import { ApiBuffer } from "./memory/buffer.js";
import { ApiImage } from "./memory/image.js";
import { Profiler } from "./scheduling/profiler.js";
import { Scheduler } from "./scheduling/scheduler.js";
import { Session } from "./session.js";

/** What a page finds in `Module.cleat`. */
export interface PageAccess {
  readonly context: Context;
  /** The bytes of a `cl_mem`. The view is the program's, so do not release it. */
  buffer(handle: number): DeviceBuffer<Uint8Array>;
  image(handle: number): DeviceImage;
}

export interface Layer {
  readonly calls: Calls;
  readonly page: PageAccess;
  /** Finds the device. If there is none, the program learns why when it asks for one. */
  open(context: Context | Promise<Context> | undefined, findGpu?: () => Promise<GPU>): Promise<void>;
  /** Whether yielding to the event loop could change anything that the program sees. */
  isBusy(): boolean;
  /** Ends the waits that nothing can end any more. */
  abandonWaits(): void;
}

async function openContext(session: Session, findGpu: (() => Promise<GPU>) | undefined): Promise<Context> {
  return createContext({
    gpu: await findGpu?.(),
    onPrintf: (text) => session.host.writeOutput(encodeText(text)),
    onError(error) {
      if (typeof session.opened === "string") return;
      session.opened.scheduler.timeline.fail(error);
      session.callbacks.runDetached();
    },
  });
}

export function createLayer(host: Host): Layer {
  const session = new Session(host);
  return {
    calls: bindCalls(session),
    page: {
      get context() {
        return session.gpu;
      },
      buffer: (handle) => session.objects.get(ApiBuffer, handle >>> 0).bytes,
      image: (handle) => session.objects.get(ApiImage, handle >>> 0).pixels,
    },
    async open(given, findGpu) {
      try {
        const gpu = await (given ?? openContext(session, findGpu));
        const scheduler = new Scheduler(session, gpu, await Profiler.open(gpu));
        session.opened = { gpu, scheduler, answers: describeDevice(gpu) };
      } catch (error) {
        session.opened = (error as Error).message;
      }
    },
    isBusy: () => typeof session.opened !== "string" && !session.opened.scheduler.isQuiet,
    abandonWaits: () => abandonUserEvents(session),
  };
}
