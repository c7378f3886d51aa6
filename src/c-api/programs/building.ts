// Building, compiling and linking.

import type { BuildSettings } from "../../index.js";
import { CL } from "../constants.js";
import { ApiContext, checkCallback } from "../context.js";
import { checkDeviceList } from "../device.js";
import { EMBEDDED_LONG, hasFullProfile } from "../device-info.js";
import { asRefusal, type ErrorName, invalid, Refusal, refuse } from "../errors.js";
import { decodeText } from "../heap.js";
import type { Session } from "../session.js";
import { executableOf, type Product } from "./binaries.js";
import { ApiProgram } from "./program.js";

interface Step {
  readonly name: string;
  /** The status for errors in the source, and for errors in the options. */
  readonly failure: ErrorName;
  readonly badOptions: ErrorName;
}

const BUILD: Step = {
  name: "clBuildProgram",
  failure: "CL_BUILD_PROGRAM_FAILURE",
  badOptions: "CL_INVALID_BUILD_OPTIONS",
};
const COMPILE: Step = {
  name: "clCompileProgram",
  failure: "CL_COMPILE_PROGRAM_FAILURE",
  badOptions: "CL_INVALID_COMPILER_OPTIONS",
};
const LINK: Step = {
  name: "clLinkProgram",
  failure: "CL_LINK_PROGRAM_FAILURE",
  badOptions: "CL_INVALID_LINKER_OPTIONS",
};

/** The linker may ignore these, and does: each unit keeps the options that it was compiled with. */
const LINK_HINTS = [
  "-cl-denorms-are-zero",
  "-cl-no-signed-zeros",
  "-cl-no-signed-zeroes",
  "-cl-unsafe-math-optimizations",
  "-cl-finite-math-only",
  "-cl-fast-relaxed-math",
  "-cl-no-subgroup-ifp",
  "-cl-kernel-arg-info",
];

type Notification = [callback: number, userData: number];
type Work = () => Promise<{ product: Product; log: string }>;

const readOptions = (session: Session, pointer: number): string => (pointer ? session.heap.string(pointer) : "");

function settingsFor(session: Session, options: string): BuildSettings {
  // Kernels see the same version and profile as the host does.
  const profile = hasFullProfile(session.gpu) ? "" : `-D__EMBEDDED_PROFILE__ -D${EMBEDDED_LONG}`;
  return {
    options: `-U__OPENCL_VERSION__ -D__OPENCL_VERSION__=300 ${profile} ${options}`,
    readHeader(path) {
      const bytes = session.host.readFile(path);
      return bytes && decodeText(bytes);
    },
  };
}

async function buildExecutable(session: Session, text: string, settings: BuildSettings): ReturnType<Work> {
  const executable = await session.gpu.buildProgram(text, settings);
  return { product: executableOf(executable), log: executable.buildLog };
}

/** Each unit's warnings are in its own log already. */
const linkExecutable = (session: Session, units: string) => buildExecutable(session, units, { options: "-w" });

/** A call with a callback may return before the work is done. It does so only where it cannot wait. */
function mustReturnAtOnce(session: Session, [callback, userData]: Notification): boolean {
  checkCallback(callback, userData);
  if (callback === 0) session.checkCanWait();
  return session.host.obstacleToWaiting() !== undefined;
}

async function run(session: Session, program: ApiProgram, step: Step, work: Work, notification: Notification) {
  const [callback, userData] = notification;
  program.status = CL.BUILD_IN_PROGRESS;
  program.hold();
  try {
    ({ product: program.product, log: program.log } = await work());
    program.status = CL.BUILD_SUCCESS;
  } catch (error) {
    const { code, message } = asRefusal(error);
    Object.assign(program, { status: CL.BUILD_ERROR, log: message, product: undefined });
    const result = step === LINK ? program.handle : 0;
    throw new Refusal(code === "CL_INVALID_BUILD_OPTIONS" ? step.badOptions : step.failure, message, result);
  } finally {
    if (callback === 0) program.drop();
    else session.callbacks.add(callback, [program.handle, userData], () => program.drop());
  }
}

/** Gives a promise to wait for, or else lets the work go on behind the program's back. */
function start(
  session: Session,
  program: ApiProgram,
  step: Step,
  work: Work,
  notification: Notification,
): Promise<void> | undefined {
  const detached = mustReturnAtOnce(session, notification);
  const done = run(session, program, step, work, notification);
  if (!detached) return done;
  done.catch((refusal) => session.report(step.name, refusal, program)).then(() => session.callbacks.runDetached());
  return undefined;
}

