// Tells of a device's loss. A promise never forgets a handler, so one handler serves all of a device's listeners,
// and a context that stops listening can be collected while the device lives on.

import { CLError } from "../../compiler/errors.js";

type Listener = (error: CLError) => void;

class LossWatch {
  readonly listeners = new Set<Listener>();
  error: CLError | undefined;

  constructor(device: GPUDevice) {
    device.lost.then(({ reason, message }) => {
      this.error = new CLError(
        "CL_DEVICE_NOT_AVAILABLE",
        `The GPU device was lost (${message.trim() || reason}), and its buffers with it. Create a new context.`,
      );
      for (const listener of this.listeners) listener(this.error);
    });
  }
}

const watches = new WeakMap<GPUDevice, LossWatch>();

export function lossWatchOf(device: GPUDevice): Readonly<LossWatch> {
  const watch = watches.get(device) ?? new LossWatch(device);
  watches.set(device, watch);
  return watch;
}
