// The checked syntax tree. Every expression has its type, every conversion is a node, and constants are folded.

import type { BinaryOp, CompareOp, Scalar, UnaryOp, Variable } from "../ir/nodes.js";
import type { AddressSpace } from "../ir/types.js";
import type { Triple } from "../program.js";
import type { Token } from "./token.js";
import type { CType, FunctionType, Member, Qualified } from "./types.js";

export type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** A variable, a parameter, a string or a compound literal. */
export interface CObject extends Qualified {
  readonly kind: "object";
  readonly name: string;
  readonly at: Token;
  readonly space: AddressSpace;
  /** An initialiser may complete an array's type. */
  type: CType;
  /** The value of a scalar or vector that cannot change. */
  constant?: Constant;
  /** For an object in `__constant` or `__global`. It has no bytes until it is defined. */
  storage?: Writable<Variable>;
  /** Other translation units may name it. */
  external?: boolean;
  /** Declared with no initialiser, so it is zero unless a later declaration gives one. */
  tentative?: boolean;
  /** It is in `__global` only because the language is OpenCL C 2.0: the same words put it in `__constant` before. */
  mayBeConstant?: boolean;
  usedAsConstant?: boolean;
  /** The most that any value stored in this `size_t` so far has grown. */
  growth?: Growth;
  /** For an integer: it has been given a pointer's value, or one from the host or a buffer. */
  origin?: "pointer" | "outside";
  addressTaken?: boolean;
  assigned?: boolean;
  /** Counts the mentions of its name, and those of them that only measure it or read a value from it. */
  uses: number;
  reads: number;
}

export interface CFunction {
  readonly kind: "function";
  readonly name: string;
  readonly type: FunctionType;
  at: Token;
  kernel: boolean;
  isStatic: boolean;
  isInline: boolean;
  overloadable: boolean;
  alwaysInline: boolean;
  /** Where an integer that it returns came from. */
  origin?: CObject["origin"];
  requiredLocalSize?: Triple;
  requiredSubGroupSize?: number;
  /** What is wrong with the size that it asks for. */
  badSubGroupSize?: { readonly at: Token; readonly message: string };
  /** The text of each attribute that concerns its launch. */
  readonly launchAttributes: Set<string>;
  definition?: Definition;
  /** Parses a library function's body, which waits for its first use. */
  define?: () => void;
}

/** What an ordinary identifier means. */
export type Entity = { readonly at?: Token } & (
  | CObject
  | { readonly kind: "typedef"; readonly named: Qualified }
  | { readonly kind: "enumerator"; value: Constant }
  | { readonly kind: "functions"; readonly overloads: CFunction[] }
  // Its declaration had an error, so its uses get none.
  | { readonly kind: "invalid" }
);

export interface Definition {
  readonly params: readonly CObject[];
  readonly body: Block;
  /** Each function called, with the place of its first call. */
  readonly calls: Map<CFunction, Token>;
  usesGroups: boolean;
  hasGoto: boolean;
}

type Node<Kind extends string, Fields = unknown> = { readonly kind: Kind; readonly at: Token } & Readonly<Fields>;
type Typed<Kind extends string, Fields = unknown> = Node<Kind, Fields> & {
  readonly type: CType;
  /** Present if the expression designates an object. */
  readonly place?: Qualifiers;
  /** For a `size_t`, the same computation in 64 bits. */
  readonly wide?: Expr;
  /** For a `size_t`, how likely it is to have outgrown 32 bits. */
  readonly growth?: Growth;
  /** For a `float` that C makes a `double` by an unsuffixed literal, the same computation as that. */
  readonly precise?: Precise;
};

export interface Precise {
  readonly value: Expr;
  /** No `float` of the program's went into it, so every driver computes the same. */
  readonly fromIntegers: boolean;
}

/** A `product` may be an ordinary index. A `hash` is meant to overflow. */
export type Growth = "product" | "hash";

interface Qualifiers {
  readonly space: AddressSpace;
  readonly const?: boolean;
  readonly volatile?: boolean;
  readonly atomic?: boolean;
}

/**
 * One scalar for each lane; a pointer or a sampler has one. A `weak` constant is a `double` that comes of unsuffixed
 * literals in a program without doubles, and becomes a `float` as soon as it meets anything but a constant.
 */
export type Constant = Typed<"constant", { values: readonly Scalar[]; weak?: boolean }>;
/** Stands for a value that the enclosing assignment or conditional has already computed. */
export type Held = Typed<"held">;
export type Conditional = Typed<"conditional", { condition: Expr; whenTrue: Expr; whenFalse: Expr }>;
export type Assign = Typed<"assign", { target: Expr; operand: Expr; update?: Update }>;