function checkIdle(session: Session, program: ApiProgram, deviceCount: number, devices: number): void {
  checkDeviceList(session, deviceCount, devices, true);
  if (program.status === CL.BUILD_IN_PROGRESS) refuse("CL_INVALID_OPERATION", "The program is still being built.");
  if (program.kernelCount > 0) refuse("CL_INVALID_OPERATION", "The program has kernels. Release them first.");
}

export function clBuildProgram(
  session: Session,
  handle: number,
  deviceCount: number,
  devices: number,
  optionsPointer: number,
  ...notification: Notification
): Promise<void> | undefined {
  const program = session.objects.get(ApiProgram, handle);
  checkIdle(session, program, deviceCount, devices);
  const { source, product } = program;
  const options = readOptions(session, optionsPointer);
  const work: Work = async () => {
    program.options = options;
    if (source !== undefined) return buildExecutable(session, source, settingsFor(session, options));
    if (product?.units !== undefined) return linkExecutable(session, product.units);
    return { product: product as Product, log: product?.executable.buildLog ?? "" };
  };
  if (source === undefined && !product) refuse("CL_INVALID_OPERATION", "The program has no source and no binary.");
  return start(session, program, BUILD, work, notification);
}

function readHeaders(session: Session, count: number, programs: number, names: number): Record<string, string> {
  if (count === 0 && (programs || names)) invalid("There are lists of headers, but their length is 0.");
  if (count === 0) return {};
  const nameList = session.heap.words(names, count);
  const headers = session.heap.words(programs, count).map((handle, index) => {
    const { source } = session.objects.get(ApiProgram, handle);
    return [session.heap.string(nameList[index]), source ?? refuse("CL_INVALID_OPERATION", "A header has no source.")];
  });
  // Of two headers with one name, the first counts.
  return Object.fromEntries(headers.reverse());
}

export function clCompileProgram(
  session: Session,
  handle: number,
  deviceCount: number,
  devices: number,
  optionsPointer: number,
  headerCount: number,
  headerPrograms: number,
  headerNames: number,
  ...notification: Notification
): Promise<void> | undefined {
  const program = session.objects.get(ApiProgram, handle);
  const headers = readHeaders(session, headerCount, headerPrograms, headerNames);
  checkIdle(session, program, deviceCount, devices);
  const source = program.source ?? refuse("CL_INVALID_OPERATION", "The program has no source.");
  const options = readOptions(session, optionsPointer);
  const work: Work = async () => {
    program.options = options;
    const { text, buildLog } = await session.gpu.compileUnit(source, { ...settingsFor(session, options), headers });
    return { product: { type: CL.PROGRAM_BINARY_TYPE_COMPILED_OBJECT, units: text }, log: buildLog };
  };
  return start(session, program, COMPILE, work, notification);
}

/** Gives whether the options ask for a library. */
function checkLinkOptions(options: string): boolean {
  const words: string[] = options.match(/\S+/g) ?? [];
  const isLibrary = words.includes("-create-library");
  const allowed = (word: string): boolean =>
    LINK_HINTS.includes(word) || word === "-create-library" || (isLibrary && word === "-enable-link-options");
  const unknown = words.find((word) => !allowed(word));
  if (unknown) refuse("CL_INVALID_LINKER_OPTIONS", `'${unknown}' is not an option for this link.`);
  return isLibrary;
}

export function clLinkProgram(
  session: Session,
  handle: number,
  deviceCount: number,
  devices: number,
  optionsPointer: number,
  inputCount: number,
  inputs: number,
  callback: number,
  userData: number,
): number | Promise<number> {
  const context = session.objects.get(ApiContext, handle);
  checkDeviceList(session, deviceCount, devices, true);
  if (inputCount === 0) invalid("There are no programs to link.");
  const programs = session.heap.words(inputs, inputCount).map((input) => session.objects.get(ApiProgram, input));
  mustReturnAtOnce(session, [callback, userData]);
  const options = readOptions(session, optionsPointer);
  const isLibrary = checkLinkOptions(options);
  const units = programs
    .map(({ product, status }) => (status === CL.BUILD_IN_PROGRESS ? undefined : product?.units))
    .map((text) => text ?? refuse("CL_INVALID_OPERATION", "An input is no compiled object or library."))
    .join("");
  const program = Object.assign(new ApiProgram(session, context), { options });
  const work: Work = async () =>
    isLibrary ? { product: { type: CL.PROGRAM_BINARY_TYPE_LIBRARY, units }, log: "" } : linkExecutable(session, units);
  return start(session, program, LINK, work, [callback, userData])?.then(() => program.handle) ?? program.handle;
}
