// Chooses objects and pointers to them. Every index is in range, and every cast pointer is aligned.

import { times } from "../random.js";
import { condition, expression } from "./expressions.js";
import { type Place, pointerType, type Scope, type Shape } from "./scope.js";
import { code, type Part } from "./tree.js";
import {
  type ArrayType,
  alignOf,
  arrayOf,
  isPunnable,
  type Named,
  type Numeric,
  numeric,
  sameType,
  sizeOf,
  type Type,
  UINT,
} from "./types.js";

const SEARCHES = 12;

export const isArray = (place: Place): place is Place<ArrayType> => place.type.kind === "array";
export const isNumeric = (place: Place): place is Place<Numeric> => place.type.kind === "numeric";

/** A number from 0 up to `count`. With `variable`, it is not written as a constant. */
export function index(scope: Scope, count: number, depth: number, variable = false): Part {
  const { random } = scope;
  const counters = scope.places.filter(({ bound }) => bound !== undefined && bound <= count);
  if (counters.length > 0 && random.chance(variable ? 0.3 : 0.6)) return random.pick(counters).text;
  if (!variable && (count === 1 || depth <= 0 || random.chance(0.5))) return random.below(count);
  const value = expression(scope, UINT, depth > 1 && random.chance(0.4) ? 1 : -1);
  const cast = random.pick(["", "", "(int)", "(int)", "(long)", "(ushort)"]);
  const bounded = (count & (count - 1)) === 0 ? code`(${value} & ${count - 1}u)` : code`(${value} % ${count}u)`;
  return { parts: [cast, bounded], role: `index below ${count}`, simplest: "0" };
}

/** Picks lanes by any of the spellings. No lane repeats, so the result can be assigned. */
export function swizzle(scope: Scope, from: number, count: number): string {
  const { random } = scope;
  if (from === 2 * count && random.chance(0.6)) return random.pick([".lo", ".hi", ".even", ".odd"]);
  const left = times(from, (lane) => lane);
  const lanes = times(count, () => left.splice(random.below(left.length), 1)[0]);
  if (from <= 4 && random.chance(0.6)) return `.${lanes.map((lane) => "xyzw"[lane]).join("")}`;
  return `.s${lanes.map((lane) => lane.toString(16)).join("")}`;
}

function part(whole: Place, text: Part, type: Type, addressable = true): Place {
  const { space, writable, depth } = whole;
  return { text, type, space, writable, depth, align: addressable && whole.align > 0 ? alignOf(type) : 0 };
}

/** The same bytes as an array of another type. */
function reinterpret(scope: Scope, place: Place): Place | undefined {
  if (place.align === 0 || !isPunnable(place.type)) return undefined;
  const size = sizeOf(place.type);
  const element = scope.unit.view(Math.min(place.align, size & -size));
  const type = arrayOf(element, size / sizeOf(element));
  const cast = pointerType({ ...place, element, length: type.length });
  return part(place, code`((${cast})${isArray(place) ? "" : "&"}${place.text})`, type);
}

/** One step further in, if there is one. */
function enter(scope: Scope, place: Place, depth: number): Place | undefined {
  const { random } = scope;
  const { type, text } = place;
  const view = scope.unit.has("casts") && random.chance(0.15) ? reinterpret(scope, place) : undefined;
  if (view) return view;
  if (type.kind === "array") {
    const at = index(scope, type.length, depth);
    const spelling = random.choose([
      [8, () => code`${text}[${at}]`],
      [1, () => code`(*(${text} + ${at}))`],
      [0.5, () => code`(${text} + ${type.length - 1})[-(int)${at}]`],
    ]);
    return part(place, spelling, type.element);
  }
  if (type.kind !== "numeric") {
    const field = random.below(type.fields.length);
    const arrow = place.align > 0 && random.chance(0.15);
    return part(place, arrow ? code`(&${text})->f${field}` : code`${text}.f${field}`, type.fields[field], !type.packed);
  }
  // A swizzle has no address, and is not entered again.
  if (type.lanes === 1 || place.align === 0 || random.chance(0.5)) return undefined;
  if (random.chance(0.15))
    return part(place, code`${text}[${index(scope, type.lanes, depth)}]`, numeric(type.scalar), false);
  const lanes = random.pick([1, 1, 2, 3, 4, 8].filter((count) => count <= type.lanes));
  return part(place, [text, swizzle(scope, type.lanes, lanes)], numeric(type.scalar, lanes), false);
}

