// `__attribute__((...))` and `_Alignas`.

import type { Triple } from "../../program.js";
import { suggestion } from "../diagnostics.js";
import { reject } from "../rejection.js";
import type { Token } from "../token.js";
import { declaredAlignment } from "../types.js";
import type { Unit } from "../unit.js";
import { typeName } from "./declarators.js";
import { integerConstant } from "./expressions.js";
import { hasRole } from "./keywords.js";
import { startsType } from "./specifiers.js";

export interface Attributes {
  aligned?: number;
  packed?: boolean;
  overloadable?: boolean;
  alwaysInline?: boolean;
  requiredLocalSize?: Triple;
  requiredSubGroupSize?: number;
  badSubGroupSize?: { readonly at: Token; readonly message: string };
  /** The text of those that concern a kernel's launch. */
  launch?: readonly string[];
  unroll?: number;
  /** `ext_vector_type` */
  lanes?: number;
}

/** Hints that cannot change what a program computes. */
const HINTS = (
  "work_group_size_hint vec_type_hint endian nosvm unused used const pure noinline noreturn nothrow convergent " +
  "noduplicate deprecated fallthrough visibility weak warn_unused_result nonnull may_alias flatten hot cold " +
  "optnone format annotate artificial gnu_inline nodebug internal_linkage max_constant_size"
).split(" ");
const VENDOR_HINT = /^(intel|amdgpu|xcl|qcom)_/;
const MEANINGFUL = [
  "aligned",
  "packed",
  "overloadable",
  "always_inline",
  "reqd_work_group_size",
  "opencl_unroll_hint",
  "ext_vector_type",
];
const SUB_GROUP_SIZE = /^((intel|qcom)_)?reqd_sub_group_size$/;
const OF_LAUNCH = /^(\w*reqd_\w+|work_group_size_hint|vec_type_hint)$/;
/** What Qualcomm's words for a sub-group size mean on its recent GPUs. */
const NAMED_SUB_GROUP_SIZES = new Map(Object.entries({ '"half"': 64, '"full"': 128 }));
const LARGEST_SUB_GROUP = 128;
const UNSUPPORTED = ["vector_size", "mode", "address_space", "cleanup"];
/** What `aligned` with no argument means to clang, although some vectors are aligned more. */
const DEFAULT_ALIGNMENT = 16;

const plainName = (text: string): string => text.replace(/^__(.+)__$/, "$1");

export function isKnownAttribute(text: string): boolean {
  const name = plainName(text);
  return MEANINGFUL.includes(name) || HINTS.includes(name) || SUB_GROUP_SIZE.test(name);
}

/** Reads any attributes that stand here into `found`. */
export function attributes(unit: Unit, found: Attributes): Attributes {
  while (hasRole(unit.token, "attribute")) {
    unit.enter();
    if (unit.next().text === "_Alignas") alignment(unit, found);
    else {
      const openers = [unit.expect("("), unit.expect("(")];
      do if (unit.token.kind === "identifier") attribute(unit, found);
      while (unit.accept(","));
      for (const opener of openers.reverse()) unit.expect(")", opener);
    }
    unit.leave();
  }
  return found;
}

function attribute(unit: Unit, found: Attributes): void {
  const start = unit.position;
  const at = unit.next();
  const name = plainName(at.text);
  if (name === "aligned") alignment(unit, found);
  else if (name === "packed") found.packed = true;
  else if (name === "overloadable") found.overloadable = true;
  else if (name === "always_inline") found.alwaysInline = true;
  else if (name === "opencl_unroll_hint") found.unroll = unit.is("(") ? positiveIntegers(unit, at, 1)[0] : 0;
  else if (name === "ext_vector_type") found.lanes = positiveIntegers(unit, at, 1)[0];
  else if (SUB_GROUP_SIZE.test(name)) subGroupSize(unit, at, found);
  else if (name === "reqd_work_group_size") {
    const [x, y, z] = positiveIntegers(unit, at, 3);
    found.requiredLocalSize = [x, y, z];
  } else if (UNSUPPORTED.includes(name)) {
    reject(at, `the attribute '${name}' is not supported`);
  } else {
    if (!HINTS.includes(name) && !VENDOR_HINT.test(name)) {
      unit.reporter.warning(at, `unknown attribute '${name}' ignored${suggestion(name, [...MEANINGFUL, ...HINTS])}`);
    }
    if (unit.is("(")) unit.skipGroup();
  }
  if (OF_LAUNCH.test(name)) found.launch = [...(found.launch ?? []), unit.textFrom(start)];
}

/** A size that cannot be had is only noted, since it matters only to a kernel that uses its sub-groups. */
function subGroupSize(unit: Unit, name: Token, found: Attributes): void {
  const argument = unit.peek(1);
  const named = NAMED_SUB_GROUP_SIZES.get(argument.text);
  const isUndeclared = /^[A-Za-z_]/.test(argument.text) && unit.peek(2).text === ")" && !unit.scope.find(argument.text);
  if (named || isUndeclared) unit.skipGroup();
  const size = named ?? (isUndeclared ? 0 : positiveIntegers(unit, name, 1)[0]);
  if (size && size <= LARGEST_SUB_GROUP && !(size & (size - 1))) found.requiredSubGroupSize = size;
  else {
    const message = `a sub-group's size must be a power of 2 up to ${LARGEST_SUB_GROUP}, not ${size || `'${argument.text}'`}`;
    found.badSubGroupSize = { at: name, message };
  }
}

function positiveIntegers(unit: Unit, name: Token, count: number): number[] {
  const opener = unit.expect("(");
  const values: number[] = [];
  do values.push(integerConstant(unit, `the argument of '${name.text}'`));
  while (unit.accept(","));
  unit.expect(")", opener);
  if (values.length !== count || values.some((value) => value < 1 || value >= 2 ** 32)) {
    reject(name, `'${name.text}' requires ${count === 1 ? "one positive integer" : "three positive integers"}`);
  }
  return values;
}

function alignment(unit: Unit, found: Attributes): void {
  const opener = unit.token;
  let bytes = DEFAULT_ALIGNMENT;
  if (unit.accept("(")) {
    const named = startsType(unit, unit.token) ? typeName(unit) : undefined;
    bytes = named ? declaredAlignment(named) : integerConstant(unit, "the alignment");
    unit.expect(")", opener);
  }
  if (bytes < 1 || bytes > 2 ** 16 || bytes & (bytes - 1)) {
    reject(opener, "requested alignment is not a power of 2 up to 65536");
  }
  found.aligned = Math.max(found.aligned ?? 1, bytes);
}
