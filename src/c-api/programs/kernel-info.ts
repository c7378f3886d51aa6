// The queries about a kernel.

import type { KernelArgInfo } from "../../index.js";
import { CL, QUERIES } from "../constants.js";
import { checkDevice } from "../device.js";
import { preferredGroupMultiple } from "../device-info.js";
import { invalid, refuse } from "../errors.js";
import { type Answers, answer, type Question } from "../queries.js";
import type { Session } from "../session.js";
import { ApiKernel } from "./kernel.js";

const product = (numbers: readonly number[]): number => numbers.reduce((a, b) => a * b, 1);

export function clGetKernelInfo(session: Session, handle: number, ...question: Question): void {
  const { kernel, references, root, program } = session.objects.get(ApiKernel, handle);
  answer(session.heap, question, {
    KERNEL_FUNCTION_NAME: kernel.name,
    KERNEL_NUM_ARGS: kernel.args.length,
    KERNEL_REFERENCE_COUNT: references,
    KERNEL_CONTEXT: root.handle,
    KERNEL_PROGRAM: program.handle,
    KERNEL_ATTRIBUTES: kernel.attributes,
  });
}

const constantFor = (prefix: string, word: string): number => CL[`${prefix}${word.toUpperCase()}` as keyof typeof CL];

function qualifierBits({ qualifiers, addressSpace }: KernelArgInfo): number {
  const written = Object.entries(qualifiers ?? {}).map(([word, has]) =>
    has ? constantFor("KERNEL_ARG_TYPE_", word) : 0,
  );
  return written.reduce((a, b) => a | b, addressSpace === "constant" ? CL.KERNEL_ARG_TYPE_CONST : 0);
}

export function clGetKernelArgInfo(session: Session, handle: number, index: number, ...question: Question): void {
  const parameter = session.objects.get(ApiKernel, handle).parameter(index);
  answer(session.heap, question, {
    KERNEL_ARG_NAME: parameter.name,
    KERNEL_ARG_TYPE_NAME: parameter.typeName ?? parameter.type,
    KERNEL_ARG_ADDRESS_QUALIFIER: constantFor("KERNEL_ARG_ADDRESS_", parameter.addressSpace),
    KERNEL_ARG_ACCESS_QUALIFIER: constantFor("KERNEL_ARG_ACCESS_", parameter.access ?? "none"),
    KERNEL_ARG_TYPE_QUALIFIER: BigInt(qualifierBits(parameter)),
  });
}

/** With one device, the program need not name it. */
function kernelOnDevice(session: Session, handle: number, device: number): ApiKernel {
  const kernel = session.objects.get(ApiKernel, handle);
  if (device !== 0) checkDevice(session, device);
  return kernel;
}

export function clGetKernelWorkGroupInfo(
  session: Session,
  handle: number,
  device: number,
  ...question: Question
): void {
  const { kernel, localMemoryBytes } = kernelOnDevice(session, handle, device);
  answer(session.heap, question, {
    KERNEL_WORK_GROUP_SIZE: session.gpu.info.limits.maxWorkGroupSize,
    KERNEL_COMPILE_WORK_GROUP_SIZE: kernel.requiredLocalSize ?? [0, 0, 0],
    KERNEL_LOCAL_MEM_SIZE: BigInt(localMemoryBytes),
    KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: preferredGroupMultiple(session.gpu),
    // The least that a work-item needs. What it gets is up to the shader of each launch.
    KERNEL_PRIVATE_MEM_SIZE: 0n,
  });
}

export function clGetKernelSubGroupInfo(
  session: Session,
  handle: number,
  device: number,
  name: number,
  inputBytes: number,
  input: number,
  capacity: number,
  destination: number,
  sizeResult: number,
): void {
  const { kernel } = kernelOnDevice(session, handle, device);
  const { features, limits } = session.gpu.info;
  if (!features.includes("__opencl_c_subgroups")) refuse("CL_INVALID_OPERATION", "The device has no sub-groups.");
  const size = kernel.requiredSubGroupSize ?? preferredGroupMultiple(session.gpu);
  const readInput = (most: number): number[] => {
    if (inputBytes === 0 || inputBytes % 4 !== 0 || inputBytes > 4 * most)
      invalid(`The input has ${inputBytes} bytes.`);
    return session.heap.words(input, inputBytes / 4);
  };
  const answers: Answers = {
    KERNEL_MAX_NUM_SUB_GROUPS: Math.ceil(limits.maxWorkGroupSize / size),
    KERNEL_COMPILE_NUM_SUB_GROUPS: 0,
  };
  if (name === QUERIES.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT) {
    const items = readInput(1)[0] * size;
    const local = items <= Math.min(limits.maxWorkGroupSize, limits.maxWorkItemSizes[0]) ? [items, 1, 1] : [0, 0, 0];
    // The room for the answer says how many dimensions are wanted.
    answers.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT = local.slice(0, Math.max(capacity >> 2, 1));
  } else if (
    name === QUERIES.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE ||
    name === QUERIES.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE
  ) {
    answers.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE = Math.ceil(product(readInput(3)) / size);
    answers.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE = size;
  }
  answer(session.heap, [name, capacity, destination, sizeResult], answers);
}

export { clGetKernelSubGroupInfo as clGetKernelSubGroupInfoKHR };
