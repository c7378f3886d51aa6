// Initialisers, with designators and elided braces. Each is read into a tree, where a later value replaces an earlier
// one, and then flattened to a value for each offset.

import { assignable } from "../check/casts.js";
import { constantOf } from "../check/constants.js";
import { rvalue } from "../check/conversions.js";
import { pathTo } from "../check/places.js";
import { vectorLiteral } from "../check/vectors.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr, ExprOf, Initializer } from "../tree.js";
import {
  type ArrayType,
  type CType,
  elementOf,
  irType,
  isAggregate,
  isComplete,
  isIntegral,
  isRecord,
  type Member,
  type NumericType,
  type RecordType,
  sizeOf,
} from "../types.js";
import type { Unit } from "../unit.js";
import { checkLength } from "./declarators.js";
import { assignment, integerConstant } from "./expressions.js";
import { identifier } from "./keywords.js";

/** The parts given so far for a struct, union or array, by their index. */
interface Filling {
  readonly type: ArrayType | RecordType;
  children: Map<number, Tree>;
  /** A value for the whole, which the children override. Without one, the other parts are zero. */
  readonly base?: Expr;
}

type Tree = Filling | Expr;

/** An aggregate being filled, and the index of its next part. */
interface Level {
  readonly filling: Filling;
  index: number;
}

const isValue = (tree: Tree): tree is Expr => "kind" in tree;
const isText = (type: CType): type is ArrayType =>
  type.kind === "array" && isIntegral(type.element) && sizeOf(type.element) === 1;

/** Reads the initialiser of an object. Gives the type too, since that may take its length from the initialiser. */
export function initializer(unit: Unit, declared: CType): { type: CType; parts: Initializer } {
  const at = unit.token;
  const tree = read(unit, declared);
  let type = declared;
  if (type.kind === "array" && type.length === undefined) {
    const length = [...(tree as Filling).children.keys()].reduce((end, index) => Math.max(end, index + 1), 0);
    checkLength(type.element, length, at);
    type = { ...type, length };
  }
  const parts: Initializer[number][] = [];
  const flatten = (part: Tree, offset: number): void => {
    const value = isValue(part) ? part : part.base;
    if (value) parts.push({ offset, value });
    if (isValue(part)) return;
    for (const [index, child] of [...part.children].sort(([a], [b]) => a - b)) {
      flatten(child, offset + (partOf({ filling: part, index }) as Subobject).offset);
    }
  };
  flatten(tree, 0);
  return { type, parts };
}

type Subobject = Pick<Member, "type" | "offset">;

/** Gives nothing once the aggregate is full. */
function partOf({ filling: { type }, index }: Level): Subobject | undefined {
  if (type.kind !== "array") return type.members?.[index];
  const { element, length = Number.POSITIVE_INFINITY } = type;
  return index < length ? { type: element, offset: index * sizeOf(element) } : undefined;
}

/** The type of the next part, which is about to be given a value. */
function nextType(level: Level, at: Token): CType {
  const { type } =
    partOf(level) ??
    reject(at, `initializer for ${quoted(level.filling.type)}, which is empty, requires explicit braces`);
  return isComplete(type) ? type : reject(at, "a flexible array member cannot be initialized");
}

function put({ filling: { type, children }, index }: Level, tree: Tree): void {
  if (type.kind === "union") children.clear();
  children.set(index, tree);
}

function advance(level: Level): void {
  level.index = level.filling.type.kind === "union" ? Number.POSITIVE_INFINITY : level.index + 1;
}

/** Goes into the next part of the innermost level, and keeps what that part was given before. */
function descend(unit: Unit, levels: Level[], at: Token): Level {
  const outer = levels[levels.length - 1];
  const type = nextType(outer, at);
  if (!isAggregate(type)) reject(at, `designator cannot initialize a part of ${quoted(type)}`);
  const earlier = outer.filling.children.get(outer.index);
  const filling = earlier && !isValue(earlier) ? earlier : { type, children: new Map(), base: earlier };
  if (filling !== earlier) unit.imply(1, at);
  put(outer, filling);
  const level = { filling, index: 0 };
  levels.push(level);
  return level;
}

const read = (unit: Unit, type: CType): Tree =>
  unit.is("{") ? braces(unit, type) : whole(unit, type, assignment(unit));

/** What one expression gives to a part. */
function whole(unit: Unit, type: CType, given: Expr): Tree {
  if (isText(type) && isString(given)) return text(unit, type, given);
  if (type.kind === "array") reject(given.at, "array initializer must be an initializer list");
  return assignable(unit, rvalue(given), type, "initializing");
}

const isString = (expr: Expr): expr is ExprOf<"object"> => expr.kind === "object" && expr.at.kind === "string";

function text(unit: Unit, type: ArrayType, { object, at }: ExprOf<"object">): Filling {
  const all = object.storage?.bytes as Uint8Array;
  const bytes = all.subarray(0, type.length);
  // The final zero may be left out.
  if (bytes.length < all.length - 1) unit.reporter.warning(at, "initializer-string for char array is too long");
  unit.imply(bytes.length, at);
  return { type, children: new Map(Array.from(bytes, (byte, i) => [i, constantOf(type.element, byte, at)])) };
}

