// The IR: structured control flow over typed immutable values and mutable locals.
//
// A function's body is a list of instructions, some of which hold further lists. An instruction with a type other
// than `void` is a value. It may be used later in its own list or in lists nested there, and nowhere else; data
// leaves a nested list through a local. Constants, parameters and addresses stand in no list and are usable anywhere.
// Passes never change a function: they build a new one, so library functions can be shared between programs.

import type { Position } from "../errors.js";
import type { LogRecord, ParamWord } from "./host-words.js";
import type { AddressSpace, Type } from "./types.js";

/** A mutable scalar, vector or pointer whose address is never taken. It reads as anything until it is set. */
export interface Local {
  readonly name: string;
  readonly type: Type;
}

/** An object in memory. One in `private` belongs to the function that names it. */
export interface Variable {
  readonly name: string;
  readonly space: AddressSpace;
  readonly size: number;
  readonly align: number;
  /** The contents of a `constant` object, or what the program's `globals` start as. `size` bytes. */
  readonly bytes?: Uint8Array;
  /** Pointers within `bytes`. The four bytes at `offset` hold a byte offset into `target`. */
  readonly pointers?: readonly { readonly offset: number; readonly target: Variable }[];
  /** Launch stage: the kernel argument that points to this object. A buffer's `size` is not known and is 0. */
  readonly argument?: number;
  /** Launch stage: several functions name this `private` object, so none of them sees all its accesses. */
  readonly shared?: boolean;
  readonly at?: Position;
}

/** Names a `block` or a `loop` for `break`. Identity is what counts. */
export interface Label {
  readonly name: string;
}

export interface Func {
  readonly name: string;
  /** A struct or union is passed as a `private*` to a copy, and returned through a leading `private*` parameter. */
  readonly params: readonly Param[];
  readonly result: Type;
  readonly body: Body;
  /** Set by `always_inline`. */
  readonly inline?: boolean;
  /** Launch stage: part of the built-in library, which places its own fences. */
  readonly library?: boolean;
  /** Launch stage: it touches memory that is not its own, or asks about its work-item. Any other callee is pure. */
  readonly procedure?: boolean;
  /** Launch stage: the sub-group size that a kernel asks the device for. */
  readonly subGroupSize?: number;
  readonly at?: Position;
}

export type Body = readonly Instr[];

/** A 64-bit integer is a bigint, a bool is 0 or 1, and anything else is its exact number. A pointer is 0, for null. */
export type Scalar = number | bigint;

/** Both operands and the result have one type. Integers wrap, and a shift count is taken modulo the lane's width. */
export type BinaryOp = "add" | "sub" | "mul" | "div" | "rem" | "and" | "or" | "xor" | "shl" | "shr";
/** Both operands have one type, pointers included. The result is a `bool` for each lane. Only `ne` holds for NaN. */
export type CompareOp = "eq" | "ne" | "lt" | "le" | "gt" | "ge";
/** `not` is logical on `bool` and bitwise on integers. */
export type UnaryOp = "neg" | "not";
export type AtomicOp = "add" | "sub" | "min" | "max" | "and" | "or" | "xor" | "exchange" | "compareExchange";
export type Combiner = "add" | "mul" | "min" | "max" | "and" | "or" | "xor";
export type WorkItemQuery =
  | "globalId"
  | "localId"
  | "groupId"
  | "globalSize"
  | "localSize"
  | "enqueuedLocalSize"
  | "numGroups"
  | "globalOffset"
  | "workDim";

/** Launch stage: a WGSL array that holds one or more variables. A `private` one is shared between functions. */
export interface Storage {
  readonly name: string;
  readonly kind: "buffer" | "log" | "locks" | "scratch" | "workgroup" | "function" | "private" | "table";
  readonly element: Type;
  /** In elements; 0 where only the host knows. */
  readonly length: number;
  readonly atomic: boolean;
  readonly writable: boolean;
  /** For a `buffer`: the kernel arguments that point into it. The program's `globals` have none. */
  readonly arguments?: readonly number[];
  /** For a `table`, the contents, and for the program's `globals`, what they start as. */
  readonly words?: Uint32Array;
  /** For `scratch`: the bytes that one group needs, and the most groups that use it. */
  readonly scratch?: { readonly groupBytes: number; readonly groups: number };
}

/** Launch stage: an image argument bound as a texture. */
export interface Texture {
  readonly name: string;
  readonly argument: number;
  /** Such as `texture_2d<f32>` or `texture_storage_2d<rgba8unorm, write>`. */
  readonly wgslType: string;
}

type Node<Op extends string, Fields = unknown> = {
  readonly op: Op;
  readonly type: Type;
  readonly args: readonly Instr[];
  /** The source's name for this value, as a hint to the writer. */
  name?: string;
} & Readonly<Fields>;

interface Access {
  /** The alignment in bytes that the source promises. */
  align: number;
  volatile?: boolean;
  at?: Position;
}

