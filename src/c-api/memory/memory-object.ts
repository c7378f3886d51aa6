// What buffers and images share.

import { CL } from "../constants.js";
import { type ApiContext, addDestructor } from "../context.js";
import { hex, invalid } from "../errors.js";
import { ApiObject, checkSameContext, type ObjectClass } from "../objects.js";
import { type Properties, readProperties } from "../properties.js";
import { answer, type Question } from "../queries.js";
import { ApiQueue, enqueue, type Ordering } from "../queue.js";
import type { Command } from "../scheduling/command.js";
import type { Session } from "../session.js";

export interface MemorySettings {
  readonly flags: number;
  readonly byteLength: number;
  /** With `CL_MEM_USE_HOST_PTR`, the program's own copy, and otherwise 0. */
  readonly hostPointer: number;
  readonly properties: Properties;
  /** Where a sub-buffer starts in its parent. */
  readonly offset?: number;
}

export abstract class MemoryObject extends ApiObject {
  static readonly noun: string = "memory object";
  static readonly invalid = "CL_INVALID_MEM_OBJECT";

  abstract readonly type: number;
  readonly flags: number;
  readonly byteLength: number;
  readonly offset: number;
  /** For each region that is mapped, the pointer that the program has and the command that ends the mapping. */
  readonly mappings: { readonly pointer: number; readonly unmap: Command }[] = [];

  /** `owner` is the context, or the buffer whose memory this is. */
  constructor(
    protected readonly session: Session,
    owner: ApiContext | MemoryObject,
    readonly settings: MemorySettings,
  ) {
    super(session.objects, owner);
    ({ flags: this.flags, byteLength: this.byteLength, offset: this.offset = 0 } = settings);
  }

  get parentBuffer(): MemoryObject | undefined {
    return this.parent instanceof MemoryObject ? this.parent : undefined;
  }

  protected override destroy(): void {
    for (const { unmap } of this.mappings) unmap.dispose?.();
  }
}

/** No extension is offered that defines one. */
export const readMemoryProperties = (session: Session, list: number): Properties =>
  readProperties(session.heap, list, 8, [], "CL_INVALID_PROPERTY");

/** Finds a memory object for a command of this queue. */
export function operand<T extends MemoryObject>(
  session: Session,
  queue: ApiQueue,
  kind: ObjectClass<T>,
  handle: number,
): T {
  const object = session.objects.get(kind, handle);
  checkSameContext(queue, object);
  return object;
}

export function clRetainMemObject(session: Session, object: number): void {
  session.objects.get(MemoryObject, object).retain();
}

export function clReleaseMemObject(session: Session, object: number): void {
  session.objects.get(MemoryObject, object).release();
}

export function clSetMemObjectDestructorCallback(
  session: Session,
  object: number,
  callback: number,
  userData: number,
): void {
  addDestructor(session, session.objects.get(MemoryObject, object), callback, userData);
}

export function clGetMemObjectInfo(session: Session, handle: number, ...question: Question): void {
  const object = session.objects.get(MemoryObject, handle);
  answer(session.heap, question, {
    MEM_TYPE: object.type,
    MEM_FLAGS: BigInt(object.flags),
    MEM_SIZE: object.byteLength,
    MEM_HOST_PTR: object.settings.hostPointer,
    MEM_MAP_COUNT: object.mappings.length,
    MEM_REFERENCE_COUNT: object.references,
    MEM_CONTEXT: object.root.handle,
    MEM_ASSOCIATED_MEMOBJECT: object.parentBuffer?.handle ?? 0,
    MEM_OFFSET: object.offset,
    MEM_USES_SVM_POINTER: false,
    MEM_PROPERTIES: object.settings.properties.bytes,
  });
}

/** With one device there is nowhere to move to, so this only keeps its place in the order. */
export function clEnqueueMigrateMemObjects(
  session: Session,
  handle: number,
  count: number,
  list: number,
  flags: number,
  ...ordering: Ordering
): void {
  const queue = session.objects.get(ApiQueue, handle);
  if (count === 0) invalid("The list of memory objects is empty.");
  for (const object of session.heap.words(list, count)) operand(session, queue, MemoryObject, object);
  if (flags & ~(CL.MIGRATE_MEM_OBJECT_HOST | CL.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) {
    invalid(`The flags, ${hex(flags)}, have unknown bits.`);
  }
  enqueue(session, queue, { type: CL.COMMAND_MIGRATE_MEM_OBJECTS }, ordering);
}