function braces(unit: Unit, type: CType): Tree {
  const opener = unit.next();
  unit.enter();
  let tree: Tree;
  if (isAggregate(type)) tree = aggregate(unit, type);
  else if (unit.is("}")) tree = constantOf(type, 0, opener);
  else if (type.kind === "numeric" && type.lanes > 1) tree = lanes(unit, type, opener);
  else {
    tree = read(unit, type);
    while (continuesList(unit)) skipExcess(unit, "scalar");
  }
  unit.leave();
  unit.expect("}", opener);
  return tree;
}

/** Reads a comma, and says whether another element follows it. */
const continuesList = (unit: Unit): boolean => unit.accept(",") && !unit.is("}");

function skipExcess(unit: Unit, kind: string): void {
  unit.reporter.warning(unit.token, `excess elements in ${kind} initializer`);
  while (!unit.atEnd && !unit.is(",") && !unit.is("}")) unit.skipGroup();
}

/** The lanes of a vector in braces. Those left out are zero. */
function lanes(unit: Unit, type: NumericType, at: Token): Expr {
  const given: Expr[] = [];
  do given.push(rvalue(assignment(unit)));
  while (continuesList(unit));
  let count = given.reduce((sum, part) => sum + irType(part.type).lanes, 0);
  for (; count < type.lanes; count++) given.push(constantOf(elementOf(type), 0, at));
  return vectorLiteral(type, given, at);
}

function aggregate(unit: Unit, type: Filling["type"]): Filling {
  const filling = { type, children: new Map() };
  const levels: Level[] = [{ filling, index: 0 }];
  const top = (): Level => levels[levels.length - 1];
  for (let more = !unit.is("}"); more; more = continuesList(unit)) {
    const repeats = startsDesignator(unit) ? designate(unit, levels) : 0;
    while (levels.length > 1 && !partOf(top())) {
      levels.pop();
      advance(top());
    }
    const level = top();
    if (partOf(level)) {
      element(unit, levels);
      if (repeats) repeat(unit, level, repeats);
      advance(top());
    } else skipExcess(unit, type.kind);
  }
  return filling;
}

/**
 * Reads one element. Where it has no braces of its own, `levels` descends to the first part that it fits. A vector is
 * one such part, so a scalar fills all its lanes.
 */
function element(unit: Unit, levels: Level[]): void {
  const at = unit.token;
  let level = levels[levels.length - 1];
  const given = unit.is("{") ? undefined : assignment(unit);
  if (given && isString(given) && levels.length === 1 && isText(level.filling.type) && !level.index) {
    level.filling.children = text(unit, level.filling.type, given).children;
    level.index = Number.POSITIVE_INFINITY;
    return;
  }
  const fits = (type: CType): boolean =>
    !given || !isAggregate(type) || (isText(type) ? isString(given) : isRecord(type) && type === given.type);
  while (!fits(nextType(level, at))) level = descend(unit, levels, at);
  const type = nextType(level, at);
  const tree = given ? whole(unit, type, given) : braces(unit, type);
  if (!isValue(tree) && levels.some(({ filling }) => filling.base)) {
    reject(at, "a list cannot override part of a struct that was given whole; assign to that part afterwards");
  }
  put(level, tree);
}

const startsDesignator = (unit: Unit): boolean => unit.is(".") || unit.is("[");

/** Follows a designator. Gives the number of further elements in a range, `[first ... last]`. */
function designate(unit: Unit, levels: Level[]): number {
  levels.length = 1;
  for (;;) {
    const at = unit.next();
    let repeats = 0;
    if (at.text === ".") designateMember(unit, levels, at);
    else repeats = designateElements(unit, levels[levels.length - 1], at);
    if (!startsDesignator(unit)) {
      unit.expect("=");
      return repeats;
    }
    if (repeats) reject(at, "a range must be the last part of a designator");
    descend(unit, levels, unit.token);
  }
}

function designateMember(unit: Unit, levels: Level[], at: Token): void {
  const outer = levels[levels.length - 1];
  const { type } = outer.filling;
  if (type.kind === "array") reject(at, `field designator cannot initialize ${quoted(type)}`);
  for (const [i, member] of pathTo(type, identifier(unit)).entries()) {
    const level = i ? descend(unit, levels, at) : outer;
    level.index = (level.filling.type as RecordType).members?.indexOf(member) ?? 0;
  }
}

function designateElements(unit: Unit, level: Level, opener: Token): number {
  const { type } = level.filling;
  if (type.kind !== "array") reject(opener, `array designator cannot initialize ${quoted(type)}`);
  const first = integerConstant(unit, "an array designator");
  const last = unit.accept("...") ? integerConstant(unit, "an array designator") : first;
  if (first < 0 || last < first || last >= (type.length ?? Number.POSITIVE_INFINITY)) {
    reject(opener, `array designator index (${last}) exceeds array bounds`);
  }
  unit.expect("]", opener);
  level.index = first;
  return last - first;
}

/** Copies the element just read over the rest of its range. The original moves to the end, where reading goes on. */
function repeat(unit: Unit, level: Level, count: number): void {
  const at = unit.token;
  const copy = (tree: Tree): Tree => {
    unit.imply(1, at);
    const value = isValue(tree) ? tree : tree.base;
    if (value && value.kind !== "constant") reject(at, "the value for a range must be constant");
    if (isValue(tree)) return tree;
    return { type: tree.type, children: new Map(Array.from(tree.children, ([index, child]) => [index, copy(child)])) };
  };
  const original = level.filling.children.get(level.index) as Tree;
  for (let i = 0; i < count; i++, level.index++) put(level, copy(original));
  put(level, original);
}
