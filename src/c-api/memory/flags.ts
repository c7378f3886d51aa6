// The rules for `cl_mem_flags`.

import { CL } from "../constants.js";
import { hex, invalid, refuse } from "../errors.js";

const KERNEL_ACCESS = CL.MEM_READ_WRITE | CL.MEM_WRITE_ONLY | CL.MEM_READ_ONLY;
const HOST_ACCESS = CL.MEM_HOST_WRITE_ONLY | CL.MEM_HOST_READ_ONLY | CL.MEM_HOST_NO_ACCESS;
const HOST_POINTER = CL.MEM_USE_HOST_PTR | CL.MEM_ALLOC_HOST_PTR | CL.MEM_COPY_HOST_PTR;

const hasSeveralBits = (bits: number): boolean => (bits & (bits - 1)) !== 0;

export function checkFlags(flags: number, alsoAllowed = 0): void {
  if (flags & ~(KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER | alsoAllowed)) {
    invalid(`The flags, ${hex(flags)}, have unknown bits.`);
  }
  const clashes = flags & CL.MEM_USE_HOST_PTR && hasSeveralBits(flags & HOST_POINTER);
  if (clashes || hasSeveralBits(flags & KERNEL_ACCESS) || hasSeveralBits(flags & HOST_ACCESS)) {
    invalid(`The flags, ${hex(flags)}, contradict one another.`);
  }
}

export function checkHostPointer(flags: number, pointer: number): void {
  const needed = (flags & (CL.MEM_USE_HOST_PTR | CL.MEM_COPY_HOST_PTR)) !== 0;
  if (needed === (pointer !== 0)) return;
  const problem = needed ? "is NULL, but the flags have" : "is given, but the flags lack";
  refuse("CL_INVALID_HOST_PTR", `The host pointer ${problem} CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR.`);
}

/** The flags of a sub-buffer, or of an image that is a buffer's memory. */
export function inheritFlags(flags: number, parent: number): number {
  checkFlags(flags);
  if (flags & HOST_POINTER) invalid("The host pointer's flags come from the parent buffer. Leave them out.");
  const kernelAccess = flags & KERNEL_ACCESS || parent & KERNEL_ACCESS;
  const hostAccess = flags & HOST_ACCESS || parent & HOST_ACCESS;
  const widensKernel = parent & (CL.MEM_WRITE_ONLY | CL.MEM_READ_ONLY) && !(parent & kernelAccess);
  const widensHost = parent & HOST_ACCESS && !(hostAccess & (parent | CL.MEM_HOST_NO_ACCESS));
  if (widensKernel || widensHost) {
    invalid(`The flags, ${hex(flags)}, allow what those of the parent buffer, ${hex(parent)}, rule out.`);
  }
  return kernelAccess | hostAccess | (parent & HOST_POINTER);
}

export function checkHostAccess(flags: number, action: "read" | "write"): void {
  const opposite = action === "read" ? CL.MEM_HOST_WRITE_ONLY : CL.MEM_HOST_READ_ONLY;
  if (!(flags & (opposite | CL.MEM_HOST_NO_ACCESS))) return;
  refuse("CL_INVALID_OPERATION", `The memory object's CL_MEM_HOST_... flag does not let the host ${action} it.`);
}
