// The calls that find and examine the one device.

import { CL, ERRORS } from "./constants.js";
import { hex, invalid, refuse } from "./errors.js";
import { DEVICE } from "./objects.js";
import { checkListResults, checkPlatform } from "./platform.js";
import { answer, answerList, type Question } from "./queries.js";
import type { Session } from "./session.js";

export function checkDevice(session: Session, device: number): void {
  if (device === DEVICE && typeof session.opened !== "string") return;
  refuse("CL_INVALID_DEVICE", `${device ? hex(device) : "NULL"} is no device. Get one from clGetDeviceIDs.`);
}

/** An empty list stands for all devices, where `optional` allows it. */
export function checkDeviceList(session: Session, count: number, list: number, optional = false): void {
  if (optional && count === 0 && list === 0) return;
  if (count === 0 || list === 0) invalid(`The device list is ${list ? "given" : "NULL"}, but its length is ${count}.`);
  for (const device of session.heap.words(list, count)) checkDevice(session, device);
}

/** Whether the device is of one of these types. It throws if WebGPU gave no device. */
export function hasDeviceOfType(session: Session, types: number): boolean {
  if (types === 0 || (types >= 2 * CL.DEVICE_TYPE_CUSTOM && types !== CL.DEVICE_TYPE_ALL)) {
    refuse("CL_INVALID_DEVICE_TYPE", `${hex(types)} is no device type.`);
  }
  return (types & (CL.DEVICE_TYPE_GPU | CL.DEVICE_TYPE_DEFAULT)) !== 0 && session.device !== undefined;
}

export function clGetDeviceIDs(
  session: Session,
  platform: number,
  types: number,
  capacity: number,
  destination: number,
  countResult: number,
): number {
  checkPlatform(platform);
  checkListResults(destination, countResult);
  session.heap.setWord(countResult, 0);
  const devices = hasDeviceOfType(session, types) ? [[DEVICE]] : [];
  answerList(session.heap, devices, capacity, destination, countResult);
  // Programs try one type after another, so that gets no message.
  return devices.length > 0 ? CL.SUCCESS : ERRORS.CL_DEVICE_NOT_FOUND;
}

export function clGetDeviceInfo(session: Session, device: number, ...question: Question): void {
  checkDevice(session, device);
  answer(session.heap, question, session.device.answers);
}

// A device that is not a sub-device has no count.
export { checkDevice as clReleaseDevice, checkDevice as clRetainDevice };
