// What to say of a name that belongs to OpenCL C, but not to this version of it or not to what WebGPU can do.

const ENQUEUE_REMEDY = "launch the kernel from the host, where enqueueLoop can repeat it without a readback";
export const NO_BLOCKS = `blocks are part of device-side enqueue, which WebGPU lacks; call a function, or ${ENQUEUE_REMEDY}`;

const NEVER: readonly [RegExp, string][] = [
  [
    /^(pipe|reserve_id_t|CLK_NULL_RESERVE_ID|is_valid_reserve_id|get_pipe_\w+_packets|((work|sub)_group_)?(reserve_|commit_)?(read|write)_pipe)$/,
    "belongs to pipes, which WebGPU lacks; pass a buffer, and take places in it with an atomic counter",
  ],
  [
    /^(enqueue_(kernel|marker)|queue_t|clk_event_t|ndrange_(t|[123]D)|get_default_queue|get_kernel_\w+_(size|multiple|ndrange)|(retain|release|create_user|is_valid)_event|set_user_event_status|capture_event_profiling_info|kernel_enqueue_flags_t|CLK_(ENQUEUE_\w+|NULL_(EVENT|QUEUE)))$/,
    `belongs to device-side enqueue, which WebGPU lacks; ${ENQUEUE_REMEDY}`,
  ],
  [/^image2d_\w*(depth|msaa)\w*$/, "is a depth or multisample image, which is not supported; use an image2d_t"],
  [/^(half|float)32$/, "is Qualcomm's vector of 32 lanes, which is not supported; use two of 16"],
  [/^qcom_/, "is Qualcomm's own built-in, which is not supported; use the kernel's portable version"],
  [/^mem(cpy|move|set)$/, "is not part of OpenCL C; put '__builtin_' before it"],
  [/^(malloc|calloc|free)$/, "is not part of OpenCL C; take the memory from a buffer that the host passes"],
];

const LATER =
  /^(atomic_(u?int|u?long|half|float|double|flag|\w+_t)|memory_order(_\w+)?|ATOMIC_(VAR|FLAG)_INIT|(__)?generic|to_(global|local|private)|get_fence)$/;

const NEEDS_LATER_VERSION = "is not part of OpenCL C 1.2; build with -cl-std=CL2.0";

/** Why an undeclared name cannot be used, if it is known. */
export function whyUnavailable(name: string, isModern: boolean): string | undefined {
  const reason = !isModern && LATER.test(name) ? NEEDS_LATER_VERSION : NEVER.find(([names]) => names.test(name))?.[1];
  return reason && `'${name}' ${reason}`;
}
