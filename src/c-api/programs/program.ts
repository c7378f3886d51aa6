// Program objects: making them and asking about them.

import type { Program } from "../../index.js";
import { CL, ERRORS, QUERIES } from "../constants.js";
import { ApiContext } from "../context.js";
import { checkDevice, checkDeviceList } from "../device.js";
import { asRefusal, invalid, refuse } from "../errors.js";
import { decodeText, terminated } from "../heap.js";
import { ApiObject, DEVICE } from "../objects.js";
import { type Answers, answer, type Question } from "../queries.js";
import type { Session } from "../session.js";
import { bytesOf, openBinary, type Product } from "./binaries.js";

export class ApiProgram extends ApiObject {
  static readonly noun = "program";
  static readonly invalid = "CL_INVALID_PROGRAM";

  status = CL.BUILD_NONE;
  options = "";
  log = "";
  product: Product | undefined;
  /** It cannot be built again while it has any. */
  kernelCount = 0;

  /** A program has source, unless it was loaded or linked. */
  constructor(
    session: Session,
    context: ApiContext,
    readonly sourceBytes?: Uint8Array,
  ) {
    super(session.objects, context);
  }

  get source(): string | undefined {
    return this.sourceBytes && decodeText(this.sourceBytes);
  }

  /** As on other drivers, an executable that was loaded from a binary works even if it is never built. */
  get executable(): Program {
    const built = this.status === CL.BUILD_IN_PROGRESS ? undefined : this.product?.executable;
    return built ?? refuse("CL_INVALID_PROGRAM_EXECUTABLE", "The program has not been built. Call clBuildProgram.");
  }
}

export function clCreateProgramWithSource(
  session: Session,
  handle: number,
  count: number,
  strings: number,
  lengthList: number,
): number {
  const context = session.objects.get(ApiContext, handle);
  const { heap } = session;
  if (count === 0) invalid("There are no strings of source.");
  const lengths = lengthList ? heap.words(lengthList, count) : [];
  const pieces = heap.words(strings, count).map((pointer, index) => {
    const bytes = lengths[index] ? heap.bytes(pointer, lengths[index]) : heap.stringBytes(pointer);
    // A length from `sizeof`, or from a file's size with room for the NUL, counts more than the text.
    return bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
  });
  const source = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    source.set(piece, at);
    at += piece.length;
  }
  return new ApiProgram(session, context, source).handle;
}

export function clCreateProgramWithBinary(
  session: Session,
  handle: number,
  deviceCount: number,
  devices: number,
  lengths: number,
  binaries: number,
  statusResults: number,
): Promise<number> {
  const context = session.objects.get(ApiContext, handle);
  const { heap } = session;
  checkDeviceList(session, deviceCount, devices);
  const setStatus = (status: number): void => {
    for (let index = 0; statusResults && index < deviceCount; index++) heap.setWord(statusResults + 4 * index, status);
  };
  const [length, pointer] = [heap.word(lengths), heap.word(binaries)];
  if (length === 0 || pointer === 0) {
    setStatus(ERRORS.CL_INVALID_VALUE);
    invalid("The binary is empty or NULL.");
  }
  session.checkCanWait();
  return openBinary(session.gpu, heap.bytes(pointer, length).slice()).then(
    (product) => {
      setStatus(CL.SUCCESS);
      return Object.assign(new ApiProgram(session, context), { product }).handle;
    },
    (error) => {
      setStatus(ERRORS.CL_INVALID_BINARY);
      return refuse("CL_INVALID_BINARY", asRefusal(error).message);
    },
  );
}

export function clRetainProgram(session: Session, program: number): void {
  session.objects.get(ApiProgram, program).retain();
}

export function clReleaseProgram(session: Session, program: number): void {
  session.objects.get(ApiProgram, program).release();
}

/** The answers that take work, or that an unbuilt program cannot give. */
function answersOnDemand(session: Session, program: ApiProgram, [name, capacity, destination]: Question): Answers {
  const binary = (): Uint8Array => (program.product ? bytesOf(program.product) : new Uint8Array());
  switch (name) {
    case QUERIES.PROGRAM_SOURCE:
      return { PROGRAM_SOURCE: terminated(program.sourceBytes ?? new Uint8Array()) };
    case QUERIES.PROGRAM_BINARY_SIZES:
      return { PROGRAM_BINARY_SIZES: [binary().length] };
    case QUERIES.PROGRAM_BINARIES: {
      // The caller's array already holds a pointer, and the binary goes where that points.
      const pointer = destination && capacity >= 4 ? session.heap.word(destination) : 0;
      const bytes = pointer ? binary() : undefined;
      if (bytes) session.heap.bytes(pointer, bytes.length).set(bytes);
      return { PROGRAM_BINARIES: [pointer] };
    }
    case QUERIES.PROGRAM_NUM_KERNELS:
    case QUERIES.PROGRAM_KERNEL_NAMES: {
      const { kernelNames } = program.executable;
      return { PROGRAM_NUM_KERNELS: kernelNames.length, PROGRAM_KERNEL_NAMES: kernelNames.join(";") };
    }
    default:
      return {};
  }
}

export function clGetProgramInfo(session: Session, handle: number, ...question: Question): void {
  const program = session.objects.get(ApiProgram, handle);
  answer(session.heap, question, {
    PROGRAM_REFERENCE_COUNT: program.references,
    PROGRAM_CONTEXT: program.root.handle,
    PROGRAM_NUM_DEVICES: 1,
    PROGRAM_DEVICES: [DEVICE],
    PROGRAM_IL: [],
    PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: false,
    PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: false,
    ...answersOnDemand(session, program, question),
  });
}

export function clGetProgramBuildInfo(session: Session, handle: number, device: number, ...question: Question): void {
  const { status, options, log, product } = session.objects.get(ApiProgram, handle);
  checkDevice(session, device);
  answer(session.heap, question, {
    PROGRAM_BUILD_STATUS: status,
    PROGRAM_BUILD_OPTIONS: options,
    PROGRAM_BUILD_LOG: log,
    PROGRAM_BINARY_TYPE: product?.type ?? CL.PROGRAM_BINARY_TYPE_NONE,
    PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: product?.executable?.globalVariableBytes ?? 0,
  });
}