/** How a compound assignment computes `value` from the target's `old` value and the `operand`. */
interface Update {
  readonly old: Held;
  readonly operand: Held;
  readonly value: Expr;
  readonly postfix: boolean;
}

/** An expression whose `left` operand is evaluated first. Source can chain any number of these. */
export type Chained =
  // `fenced` keeps a product from being contracted.
  | Typed<"binary", { op: BinaryOp; left: Expr; right: Expr; fenced?: boolean }>
  | Typed<"compare", { op: CompareOp; left: Expr; right: Expr }>
  | Typed<"logical", { op: "and" | "or"; left: Expr; right: Expr }>
  // A pointer moved by `right` elements.
  | Typed<"offset", { left: Expr; right: Expr; backward: boolean }>
  | Typed<"difference", { left: Expr; right: Expr; stride: number }>
  | Typed<"comma", { left: Expr; right: Expr }>
  | Typed<"convert", { left: Expr }>;

export type Expr =
  | Constant
  | Held
  | Chained
  | Conditional
  | Assign
  // A compound literal has an `initializer`.
  | Typed<"object", { object: CObject; initializer?: Initializer }>
  | Typed<"dereference", { pointer: Expr }>
  | Typed<"member", { record: Expr; member: Member }>
  | Typed<"swizzle", { vector: Expr; lanes: readonly number[] }>
  | Typed<"lane", { vector: Expr; index: Expr }>
  | Typed<"address", { operand: Expr }>
  | Typed<"unary", { op: UnaryOp; operand: Expr }>
  // A vector literal, from scalars and vectors of its lanes' type.
  | Typed<"vector", { parts: readonly Expr[] }>
  | Typed<"call", { callee: CFunction; args: readonly Expr[] }>
  | Typed<"builtin", { name: string; signature: string; args: readonly Expr[]; barrier: boolean }>
  // `texts` has the precision, if any, of each argument that `%s` prints.
  | Typed<"printf", { format: string; args: readonly Expr[]; texts: ReadonlyMap<number, Precision> }>
  // `to_global` or one of its kin: the generic pointer if it points into the result's space, and otherwise null.
  | Typed<"narrow", { pointer: Expr }>
  // `source` is a pointer, or for `memset` the byte.
  | Typed<"bytes", { fn: "memcpy" | "memmove" | "memset"; target: Expr; source: Expr; count: Expr }>
  // Stores the wrapped result through `target`, and gives whether it differs from the exact one.
  | Typed<"overflow", { op: "add" | "sub" | "mul"; operands: readonly Expr[]; target: Expr }>
  // `({ ...; result; })`
  | Typed<"statements", { body: Block; result?: Expr }>;

/** `*` takes it from the argument before. */
export type Precision = number | "*" | undefined;

export type ExprOf<Kind extends Expr["kind"]> = Extract<Expr, { kind: Kind }>;

/** The values of an object's parts, by rising offset. One may override part of an earlier one. The rest is zero. */
export type Initializer = readonly { readonly offset: number; readonly value: Expr }[];

/** Where a statement stands: its block, and its index there. */
export interface JumpSite {
  readonly block: Block;
  readonly index: number;
}

/** A named label, or a run of `case` and `default` labels. */
export interface JumpTarget {
  readonly name: string;
  /** Counts up from 1 in source order. */
  id: number;
  site?: JumpSite;
  readonly values: Scalar[];
  isDefault?: boolean;
}

export type Goto = Node<"goto", { target: JumpTarget; site: JumpSite }>;

/** The body of every `if`, loop and `switch` is a block, with braces or without. */
export interface Block {
  readonly kind: "block";
  readonly statements: Stmt[];
  readonly site?: JumpSite;
  /** The body of a statement expression. */
  readonly inExpression?: boolean;
  /** Each `goto` for which this is the innermost block around both it and its label. */
  readonly jumps: Goto[];
}

export interface Arm {
  readonly condition: Expr;
  readonly body: Block;
}

/** What `break` or `continue` leaves. */
export interface Exit {
  uses: number;
}

export type If = Node<"if", { arms: readonly Arm[]; otherwise?: Block }>;
export type Loop = Node<
  "loop",
  { condition?: Expr; step?: Expr; body: Block; testsFirst: boolean; unroll?: number; exit: Exit; next: Exit }
>;
export type Switch = Node<"switch", { selector: Expr; body: Block; cases: readonly JumpTarget[]; exit: Exit }>;

export type Stmt =
  | Block
  | If
  | Loop
  | Switch
  | Goto
  | Node<"expression", { value: Expr }>
  | Node<"initialize", { object: CObject; initializer: Initializer }>
  | Node<"label", { target: JumpTarget }>
  | Node<"leave", { exit: Exit }>
  | Node<"return", { value?: Expr }>;
