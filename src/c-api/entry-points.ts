// Every function that a C program may call. This table drives both the linker's binding and the dispatch.

export interface EntryPoint {
  /** A letter for each parameter: `i` has 32 bits, as pointers and sizes do, and `j` is a 64-bit field of flags. */
  readonly parameters: string;
  /** An `object` is a handle or a pointer, and the last parameter is then where the status goes. */
  readonly returns: "status" | "object" | "pointer" | "function" | "nothing";
  /** Whether it may have to wait for the GPU or the compiler. */
  readonly waits?: true;
}

const status = (parameters: string): EntryPoint => ({ parameters, returns: "status" });
const object = (parameters: string): EntryPoint => ({ parameters, returns: "object" });
const waits = (entryPoint: EntryPoint): EntryPoint => ({ ...entryPoint, waits: true });

export const ENTRY_POINTS = {
  clGetPlatformIDs: status("iii"),
  clGetPlatformInfo: status("iiiii"),
  clGetExtensionFunctionAddress: { parameters: "i", returns: "function" },
  clGetExtensionFunctionAddressForPlatform: { parameters: "ii", returns: "function" },
  clUnloadCompiler: status(""),
  clUnloadPlatformCompiler: status("i"),

  clGetDeviceIDs: status("ijiii"),
  clGetDeviceInfo: status("iiiii"),
  clRetainDevice: status("i"),
  clReleaseDevice: status("i"),

  clCreateContext: object("iiiiii"),
  clCreateContextFromType: object("ijiii"),
  clRetainContext: status("i"),
  clReleaseContext: status("i"),
  clGetContextInfo: status("iiiii"),
  clSetContextDestructorCallback: status("iii"),

  clCreateCommandQueue: object("iiji"),
  clCreateCommandQueueWithProperties: object("iiii"),
  clRetainCommandQueue: status("i"),
  clReleaseCommandQueue: status("i"),
  clGetCommandQueueInfo: status("iiiii"),
  clFlush: status("i"),
  clFinish: waits(status("i")),
  clEnqueueMarker: status("ii"),
  clEnqueueBarrier: status("i"),
  clEnqueueWaitForEvents: status("iii"),
  clEnqueueMarkerWithWaitList: status("iiii"),
  clEnqueueBarrierWithWaitList: status("iiii"),

  clCreateUserEvent: object("ii"),
  clSetUserEventStatus: status("ii"),
  clRetainEvent: status("i"),
  clReleaseEvent: status("i"),
  clSetEventCallback: status("iiii"),
  clWaitForEvents: waits(status("ii")),
  clGetEventInfo: waits(status("iiiii")),
  clGetEventProfilingInfo: waits(status("iiiii")),

  clRetainMemObject: status("i"),
  clReleaseMemObject: status("i"),
  clGetMemObjectInfo: status("iiiii"),
  clSetMemObjectDestructorCallback: status("iii"),
  clEnqueueMigrateMemObjects: status("iiijiii"),
  clEnqueueMapBuffer: waits(object("iiijiiiiii")),
  clEnqueueMapImage: waits(object("iiijiiiiiiii")),
  clEnqueueUnmapMemObject: status("iiiiii"),

  clCreateBuffer: object("ijiii"),
  clCreateBufferWithProperties: object("iijiii"),
  clCreateSubBuffer: object("ijiii"),
  clEnqueueReadBuffer: waits(status("iiiiiiiii")),
  clEnqueueWriteBuffer: waits(status("iiiiiiiii")),
  clEnqueueCopyBuffer: status("iiiiiiiii"),
  clEnqueueFillBuffer: status("iiiiiiiii"),
  clEnqueueReadBufferRect: waits(status("iiiiiiiiiiiiii")),
  clEnqueueWriteBufferRect: waits(status("iiiiiiiiiiiiii")),
  clEnqueueCopyBufferRect: status("iiiiiiiiiiiii"),

  clCreateImage: object("ijiiii"),
  clCreateImageWithProperties: object("iijiiii"),
  clCreateImage2D: object("ijiiiiii"),
  clCreateImage3D: object("ijiiiiiiii"),
  clGetImageInfo: status("iiiii"),
  clGetSupportedImageFormats: status("ijiiii"),
  clEnqueueReadImage: waits(status("iiiiiiiiiii")),
  clEnqueueWriteImage: waits(status("iiiiiiiiiii")),
  clEnqueueCopyImage: status("iiiiiiiii"),
  clEnqueueFillImage: status("iiiiiiii"),
  clEnqueueCopyImageToBuffer: status("iiiiiiiii"),
  clEnqueueCopyBufferToImage: status("iiiiiiiii"),

  clCreateSampler: object("iiiii"),
  clCreateSamplerWithProperties: object("iii"),
  clRetainSampler: status("i"),
  clReleaseSampler: status("i"),
  clGetSamplerInfo: status("iiiii"),

  clCreateProgramWithSource: object("iiiii"),
  clCreateProgramWithBinary: waits(object("iiiiiii")),
  clRetainProgram: status("i"),
  clReleaseProgram: status("i"),
  clGetProgramInfo: status("iiiii"),
  clGetProgramBuildInfo: status("iiiiii"),
  clBuildProgram: waits(status("iiiiii")),
  clCompileProgram: waits(status("iiiiiiiii")),
  clLinkProgram: waits(object("iiiiiiiii")),

  clCreateKernel: object("iii"),
  clCreateKernelsInProgram: status("iiii"),
  clCloneKernel: object("ii"),
  clRetainKernel: status("i"),
  clReleaseKernel: status("i"),
  clSetKernelArg: status("iiii"),
  clGetKernelInfo: status("iiiii"),
  clGetKernelArgInfo: status("iiiiii"),
  clGetKernelWorkGroupInfo: status("iiiiii"),
  clGetKernelSubGroupInfo: status("iiiiiiii"),
  clGetKernelSubGroupInfoKHR: status("iiiiiiii"),
  clEnqueueNDRangeKernel: status("iiiiiiiii"),
  clEnqueueTask: status("iiiii"),

  // The rest belong to optional features that the device does not have.
  clCreateSubDevices: status("iiiii"),
  clGetDeviceAndHostTimer: status("iii"),
  clGetHostTimer: status("ii"),
  clSetCommandQueueProperty: status("ijii"),
  clSetDefaultDeviceCommandQueue: status("iii"),
  clEnqueueNativeKernel: status("iiiiiiiiii"),
  clCreatePipe: object("ijiiii"),
  clGetPipeInfo: status("iiiii"),
  clCreateProgramWithBuiltInKernels: object("iiiii"),
  clCreateProgramWithIL: object("iiii"),
  clSetProgramReleaseCallback: status("iii"),
  clSetProgramSpecializationConstant: status("iiii"),
  clSVMAlloc: { parameters: "ijii", returns: "pointer" },
  clSVMFree: { parameters: "ii", returns: "nothing" },
  clSetKernelArgSVMPointer: status("iii"),
  clSetKernelExecInfo: status("iiii"),
  clEnqueueSVMFree: status("iiiiiiii"),
  clEnqueueSVMMemcpy: status("iiiiiiii"),
  clEnqueueSVMMemFill: status("iiiiiiii"),
  clEnqueueSVMMap: status("iijiiiii"),
  clEnqueueSVMUnmap: status("iiiii"),
  clEnqueueSVMMigrateMem: status("iiiijiii"),
  clCreateFromGLBuffer: object("ijii"),
  clCreateFromGLRenderbuffer: object("ijii"),
  clCreateFromGLTexture: object("ijiiii"),
  clCreateFromGLTexture2D: object("ijiiii"),
  clCreateFromGLTexture3D: object("ijiiii"),
  clCreateEventFromGLsyncKHR: object("iii"),
  clGetGLContextInfoKHR: status("iiiii"),
  clGetGLObjectInfo: status("iii"),
  clGetGLTextureInfo: status("iiiii"),
  clEnqueueAcquireGLObjects: status("iiiiii"),
  clEnqueueReleaseGLObjects: status("iiiiii"),
} satisfies Record<string, EntryPoint>;

export type EntryPointName = keyof typeof ENTRY_POINTS;
