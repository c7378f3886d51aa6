// The calls that make, wait for and examine events.

import { CL, ERRORS, QUERIES } from "./constants.js";
import { ApiContext } from "./context.js";
import { invalid, Refusal, refuse } from "./errors.js";
import { checkSameContext } from "./objects.js";
import { answer, type Question } from "./queries.js";
import { ApiEvent } from "./scheduling/event.js";
import type { Session } from "./session.js";

/** Events that were found unfinished since the program last yielded. */
const polled = new Set<ApiEvent>();

/**
 * Answers a question about an event that may still be running. The GPU's news arrives only when the program yields,
 * so a second question with no yield between is taken for a polling loop, and yields. A check once a frame never does.
 */
function poll(
  session: Session,
  event: ApiEvent,
  respond: () => number | undefined,
): number | undefined | Promise<number | undefined> {
  if (event.ended) return respond();
  const { scheduler } = session.device;
  if (event.sequence > 0) scheduler.timeline.ask(event.sequence);
  if (polled.has(event) && !session.host.obstacleToWaiting()) {
    const pause = new Promise<void>((resolve) => {
      setTimeout(resolve);
      event.onChange(resolve);
    });
    return pause.then(respond);
  }
  if (polled.size === 0) queueMicrotask(() => polled.clear());
  polled.add(event);
  return respond();
}

export function clGetEventInfo(session: Session, handle: number, ...question: Question): ReturnType<typeof poll> {
  const event = session.objects.get(ApiEvent, handle);
  const respond = (): undefined => {
    answer(session.heap, question, {
      EVENT_COMMAND_QUEUE: event.isUserEvent ? 0 : event.parent?.handle,
      EVENT_CONTEXT: event.root.handle,
      EVENT_COMMAND_TYPE: event.commandType,
      EVENT_COMMAND_EXECUTION_STATUS: event.status,
      EVENT_REFERENCE_COUNT: event.references,
    });
  };
  return question[0] === QUERIES.EVENT_COMMAND_EXECUTION_STATUS ? poll(session, event, respond) : respond();
}

export function clGetEventProfilingInfo(
  session: Session,
  handle: number,
  ...question: Question
): ReturnType<typeof poll> {
  const event = session.objects.get(ApiEvent, handle);
  const { times } = event;
  if (!times) {
    refuse("CL_PROFILING_INFO_NOT_AVAILABLE", "Only a command of a queue with CL_QUEUE_PROFILING_ENABLE is timed.");
  }
  return poll(session, event, () => {
    // A program may poll with this call, so that gets no message.
    if (event.status !== CL.COMPLETE) return ERRORS.CL_PROFILING_INFO_NOT_AVAILABLE;
    answer(session.heap, question, {
      PROFILING_COMMAND_QUEUED: BigInt(times.queued),
      PROFILING_COMMAND_SUBMIT: BigInt(times.submitted),
      PROFILING_COMMAND_START: BigInt(times.start),
      PROFILING_COMMAND_END: BigInt(times.end),
      PROFILING_COMMAND_COMPLETE: BigInt(times.end),
    });
    return CL.SUCCESS;
  });
}

export function clWaitForEvents(session: Session, count: number, list: number): number | Promise<number> {
  if (count === 0) invalid("The list of events is empty.");
  const events = session.heap.words(list, count).map((handle) => session.objects.get(ApiEvent, handle));
  for (const event of events) checkSameContext(events[0], event);
  const { scheduler } = session.device;
  const outcome = (): number => {
    if (events.every(({ status }) => status === CL.COMPLETE)) return CL.SUCCESS;
    scheduler.timeline.takeFailure();
    return ERRORS.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  };
  if (events.every(({ ended }) => ended)) return outcome();
  session.checkCanWait();
  return Promise.all(events.map((event) => scheduler.wait(event))).then(outcome);
}

export function clCreateUserEvent(session: Session, context: number): number {
  return new ApiEvent(session, session.objects.get(ApiContext, context), CL.COMMAND_USER).handle;
}

export function clSetUserEventStatus(session: Session, handle: number, word: number): void {
  const event = session.objects.get(ApiEvent, handle);
  const status = word | 0;
  if (!event.isUserEvent) refuse("CL_INVALID_EVENT", "The event is a command's. Make one with clCreateUserEvent.");
  if (status > CL.COMPLETE) invalid(`The status is ${status}. Pass CL_COMPLETE or a negative number.`);
  if (event.ended) refuse("CL_INVALID_OPERATION", "The event's status has already been set.");
  event.setStatus(status);
}

const isUnset = (object: unknown): object is ApiEvent =>
  object instanceof ApiEvent && object.isUserEvent && !object.ended;

function abandon(session: Session, event: ApiEvent, reason: string): void {
  session.report("A user event failed", new Refusal("CL_INVALID_OPERATION", reason), event);
  event.setStatus(ERRORS.CL_INVALID_OPERATION);
}

/** Fails every user event that is still unset, so that a call which waits for one returns. */
export function abandonUserEvents(session: Session): void {
  for (const event of [...session.objects.all()].filter(isUnset)) {
    abandon(session, event, "The program is waiting for a user event, and nothing is left to run that could set it.");
  }
  session.callbacks.runDetached();
}

export function clSetEventCallback(
  session: Session,
  handle: number,
  status: number,
  pointer: number,
  userData: number,
): void {
  const event = session.objects.get(ApiEvent, handle);
  if (pointer === 0) invalid("The callback is NULL.");
  if (status > CL.SUBMITTED) invalid(`The status is ${status | 0}. Pass CL_SUBMITTED, CL_RUNNING or CL_COMPLETE.`);
  event.addCallback({ status, pointer, userData });
  if (event.watched && event.sequence > 0) session.device.scheduler.timeline.askSoon();
}

export function clRetainEvent(session: Session, event: number): void {
  session.objects.get(ApiEvent, event).retain();
}

export function clReleaseEvent(session: Session, handle: number): void {
  const event = session.objects.get(ApiEvent, handle);
  if (event.references === 1 && event.awaited && isUnset(event)) {
    abandon(session, event, "It was released before it was set, so the commands that wait for it cannot run.");
  }
  event.release();
}