/** Walks into random objects until it meets a part that `accept` makes something of. */
export function search<T>(
  scope: Scope,
  roots: readonly Place[],
  depth: number,
  accept: (place: Place) => T | undefined | false,
): T | undefined {
  for (let tries = 0; tries < SEARCHES && roots.length > 0; tries++) {
    // Newer objects are likelier, so that values flow on.
    const root = roots[Math.max(scope.random.below(roots.length), scope.random.below(roots.length))];
    const found: T[] = [];
    for (let place: Place | undefined = root; place; place = enter(scope, place, depth)) {
      const made = accept(place);
      if (made) found.push(made);
    }
    if (found.length > 0) return scope.random.pick(found);
  }
  return undefined;
}

export const writablePlaces = (scope: Scope): Place[] => scope.places.filter(({ writable }) => writable);

/** A place as a run of elements that a pointer may point into. */
function asRun(place: Place): { text: Part; element: Named; length: number } | undefined {
  const { type, text } = place;
  if (place.align === 0) return undefined;
  if (type.kind !== "array") return { text: code`(&${text})`, element: type, length: 1 };
  return type.element.kind === "array" ? undefined : { text, element: type.element, length: type.length };
}

/** Some pointer that could be made here. */
export function anyShape(scope: Scope, mayWrite: boolean): Shape | undefined {
  return search(scope, scope.places, 0, (place) => {
    const run = asRun(place);
    if (!run || (run.length === 1 && scope.random.chance(0.5))) return undefined;
    const writable = mayWrite && place.writable && scope.random.chance(0.85);
    return {
      element: run.element,
      length: scope.random.between(1, Math.min(run.length, 8)),
      space: place.space,
      writable,
    };
  });
}

/** A pointer of this shape to an object no deeper than `lifetime`. */
export function pointerTo(scope: Scope, shape: Shape, depth: number, lifetime = scope.depth): Part | undefined {
  const { random, unit } = scope;
  const type = pointerType(shape);
  const roots = scope.places.filter(
    (place) => place.space === shape.space && place.depth <= lifetime && (place.writable || !shape.writable),
  );
  const plain = (): Part | undefined =>
    search(scope, roots, depth, (place) => {
      const run = asRun(place);
      if (!run || !sameType(run.element, shape.element) || run.length < shape.length) return undefined;
      if (run.length === shape.length) return run.text;
      return code`(${run.text} + ${index(scope, run.length - shape.length + 1, depth)})`;
    });
  const first = plain();
  if (first === undefined) return undefined;
  if (depth <= 0 || !unit.has("pointers")) return first;
  const other = (): Part => plain() ?? first;
  const size = `sizeof(${shape.element.name})`;
  const anyType = type.replace(/\w+\*/, "void*");
  const pick = (): string =>
    unit.define(
      `pick_${type.replace(/\W+/g, "_")}`,
      (name) => `${type} ${name}(${type} a, ${type} b, int c) { if (c) return a; return b; }`,
    );
  return random.choose<Part>([
    [5, () => first],
    [3, () => code`(${condition(scope, depth - 1)} ? (${type})${first} : (${type})${other()})`],
    [unit.has("helpers") && 1, () => code`${pick()}(${first}, ${other()}, ${condition(scope, depth - 1)} != 0)`],
    [unit.has("casts") && 0.7, () => code`((${type})(${anyType})${first})`],
    [unit.has("casts") && 0.7, () => code`((${type})((size_t)(${first} + 1) - ${size}))`],
  ]);
}

export function pointerPlace(text: Part, shape: Shape, depth: number): Place {
  const { element, length, space, writable } = shape;
  return { text, type: arrayOf(element, length), space, writable, depth, align: alignOf(element), shape };
}
