// The entry points of optional features that WebGPU cannot give. Each checks its object, and then returns the error
// that the specification sets for a device without the feature.

import { ApiContext } from "./context.js";
import { checkDevice } from "./device.js";
import { type ErrorName, refuse } from "./errors.js";
import { MemoryObject } from "./memory/memory-object.js";
import type { ApiObject, ObjectClass } from "./objects.js";
import { ApiKernel } from "./programs/kernel.js";
import { ApiProgram } from "./programs/program.js";
import { ApiQueue } from "./queue.js";
import type { Session } from "./session.js";

type Check = (session: Session, handle: number) => void;

const is =
  (kind: ObjectClass<ApiObject>): Check =>
  (session, handle) =>
    void session.objects.get(kind, handle);

const lacks =
  (feature: string, check: Check, code: ErrorName = "CL_INVALID_OPERATION"): Check =>
  (session, handle) => {
    check(session, handle);
    refuse(code, `The device does not support ${feature}.`);
  };

const SVM = "shared virtual memory. Use buffers";
const SPIR_V = "SPIR-V. Build from OpenCL C source";
const GL = "sharing with OpenGL. A page can draw a buffer with WebGPU";

const timers = lacks("reading its timer from the host", checkDevice);
const svmCommand = lacks(SVM, is(ApiQueue));
const svmOfKernel = lacks(SVM, is(ApiKernel));
const fromGl = lacks(GL, is(ApiContext), "CL_INVALID_CONTEXT");
const glCommand = lacks(GL, is(ApiQueue), "CL_INVALID_CONTEXT");
const glQuery = lacks(GL, is(MemoryObject), "CL_INVALID_GL_OBJECT");

export const UNSUPPORTED = {
  clCreateSubDevices: lacks("partitioning", checkDevice, "CL_INVALID_VALUE"),
  clGetDeviceAndHostTimer: timers,
  clGetHostTimer: timers,
  clSetCommandQueueProperty: lacks("changing a queue's properties. Create another queue", is(ApiQueue)),
  clSetDefaultDeviceCommandQueue: lacks("queues on the device", is(ApiContext)),
  clEnqueueNativeKernel: lacks("native kernels", is(ApiQueue)),
  clCreatePipe: lacks("pipes", is(ApiContext)),
  clGetPipeInfo: lacks("pipes", is(MemoryObject), "CL_INVALID_MEM_OBJECT"),
  clCreateProgramWithBuiltInKernels: lacks("built-in kernels", is(ApiContext), "CL_INVALID_VALUE"),
  clCreateProgramWithIL: lacks(SPIR_V, is(ApiContext)),
  clSetProgramSpecializationConstant: lacks(SPIR_V, is(ApiProgram)),
  clSetProgramReleaseCallback: lacks("destructors of program-scope variables", is(ApiProgram)),
  clSVMAlloc: lacks(SVM, is(ApiContext)),
  clSVMFree: is(ApiContext),
  clSetKernelArgSVMPointer: svmOfKernel,
  clSetKernelExecInfo: svmOfKernel,
  clEnqueueSVMFree: svmCommand,
  clEnqueueSVMMemcpy: svmCommand,
  clEnqueueSVMMemFill: svmCommand,
  clEnqueueSVMMap: svmCommand,
  clEnqueueSVMUnmap: svmCommand,
  clEnqueueSVMMigrateMem: svmCommand,
  clCreateFromGLBuffer: fromGl,
  clCreateFromGLRenderbuffer: fromGl,
  clCreateFromGLTexture: fromGl,
  clCreateFromGLTexture2D: fromGl,
  clCreateFromGLTexture3D: fromGl,
  clCreateEventFromGLsyncKHR: fromGl,
  clGetGLContextInfoKHR: lacks(GL, () => {}),
  clGetGLObjectInfo: glQuery,
  clGetGLTextureInfo: glQuery,
  clEnqueueAcquireGLObjects: glCommand,
  clEnqueueReleaseGLObjects: glCommand,
};
