// Contexts. They keep a program's objects apart, and all run on the same device.

import { CL } from "./constants.js";
import { checkDeviceList, hasDeviceOfType } from "./device.js";
import { hex, invalid, refuse } from "./errors.js";
import { ApiObject, DEVICE, PLATFORM } from "./objects.js";
import { type Properties, readProperties } from "./properties.js";
import { answer, type Question } from "./queries.js";
import type { Listener, Session } from "./session.js";

export class ApiContext extends ApiObject implements Listener {
  static readonly noun = "context";
  static readonly invalid = "CL_INVALID_CONTEXT";

  constructor(
    private readonly session: Session,
    readonly properties: Properties,
    private readonly callback: number,
    private readonly userData: number,
  ) {
    super(session.objects);
  }

  notify(message: string): boolean {
    if (this.callback !== 0) this.session.callbacks.addWithText(this.callback, message, [0, 0, this.userData]);
    return this.callback !== 0;
  }
}

export function checkCallback(callback: number, userData: number): void {
  if (callback === 0 && userData !== 0) invalid("There is user data for a callback, but the callback is NULL.");
}

/** Has a C function called with the object's handle, once the object is destroyed. */
export function addDestructor(session: Session, object: ApiObject, callback: number, userData: number): void {
  if (callback === 0) invalid("The callback is NULL.");
  object.onDestroyed(() => session.callbacks.add(callback, [object.handle, userData]));
}

function readContextProperties(session: Session, list: number): Properties {
  const keys = [CL.CONTEXT_PLATFORM, CL.CONTEXT_INTEROP_USER_SYNC];
  const properties = readProperties(session.heap, list, 4, keys, "CL_INVALID_PROPERTY");
  const platform = properties.values.get(CL.CONTEXT_PLATFORM) ?? PLATFORM;
  if (platform !== PLATFORM) refuse("CL_INVALID_PLATFORM", `${hex(platform)} is no platform.`);
  if ((properties.values.get(CL.CONTEXT_INTEROP_USER_SYNC) ?? 0) > 1) {
    refuse("CL_INVALID_PROPERTY", "CL_CONTEXT_INTEROP_USER_SYNC must be CL_TRUE or CL_FALSE.");
  }
  return properties;
}

export function clCreateContext(
  session: Session,
  list: number,
  deviceCount: number,
  devices: number,
  callback: number,
  userData: number,
): number {
  const properties = readContextProperties(session, list);
  checkCallback(callback, userData);
  checkDeviceList(session, deviceCount, devices);
  return new ApiContext(session, properties, callback, userData).handle;
}

export function clCreateContextFromType(
  session: Session,
  list: number,
  types: number,
  callback: number,
  userData: number,
): number {
  const properties = readContextProperties(session, list);
  checkCallback(callback, userData);
  if (!hasDeviceOfType(session, types)) refuse("CL_DEVICE_NOT_FOUND", "The only device is a CL_DEVICE_TYPE_GPU.");
  return new ApiContext(session, properties, callback, userData).handle;
}

export function clRetainContext(session: Session, context: number): void {
  session.objects.get(ApiContext, context).retain();
}

export function clReleaseContext(session: Session, context: number): void {
  session.objects.get(ApiContext, context).release();
}

export function clGetContextInfo(session: Session, handle: number, ...question: Question): void {
  const context = session.objects.get(ApiContext, handle);
  answer(session.heap, question, {
    CONTEXT_REFERENCE_COUNT: context.references,
    CONTEXT_NUM_DEVICES: 1,
    CONTEXT_DEVICES: [DEVICE],
    CONTEXT_PROPERTIES: context.properties.bytes,
  });
}

export function clSetContextDestructorCallback(
  session: Session,
  context: number,
  callback: number,
  userData: number,
): void {
  addDestructor(session, session.objects.get(ApiContext, context), callback, userData);
}
