// The one platform.

import { version as packageVersion } from "../../package.json";
import { hex, invalid, refuse } from "./errors.js";
import { PLATFORM } from "./objects.js";
import { answer, answerList, namesWithVersions, type Question, version } from "./queries.js";
import type { Session } from "./session.js";

export const VENDOR = "cleat";
export const DRIVER_VERSION = packageVersion;
export const OPENCL_VERSION = `OpenCL 3.0 cleat ${packageVersion}`;

/** Many programs pass NULL, which the specification lets an implementation take for its own platform. */
export function checkPlatform(platform: number): void {
  if (platform !== 0 && platform !== PLATFORM) refuse("CL_INVALID_PLATFORM", `${hex(platform)} is no platform.`);
}

export function checkListResults(destination: number, countResult: number): void {
  if (destination === 0 && countResult === 0) invalid("Both places for the result are NULL.");
}

export function clGetPlatformIDs(session: Session, capacity: number, destination: number, countResult: number): void {
  checkListResults(destination, countResult);
  answerList(session.heap, [[PLATFORM]], capacity, destination, countResult);
}

export function clGetPlatformInfo(session: Session, platform: number, ...question: Question): void {
  checkPlatform(platform);
  const device = typeof session.opened === "string" ? undefined : session.opened.answers;
  answer(session.heap, question, {
    PLATFORM_PROFILE: device?.DEVICE_PROFILE ?? "EMBEDDED_PROFILE",
    PLATFORM_VERSION: OPENCL_VERSION,
    PLATFORM_NUMERIC_VERSION: version(3, 0),
    PLATFORM_NAME: "cleat",
    PLATFORM_VENDOR: VENDOR,
    PLATFORM_EXTENSIONS: "",
    PLATFORM_EXTENSIONS_WITH_VERSION: namesWithVersions([]),
    PLATFORM_HOST_TIMER_RESOLUTION: 0n,
  });
}

/** Gives 1 for the one extension function. The binding makes the pointer, since each thread has its own. */
export function clGetExtensionFunctionAddress(session: Session, name: number): number {
  return Number(name !== 0 && session.heap.string(name) === "clGetKernelSubGroupInfoKHR");
}

export function clGetExtensionFunctionAddressForPlatform(session: Session, platform: number, name: number): number {
  return platform === PLATFORM ? clGetExtensionFunctionAddress(session, name) : 0;
}

/** A hint, and the compiler holds nothing that is worth freeing. */
export function clUnloadCompiler(): void {}

export function clUnloadPlatformCompiler(_session: Session, platform: number): void {
  if (platform !== PLATFORM) refuse("CL_INVALID_PLATFORM", `${hex(platform)} is no platform.`);
}
