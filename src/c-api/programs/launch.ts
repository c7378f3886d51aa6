// Enqueueing kernels.

import type { CommandEvent, CommandQueue, Range } from "../../index.js";
import { CL } from "../constants.js";
import { refuse } from "../errors.js";
import { checkSameContext } from "../objects.js";
import { ApiQueue, enqueue, type Ordering } from "../queue.js";
import type { Command } from "../scheduling/command.js";
import type { Session } from "../session.js";
import { ApiKernel } from "./kernel.js";

const PROFILED = { profile: true };

class Launch implements Command {
  constructor(
    readonly type: number,
    private readonly queue: CommandQueue,
    private readonly kernel: ApiKernel,
    private readonly range: Range,
  ) {}

  launch(profile: boolean): CommandEvent {
    const { queue, kernel, range } = this;
    return profile ? queue.enqueueKernel(kernel.kernel, range, PROFILED) : queue.enqueueKernel(kernel.kernel, range);
  }

  capture(): Command {
    const { type, queue, kernel, range } = this;
    // This makes every check of a launch, so that a held one is refused as early as any other.
    kernel.kernel.wgsl(range);
    const args = kernel.snapshot();
    return {
      type,
      uses: args.objects.filter((object) => object !== undefined),
      launch: (profile) => queue.enqueueKernel(kernel.withArguments(args), range, { profile }),
    };
  }
}

/** The runtime takes any local size for a kernel that cannot tell, but OpenCL has errors for these. */
function checkLocalSize(
  session: Session,
  { kernel }: ApiKernel,
  global: readonly number[],
  local: readonly number[],
): void {
  const { maxWorkGroupSize, maxWorkItemSizes } = session.gpu.info.limits;
  let items = 1;
  let fits = true;
  let divides = true;
  for (let axis = 0; axis < local.length; axis++) {
    items *= local[axis];
    fits &&= local[axis] <= maxWorkItemSizes[axis];
    divides &&= global[axis] % local[axis] === 0;
  }
  if (fits && items <= maxWorkGroupSize && (divides || !kernel.uniformGroups)) return;
  const subject = `Kernel '${kernel.name}': the local size ${local.join(" x ")}`;
  if (items > maxWorkGroupSize) {
    refuse("CL_INVALID_WORK_GROUP_SIZE", `${subject} is over this device's limit of ${maxWorkGroupSize} work-items.`);
  }
  if (!fits) refuse("CL_INVALID_WORK_ITEM_SIZE", `${subject} is over this device's ${maxWorkItemSizes.join(" x ")}.`);
  refuse("CL_INVALID_WORK_GROUP_SIZE", `${subject} does not divide the global size ${global.join(" x ")}.`);
}

function launch(
  session: Session,
  type: number,
  queue: ApiQueue,
  kernel: ApiKernel,
  range: Range,
  ordering: Ordering,
): void {
  checkSameContext(queue, kernel);
  kernel.checkAllSet();
  try {
    enqueue(session, queue, new Launch(type, session.gpu.queue, kernel, range), ordering);
  } catch (error) {
    // Some programs can be refused only once the launch is known.
    const { code, message } = error as { code?: string; message: string };
    if (code === "CL_BUILD_PROGRAM_FAILURE") refuse("CL_INVALID_PROGRAM_EXECUTABLE", message);
    throw error;
  }
}

export function clEnqueueNDRangeKernel(
  session: Session,
  queueHandle: number,
  kernelHandle: number,
  dimensions: number,
  offset: number,
  global: number,
  local: number,
  ...ordering: Ordering
): void {
  const { heap, objects } = session;
  const queue = objects.get(ApiQueue, queueHandle);
  const kernel = objects.get(ApiKernel, kernelHandle);
  if (dimensions < 1 || dimensions > 3) refuse("CL_INVALID_WORK_DIMENSION", `work_dim is ${dimensions}. Give 1 to 3.`);
  const range = {
    // Since OpenCL 2.1, a launch with no size succeeds and runs nothing.
    global: global ? heap.words(global, dimensions) : new Array(dimensions).fill(0),
    local: local ? heap.words(local, dimensions) : undefined,
    offset: offset ? heap.words(offset, dimensions) : undefined,
  };
  if (range.local) checkLocalSize(session, kernel, range.global, range.local);
  launch(session, CL.COMMAND_NDRANGE_KERNEL, queue, kernel, range, ordering);
}

export function clEnqueueTask(session: Session, queue: number, kernel: number, ...ordering: Ordering): void {
  const { objects } = session;
  const range = { global: 1, local: 1 };
  launch(session, CL.COMMAND_TASK, objects.get(ApiQueue, queue), objects.get(ApiKernel, kernel), range, ordering);
}
