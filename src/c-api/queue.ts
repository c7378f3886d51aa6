// Command queues, and the steps that every `clEnqueue...` call shares.

import { CL, QUERIES } from "./constants.js";
import { ApiContext } from "./context.js";
import { checkDevice } from "./device.js";
import { hex, invalid, refuse } from "./errors.js";
import { ApiObject, checkSameContext, DEVICE } from "./objects.js";
import { NO_PROPERTIES, type Properties, readProperties } from "./properties.js";
import { answer, type Question } from "./queries.js";
import type { Command } from "./scheduling/command.js";
import { ApiEvent } from "./scheduling/event.js";
import type { Session } from "./session.js";

/** The last three parameters of every command. */
export type Ordering = [waitCount: number, waitList: number, eventResult: number];

const NO_EVENTS: readonly ApiEvent[] = [];

export class ApiQueue extends ApiObject {
  static readonly noun = "command queue";
  static readonly invalid = "CL_INVALID_COMMAND_QUEUE";

  /** The sequence number of its last command on the timeline. */
  lastIssued = 0;
  readonly profiling: boolean;
  private readonly inOrder: boolean;
  private readonly held = new Set<ApiEvent>();
  /** The held command that every later one must follow: the last, or in an out-of-order queue the last barrier. */
  private gate: ApiEvent | undefined;

  constructor(
    session: Session,
    readonly context: ApiContext,
    readonly flags: number,
    readonly properties: Properties,
  ) {
    super(session.objects, context);
    this.profiling = (flags & CL.QUEUE_PROFILING_ENABLE) !== 0;
    this.inOrder = (flags & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) === 0;
  }

  get holdsCommands(): boolean {
    return this.held.size > 0;
  }

  /** The held commands that a new one must follow, whatever its wait list says. */
  predecessors(commandType: number, waitList: readonly ApiEvent[]): readonly ApiEvent[] {
    if (this.held.size === 0) return NO_EVENTS;
    const followsAll = waitList.length === 0 && [CL.COMMAND_MARKER, CL.COMMAND_BARRIER].includes(commandType);
    if (followsAll && !this.inOrder) return [...this.held];
    return this.gate ? [this.gate] : NO_EVENTS;
  }

  addHeld(event: ApiEvent): void {
    this.held.add(event);
    if (this.inOrder || event.commandType === CL.COMMAND_BARRIER) this.gate = event;
  }

  removeHeld(event: ApiEvent): void {
    this.held.delete(event);
    if (this.gate === event) this.gate = undefined;
  }
}

function readWaitList(session: Session, queue: ApiQueue, count: number, list: number): readonly ApiEvent[] {
  if (count === 0 && list === 0) return NO_EVENTS;
  if (count === 0 || list === 0) {
    refuse("CL_INVALID_EVENT_WAIT_LIST", `The wait list is ${list ? "given" : "NULL"}, but its length is ${count}.`);
  }
  return session.heap.words(list, count).map((handle) => {
    const event = session.objects.get(ApiEvent, handle, "CL_INVALID_EVENT_WAIT_LIST");
    checkSameContext(queue, event);
    return event;
  });
}

/** Enqueues a command. It gives the event if `keep` is set, and the caller then owns a reference to it. */
export function enqueue(
  session: Session,
  queue: ApiQueue,
  command: Command,
  [waitCount, waitList, eventResult]: Ordering,
  keep = false,
): ApiEvent | undefined {
  const { heap } = session;
  const waits = readWaitList(session, queue, waitCount, waitList);
  if (eventResult !== 0) heap.check(eventResult, 4);
  const event = session.device.scheduler.enqueue(queue, command, waits, eventResult !== 0);
  if (!event) return undefined;
  heap.setWord(eventResult, event.handle);
  if (keep && eventResult !== 0) event.retain();
  if (!keep && eventResult === 0) event.release();
  return event;
}

/** Enqueues a command, and if `blocking` is set, gives a promise of its status. */
export function enqueueAndWait(
  session: Session,
  queue: ApiQueue,
  command: Command,
  ordering: Ordering,
  blocking: number,
): Promise<number> | undefined {
  if (!blocking) return void enqueue(session, queue, command, ordering);
  const { scheduler } = session.device;
  // A write has its own copy of the data. So long as nothing could show that it is still running, it need not wait.
  const unseen = command.takes && scheduler.isQuiet && !queue.holdsCommands && ordering.every((word) => word === 0);
  if (unseen) return void enqueue(session, queue, command, ordering);
  session.checkCanWait();
  const event = enqueue(session, queue, command, ordering, true) ?? marker(session, queue);
  return statusAfter(session, event);
}

const marker = (session: Session, queue: ApiQueue): ApiEvent =>
  session.device.scheduler.enqueue(queue, { type: CL.COMMAND_MARKER }, NO_EVENTS, true) as ApiEvent;

