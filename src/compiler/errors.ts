// The errors that the library throws.

export type CLErrorCode =
  | "CL_DEVICE_NOT_FOUND"
  | "CL_DEVICE_NOT_AVAILABLE"
  | "CL_COMPILER_NOT_AVAILABLE"
  | "CL_MEM_OBJECT_ALLOCATION_FAILURE"
  | "CL_OUT_OF_RESOURCES"
  | "CL_OUT_OF_HOST_MEMORY"
  | "CL_PROFILING_INFO_NOT_AVAILABLE"
  | "CL_MEM_COPY_OVERLAP"
  | "CL_IMAGE_FORMAT_MISMATCH"
  | "CL_IMAGE_FORMAT_NOT_SUPPORTED"
  | "CL_BUILD_PROGRAM_FAILURE"
  | "CL_MAP_FAILURE"
  | "CL_MISALIGNED_SUB_BUFFER_OFFSET"
  | "CL_INVALID_VALUE"
  | "CL_INVALID_CONTEXT"
  | "CL_INVALID_MEM_OBJECT"
  | "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR"
  | "CL_INVALID_IMAGE_SIZE"
  | "CL_INVALID_SAMPLER"
  | "CL_INVALID_BINARY"
  | "CL_INVALID_BUILD_OPTIONS"
  | "CL_INVALID_PROGRAM"
  | "CL_INVALID_KERNEL_NAME"
  | "CL_INVALID_KERNEL"
  | "CL_INVALID_ARG_INDEX"
  | "CL_INVALID_ARG_VALUE"
  | "CL_INVALID_ARG_SIZE"
  | "CL_INVALID_KERNEL_ARGS"
  | "CL_INVALID_WORK_DIMENSION"
  | "CL_INVALID_WORK_GROUP_SIZE"
  | "CL_INVALID_WORK_ITEM_SIZE"
  | "CL_INVALID_GLOBAL_OFFSET"
  | "CL_INVALID_GLOBAL_WORK_SIZE"
  | "CL_INVALID_OPERATION"
  | "CL_INVALID_BUFFER_SIZE";

/** Any failure of the library, under OpenCL's name for it. */
export class CLError extends Error {
  override name = "CLError";

  constructor(
    readonly code: CLErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Diagnostic extends Position {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
}

/** A program that does not build. The message is the whole build log. */
export class BuildError extends CLError {
  override name = "BuildError";

  constructor(
    log: string,
    readonly diagnostics: readonly Diagnostic[],
  ) {
    super("CL_BUILD_PROGRAM_FAILURE", log);
  }
}

/** An error in the user's source that only the launch stage can find. */
export function refusal(at: Position | undefined, message: string): BuildError {
  const { file, line, column } = at ?? { file: "<source>", line: 1, column: 1 };
  return new BuildError(`${file}:${line}:${column}: error: ${message}`, [
    { severity: "error", file, line, column, message },
  ]);
}
