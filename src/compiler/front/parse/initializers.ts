// Initialisers, with designators and elided braces, flattened to a value for each offset.

import { constantOf } from "../check/constants.js";
import { assignable, elementOf, rvalue } from "../check/conversions.js";
import { pathTo } from "../check/places.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr, Initializer } from "../tree.js";
import {
  type ArrayType,
  type CType,
  isAggregate,
  isComplete,
  isIntegral,
  type Member,
  type NumericType,
  type RecordType,
  sizeOf,
} from "../types.js";
import type { Unit } from "../unit.js";
import { checkLength } from "./declarators.js";
import { assignment, integerConstant, vectorLiteral } from "./expressions.js";
import { identifier } from "./keywords.js";
import { stringBytes } from "./literals.js";

/** Looking through this many earlier values costs as much as making one. */
const SEARCHES_PER_VALUE = 32;

interface Part {
  readonly type: CType;
  readonly offset: number;
}

/** An aggregate being filled, and the index of its next part. */
interface Level extends Part {
  readonly type: ArrayType | RecordType;
  index: number;
}

/** Reads the initialiser of an object. Gives the type too, since that may take its length from the initialiser. */
export function initializer(unit: Unit, declared: CType): { type: CType; parts: Initializer } {
  const root = { type: declared, offset: 0 };
  const reader = new InitializerReader(unit, root);
  const at = unit.token;
  const length = reader.whole(root);
  if (declared.kind !== "array" || declared.length !== undefined) return { type: declared, parts: reader.parts };
  checkLength(declared.element, length, at);
  return { type: { ...declared, length }, parts: reader.parts };
}

const isText = (type: CType): type is ArrayType =>
  type.kind === "array" && isIntegral(type.element) && sizeOf(type.element) === 1;

function partOf({ type, offset, index }: Level): Part | undefined {
  if (type.kind === "array") {
    return index < (type.length ?? index + 1)
      ? { type: type.element, offset: offset + index * sizeOf(type.element) }
      : undefined;
  }
  const member = type.members?.[index];
  return member && { type: member.type, offset: offset + member.offset };
}

function advance(level: Level): void {
  level.index = level.type.kind === "union" ? Number.POSITIVE_INFINITY : level.index + 1;
}

class InitializerReader {
  private readonly values = new Map<number, Expr>();
  /** The member last designated in the union at each offset. */
  private readonly chosen = new Map<number, Member>();
  /** The end of the last byte given a value so far. */
  private end = 0;

  constructor(
    private readonly unit: Unit,
    private readonly root: Part,
  ) {}

  get parts(): Initializer {
    return Array.from(this.values, ([offset, value]) => ({ offset, value }));
  }

  /** Gives the number of elements read, for an array. */
  whole(part: Part): number {
    const { unit } = this;
    if (unit.is("{")) return this.braces(part);
    if (isText(part.type) && this.atString()) return this.text(part.type, part.offset);
    if (part.type.kind === "array") reject(unit.token, "array initializer must be an initializer list");
    this.set(part, rvalue(assignment(unit)));
    return 1;
  }

  /** Only the whole object may take its length from the initialiser. */
  private sized(part: Part): Part {
    if (part !== this.root && !isComplete(part.type))
      reject(this.unit.token, "a flexible array member cannot be initialized");
    return part;
  }

  private atString(): boolean {
    let distance = 0;
    while (this.unit.peek(distance).kind === "string") distance++;
    return distance > 0 && [",", "}", ";"].includes(this.unit.peek(distance).text);
  }

  private set(part: Part, value: Expr): void {
    const converted = assignable(this.unit, value, part.type, "initializing");
    this.clear(part);
    this.values.set(part.offset, converted);
    this.end = Math.max(this.end, part.offset + sizeOf(part.type));
  }

  /** Forgets earlier values of a part that a designator has come back to. */
  private clear({ type, offset }: Part): void {
    if (offset >= this.end) return;
    const end = offset + sizeOf(type);
    this.unit.imply(Math.min(end - offset, this.values.size) / SEARCHES_PER_VALUE, this.unit.token);
    if (end - offset < this.values.size) for (let at = offset; at < end; at++) this.values.delete(at);
    else for (const at of this.values.keys()) if (at >= offset && at < end) this.values.delete(at);
  }

  private text({ element, length }: ArrayType, offset: number): number {
    const at = this.unit.token;
    const bytes = stringBytes(this.unit);
    if (length !== undefined && bytes.length > length) {
      this.unit.reporter.warning(at, "initializer-string for char array is too long");
      bytes.length = length;
    }
    this.unit.imply(bytes.length, at);
    this.clear({ type: { kind: "array", element, length }, offset });
    for (const [i, byte] of bytes.entries())
      this.set({ type: element, offset: offset + i }, constantOf(element, byte, at));
    return bytes.length + 1;
  }

  private braces(part: Part): number {
    const { unit } = this;
    const { type, offset } = this.sized(part);
    const opener = unit.next();
    let length = 0;
    unit.enter();
    this.clear(part);
    if (isText(type) && this.atString()) length = this.text(type, offset);
    else if (isAggregate(type)) length = this.aggregate({ type, offset, index: 0 });
    else if (unit.is("}")) this.set(part, constantOf(type, 0, opener));
    else if (type.kind === "numeric" && type.lanes > 1) this.set(part, this.lanes(type, opener));
    else this.whole(part);
    unit.leave();
    unit.accept(",");
    unit.expect("}", opener);
    return length;
  }