export type Const = Node<"const", { value: Scalar }>;
/** Launch stage: with `varies`, it may differ between the work-items of a group. That matters only to barriers. */
export type Param = Node<"param", { index: number; varies?: boolean }>;
export type Load = Node<"load", Access>;
export type Store = Node<"store", Access>;
export type Atomic = Node<"atomic", { fn: AtomicOp; at?: Position }>;
type Call = Node<"call", { callee: Func; at?: Position }>;
/** `signature` spells the chosen overload's parameter types, in a form that only `builtins/` reads. */
export type BuiltinCall = Node<"builtin", { fn: string; signature: string; at?: Position }>;
export type Collective = Node<
  "collective",
  {
    fn: "shuffle" | "ballot" | "reduce" | "inclusive" | "exclusive";
    scope: "subGroup" | "workGroup";
    combiner?: Combiner;
    at?: Position;
  }
>;
export type If = Node<"if", { whenTrue: Body; whenFalse: Body }>;
export type Block = Node<"block", { label: Label; body: Body }>;
/** `unroll` is the pragma's count: 1 forbids unrolling, and 0 asks for all of it. */
export type Loop = Node<"loop", { label: Label; body: Body; unroll?: number }>;
export interface Case {
  readonly values: readonly number[];
  readonly body: Body;
}
export type Switch = Node<"switch", { cases: readonly Case[]; otherwise: Body }>;

export type Instr =
  // A scalar. A constant vector is a `construct` of these.
  | Const
  | Param
  | Node<"address", { variable: Variable }>
  | Node<BinaryOp>
  | Node<CompareOp>
  | Node<UnaryOp>
  // [condition, whenTrue, whenFalse]. The condition is one `bool`, or one for each lane.
  | Node<"select">
  // C's cast, lane by lane. `bool` gives 0 or 1; to get a `bool`, compare. From a `generic` pointer, it gives the
  // same pointer if that points into the new space, and otherwise null.
  | Node<"convert">
  // The same bits as another type of the same `accessBytes`. Also pointer to `u32` and back, and to any other pointer.
  | Node<"bitcast">
  // One scalar for each lane.
  | Node<"construct">
  // [vector, lane] and [vector, lane, scalar]. The lane is a `u32` and need not be constant.
  | Node<"extract">
  | Node<"insert">
  // [pointer, index]: the pointer moved by `index * stride` bytes. The index is an `i32` or a `u32`.
  | Node<"offset", { stride: number }>
  | Node<"get", { local: Local }>
  | Node<"set", { local: Local }>
  // [pointer] and [pointer, value], of any type but `bool` and `image`.
  | Load
  | Store
  // [pointer, operand] or [pointer, expected, replacement], on a scalar. Gives the old value.
  | Atomic
  | Call
  // A call to an OpenCL built-in. Linking replaces it.
  | BuiltinCall
  // The WGSL built-in function `fn`, on `bool` and 32-bit types of up to four lanes.
  | Node<"intrinsic", { fn: string }>
  // The same `f32` lanes, hidden from the driver so that it cannot contract or reassociate across them.
  // In the launch stage, one marked `ifConstant` is dropped unless its lanes turn out to be constant.
  | Node<"fence", { ifConstant?: boolean }>
  // A `u32` for the dimension 0, 1 or 2.
  | Node<"workItem", { query: WorkItemQuery; dimension: number }>
  | Node<"subgroupQuery", { query: "size" | "localId" | "id" }>
  // [value], or [value, lane] for a shuffle, or [value, cluster size] for a reduction.
  | Collective
  // `global` also orders global memory and images. With `ordersOnly` it is a `mem_fence`, which waits for nobody,
  // and orders one space alone.
  | Node<"barrier", { global: boolean; ordersOnly?: boolean; at?: Position }>
  // The arguments keep their types, with no promotion. Gives the `i32` 0, or -1 when the log is full.
  | Node<"printf", { format: string; at?: Position }>
  // An operation on the image in the first argument, which `passes/specialise/images.ts` replaces.
  | Node<"image", { fn: string; at?: Position }>
  // [condition]
  | If
  // Runs its body once.
  | Block
  // Runs its body until a `break`. C's `continue` is a `break` from a block inside the loop.
  | Loop
  // [selector], an `i32` or a `u32`. Runs one body, with no fallthrough. It is no target for `break`.
  | Switch
  // Leaves any enclosing block or loop. Like `return`, it is the last of its list.
  | Node<"break", { target: Label }>
  | Node<"return">
  | LaunchInstr;

/** What the launch stage adds as it nears WGSL. A program binary holds none of these. */
export type LaunchInstr =
  // A word that the host supplies.
  | Node<"paramWord", { word: ParamWord; label: string }>
  // [pointer]: how many `unit`s of bytes it is from the start of its only root, as a `u32`.
  | Node<"position", { unit: number }>
  // One of WGSL's `@builtin` inputs.
  | Node<"input", { builtin: string }>
  // [index], [index, element] and [index, ...operands].
  | Node<"read", { storage: Storage }>
  | Node<"write", { storage: Storage }>
  | Node<"update", { storage: Storage; fn: AtomicOp }>
  | Node<"length", { storage: Storage }>
  // The WGSL function `fn`, such as `textureLoad`, with the texture before the arguments.
  | Node<"texture", { texture: Texture; fn: string }>
  // The first word of a record in the log.
  | Node<"recordTag", { record: LogRecord }>
  // Waits for the group and gives all of it the first element of `storage`.
  | Node<"uniformRead", { storage: Storage }>;

export type Value = Instr;
export type InstrOf<Op extends Instr["op"]> = Extract<Instr, { op: Op }>;