async function statusAfter(session: Session, event: ApiEvent): Promise<number> {
  const { scheduler } = session.device;
  await scheduler.wait(event);
  if (event.references > 0) event.release();
  return scheduler.timeline.takeFailure() || event.status;
}

const HOST_FLAGS = CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL.QUEUE_PROFILING_ENABLE;

function createQueue(session: Session, context: ApiContext, flags: number, properties: Properties): number {
  const onDevice = CL.QUEUE_ON_DEVICE | CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (flags >= 2 * CL.QUEUE_ON_DEVICE_DEFAULT) invalid(`The queue's properties, ${hex(flags)}, have unknown bits.`);
  if (flags & ~HOST_FLAGS) {
    const code = (flags & onDevice) === onDevice ? "CL_INVALID_QUEUE_PROPERTIES" : "CL_INVALID_VALUE";
    refuse(code, "WebGPU has no queues on the device. Enqueue kernels from the host.");
  }
  if (properties.values.has(QUERIES.QUEUE_SIZE)) invalid("Only a queue on the device has a CL_QUEUE_SIZE.");
  return new ApiQueue(session, context, flags, properties).handle;
}

export function clCreateCommandQueue(session: Session, handle: number, device: number, flags: number): number {
  const context = session.objects.get(ApiContext, handle);
  checkDevice(session, device);
  return createQueue(session, context, flags, NO_PROPERTIES);
}

export function clCreateCommandQueueWithProperties(
  session: Session,
  handle: number,
  device: number,
  list: number,
): number {
  const context = session.objects.get(ApiContext, handle);
  checkDevice(session, device);
  const properties = readProperties(
    session.heap,
    list,
    8,
    [QUERIES.QUEUE_PROPERTIES, QUERIES.QUEUE_SIZE],
    "CL_INVALID_VALUE",
  );
  return createQueue(session, context, properties.values.get(QUERIES.QUEUE_PROPERTIES) ?? 0, properties);
}

export function clRetainCommandQueue(session: Session, queue: number): void {
  session.objects.get(ApiQueue, queue).retain();
}

export function clReleaseCommandQueue(session: Session, queue: number): void {
  session.objects.get(ApiQueue, queue).release();
  session.gpu.queue.flush();
}

export function clGetCommandQueueInfo(session: Session, handle: number, ...question: Question): void {
  const queue = session.objects.get(ApiQueue, handle);
  if (question[0] === QUERIES.QUEUE_SIZE) refuse("CL_INVALID_COMMAND_QUEUE", "Only a queue on the device has a size.");
  answer(session.heap, question, {
    QUEUE_CONTEXT: queue.context.handle,
    QUEUE_DEVICE: DEVICE,
    QUEUE_REFERENCE_COUNT: queue.references,
    QUEUE_PROPERTIES: BigInt(queue.flags),
    QUEUE_PROPERTIES_ARRAY: queue.properties.bytes,
    QUEUE_DEVICE_DEFAULT: 0,
  });
}

export function clFlush(session: Session, queue: number): void {
  session.objects.get(ApiQueue, queue);
  session.gpu.queue.flush();
}

export function clFinish(session: Session, handle: number): number | Promise<number> {
  const queue = session.objects.get(ApiQueue, handle);
  const { timeline } = session.device.scheduler;
  if (queue.lastIssued <= timeline.ended && !queue.holdsCommands) return timeline.takeFailure();
  session.checkCanWait();
  return statusAfter(session, marker(session, queue));
}

export function clEnqueueMarkerWithWaitList(session: Session, queue: number, ...ordering: Ordering): void {
  enqueue(session, session.objects.get(ApiQueue, queue), { type: CL.COMMAND_MARKER }, ordering);
}

export function clEnqueueBarrierWithWaitList(session: Session, queue: number, ...ordering: Ordering): void {
  enqueue(session, session.objects.get(ApiQueue, queue), { type: CL.COMMAND_BARRIER }, ordering);
}

export function clEnqueueMarker(session: Session, queue: number, eventResult: number): void {
  session.objects.get(ApiQueue, queue);
  if (eventResult === 0) invalid("A marker needs somewhere to put its event.");
  clEnqueueMarkerWithWaitList(session, queue, 0, 0, eventResult);
}

export function clEnqueueBarrier(session: Session, queue: number): void {
  clEnqueueBarrierWithWaitList(session, queue, 0, 0, 0);
}

export function clEnqueueWaitForEvents(session: Session, queue: number, count: number, list: number): void {
  session.objects.get(ApiQueue, queue);
  if (count === 0) invalid("The list of events is empty.");
  for (const event of session.heap.words(list, count)) session.objects.get(ApiEvent, event);
  clEnqueueBarrierWithWaitList(session, queue, count, list, 0);
}