  /** The lanes of a vector in braces. Those left out are zero. */
  private lanes(type: NumericType, at: Token, first?: Expr): Expr {
    const { unit } = this;
    const given: Expr[] = [];
    let count = 0;
    // Without braces of its own, a vector takes no more than it needs, and stops at a designator.
    const more = (): boolean =>
      !(first ? count >= type.lanes || "{.[".includes(unit.peek(1).text) : false) && unit.peek(1).text !== "}";
    do {
      const value = (!given.length && first) || rvalue(assignment(unit));
      count += value.type.kind === "numeric" ? value.type.lanes : 1;
      given.push(value);
    } while (more() && unit.accept(","));
    for (; count < type.lanes; count++) given.push(constantOf(elementOf(type), 0, at));
    return vectorLiteral(type, given, at);
  }

  private aggregate(outer: Level): number {
    const { unit } = this;
    const levels = [outer];
    let length = 0;
    while (!unit.is("}")) {
      let repeats = 0;
      if (unit.is(".") || unit.is("[")) repeats = this.designate(levels);
      else while (levels.length > 1 && !partOf(levels[levels.length - 1])) advance(levels[--levels.length - 1]);
      const level = levels[levels.length - 1];
      const first = partOf(level);
      if (first) {
        this.element(levels, first);
        this.repeat(level, first, repeats);
        length = Math.max(length, outer.index + 1);
        advance(levels[levels.length - 1]);
      } else {
        unit.reporter.warning(unit.token, `excess elements in ${outer.type.kind} initializer`);
        this.skipElement();
      }
      if (!unit.accept(",")) break;
    }
    return length;
  }

  private skipElement(): void {
    const { unit } = this;
    for (let depth = 0; !unit.atEnd && (depth > 0 || !(unit.is(",") || unit.is("}"))); unit.next()) {
      depth += Number(unit.is("{") || unit.is("(")) - Number(unit.is("}") || unit.is(")"));
    }
  }

  /** Reads one element. Where it has no braces of its own, `levels` descends to the first part that it fits. */
  private element(levels: Level[], first: Part): void {
    const { unit } = this;
    if (unit.is("{")) {
      this.braces(first);
      return;
    }
    const at = unit.token;
    let part = first;
    let value = this.atString() ? undefined : rvalue(assignment(unit));
    while (isAggregate(part.type) && part.type !== value?.type) {
      if (!value && isText(part.type) && part.type.length !== undefined) {
        this.text(part.type, part.offset);
        return;
      }
      if (part.type.kind === "array" && part.type.length === undefined) break;
      const level = { type: part.type, offset: part.offset, index: 0 };
      levels.push(level);
      part =
        partOf(level) ?? reject(at, `initializer for ${quoted(part.type)}, which is empty, requires explicit braces`);
    }
    value ??= rvalue(assignment(unit));
    const { type } = part;
    const elided = type.kind === "numeric" && type.lanes > 1 && value.type.kind === "numeric" && value.type.lanes === 1;
    this.set(part, elided ? this.lanes(type, at, value) : value);
  }

  /** Follows a designator. Gives the number of further elements in a range, `[first ... last]`. */
  private designate(levels: Level[]): number {
    const { unit } = this;
    let repeats = 0;
    levels.length = 1;
    for (;;) {
      const at = unit.next();
      let level = levels[levels.length - 1];
      if (at.text === ".") {
        if (level.type.kind === "array") reject(at, `field designator cannot initialize ${quoted(level.type)}`);
        for (const [i, member] of pathTo(level.type, identifier(unit)).entries()) {
          if (i) level = this.descend(levels, at);
          const index = (level.type as RecordType).members?.indexOf(member) ?? 0;
          if (level.type.kind === "union" && this.chosen.get(level.offset) !== member) this.clear(level);
          if (level.type.kind === "union") this.chosen.set(level.offset, member);
          level.index = index;
        }
      } else {
        if (level.type.kind !== "array") reject(at, `array designator cannot initialize ${quoted(level.type)}`);
        level.index = integerConstant(unit, "an array designator");
        const last = unit.accept("...") ? integerConstant(unit, "an array designator") : level.index;
        if (level.index < 0 || last < level.index || last >= (level.type.length ?? last + 1)) {
          reject(at, `array designator index (${last}) exceeds array bounds`);
        }
        repeats = last - level.index;
        unit.expect("]", at);
      }
      if (!unit.is(".") && !unit.is("[")) break;
      if (repeats) reject(at, "a range must be the last part of a designator");
      this.descend(levels, unit.token);
    }
    unit.expect("=");
    return repeats;
  }

  private descend(levels: Level[], at: Token): Level {
    const { type, offset } = this.sized(partOf(levels[levels.length - 1]) as Part);
    if (!isAggregate(type)) reject(at, `designator cannot initialize a part of ${quoted(type)}`);
    const level = { type, offset, index: 0 };
    levels.push(level);
    return level;
  }

  /** Copies the element just read over the rest of its range. */
  private repeat(level: Level, first: Part, count: number): void {
    if (!count) return;
    const stride = sizeOf(first.type);
    const parts = this.parts.filter(({ offset }) => offset >= first.offset && offset < first.offset + stride);
    if (parts.some(({ value }) => value.kind !== "constant"))
      reject(this.unit.token, "the value for a range must be constant");
    this.unit.imply(count * (parts.length || 1) + this.values.size / SEARCHES_PER_VALUE, this.unit.token);
    for (let i = 1; i <= count; i++) {
      this.clear({ type: first.type, offset: first.offset + i * stride });
      for (const { offset, value } of parts) this.set({ type: value.type, offset: offset + i * stride }, value);
    }
    level.index += count;
  }
}
