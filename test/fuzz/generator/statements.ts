// Makes declarations and assignments. Each function folds its variables into `h` as they go out of scope.

import { times } from "../random.js";
import { control } from "./control.js";
import { adapt, condition, divisor, expression, initialiser, value } from "./expressions.js";
import { callHelper } from "./helpers.js";
import { wideAtomic } from "./later-builtins.js";
import { anyShape, index, isArray, isNumeric, pointerPlace, pointerTo, search, writablePlaces } from "./places.js";
import { fromReals, storeHalves } from "./reals.js";
import { type Place, pointerType, readOnly, type Scope, variable, within, withPlace } from "./scope.js";
import { code, type Part, statement } from "./tree.js";
import { declarator, INT, isInteger, isUnsigned, laneSize, type Numeric, numeric, type Type, UINT } from "./types.js";

/** The operation of each pair of shared counters. Each commutes, so the order of work-items does not matter. */
export const COUNTER_OPERATIONS = ["add", "sub", "min", "max", "and", "or", "xor", "inc"];

export interface Declaration {
  readonly text: Part;
  readonly place: Place;
}

/** Statements and declarations for the block that `scope` describes. `special` may supply some of the statements. */
export function statements(
  start: Scope,
  count: number,
  last?: (scope: Scope) => Part,
  special?: (scope: Scope) => Part | Declaration | undefined,
): Part {
  const { random, unit } = start;
  let scope = start;
  const parts: Part[] = [];
  const observations: Part[] = [];
  for (let i = 0; i < count && (i === 0 || unit.budget > 0); i++) {
    unit.budget--;
    const declares = random.chance(scope.depth === 1 && i < 3 ? 0.8 : 0.2);
    const made = special?.(scope) ?? (declares ? declaration(scope) : anyStatement(scope));
    if (typeof made === "object" && "place" in made) {
      parts.push({ parts: [made.text, "\n"], role: "declaration", simplest: "" });
      scope = withPlace(scope, made.place);
      const { text, type, shape } = made.place;
      observations.push(shape ? observe(scope, [text, "[0]"], shape.element) : observe(scope, text, type));
    } else parts.push(statement(made));
  }
  return [parts, observations, last?.(scope) ?? ""];
}

export const block = (scope: Scope, count = scope.random.between(1, 3)): Part =>
  code`{\n${statements(within(scope), count)}}`;

/** Folds every number in an object into `h`. */
export function observe(scope: Scope, text: Part, type: Type): Part {
  if (type.kind === "numeric") return statement(code`h = h * 31 + ${fold(scope, text, type)};`);
  if (type.kind === "array") {
    const i = scope.unit.name("i");
    return statement(
      code`for (int ${i} = 0; ${i} < ${type.length}; ${i}++) {\n${observe(scope, [text, `[${i}]`], type.element)}}`,
    );
  }
  return type.fields
    .slice(0, type.kind === "union" ? 1 : undefined)
    .map((field, i) => observe(scope, [text, `.f${i}`], field));
}

function fold(scope: Scope, value: Part, type: Numeric): Part {
  if (type.lanes === 1 && laneSize(type) < 8) return code`(uint)${type.scalar === "float" ? "(int)" : ""}${value}`;
  const name = scope.unit.define(`fold_${type.name}`, (name) => {
    const lanes = times(type.lanes, (lane): Part => {
      if (type.lanes === 1) return "as_uint2(x).x + as_uint2(x).y * 7u";
      return [lane > 0 ? ` + ${2 * lane + 1}u * ` : "", fold(scope, `x.s${lane.toString(16)}`, numeric(type.scalar))];
    });
    return code`uint ${name}(${type.name} x) { return ${lanes}; }`;
  });
  return code`${name}(${value})`;
}

function declaration(scope: Scope): Declaration {
  const { random, unit, depth } = scope;
  const name = unit.name("v");
  const object = (): Declaration => {
    const type = unit.type();
    const place = variable(name, type, depth);
    const aligned = type.kind === "array" && place.align < 16 && unit.has("casts") && random.chance(0.6);
    const start = type.kind === "array" || random.chance(0.3) ? initialiser(scope, type, false) : value(scope, type, 2);
    return {
      text: code`${declarator(type, name)}${aligned ? " __attribute__((aligned(16)))" : ""} = ${start};`,
      place: aligned ? { ...place, align: 16 } : place,
    };
  };
  const flag = (): Declaration => ({
    text: code`bool ${name} = ${expression(scope, unit.integer(), 1)};`,
    place: readOnly(`((int)${name})`, INT),
  });
  const volatile = (): Declaration => {
    const type = unit.integer();
    return {
      text: code`volatile ${type.name} ${name} = ${value(scope, type, 1)};`,
      place: { ...variable(name, type, depth), align: 0 },
    };
  };
  return random.choose<Declaration>([
    [10, object],
    [0.4, flag],
    [0.3, volatile],
    [unit.has("pointers") && 5, () => pointerDeclaration(scope, name)],
  ]);
}

/** A pointer in a variable, in a struct or in an array. */
function pointerDeclaration(scope: Scope, name: string): Declaration | undefined {
  const shape = anyShape(scope, true);
  const [first, second] = shape ? times(2, () => pointerTo(scope, shape, 2)) : [];
  if (!shape || first === undefined || second === undefined) return undefined;
  const type = pointerType(shape);
  const declare = (text: Part, use: string): Declaration => ({ text, place: pointerPlace(use, shape, scope.depth) });
  const slot = `${name}_slot`;
  return scope.random.choose([
    [6, () => declare(code`${type} ${name} = ${first};`, name)],
    [1, () => declare(code`struct { char tag; ${type} to; } ${name} = { 1, ${first} };`, `${name}.to`)],
    [1, () => declare(code`${type} ${slot} = ${first}; ${type}* ${name} = &${slot};`, `(*${name})`)],
    [
      1,
      () =>
        declare(
          code`${type} ${name}[2] = { ${first}, ${second} }; int ${slot} = ${index(scope, 2, 2)};`,
          `${name}[${slot}]`,
        ),
    ],
  ]);
}

export function anyStatement(scope: Scope): Part {
  const { random, unit } = scope;
  const withEnd = (part: Part | undefined): Part | undefined => part && [part, ";"];
  return random.choose<Part>([
    [9, () => withEnd(assignment(scope))],
    [1, () => code`h ^= ${expression(scope, UINT, 3)};`],
    [1, () => withEnd(sequence(scope))],
    [unit.budget > 0 && scope.depth < 6 && 8, () => control(scope)],
    [
      scope.exits.length > 0 && scope.depth > 1 && 3,
      () => code`if (${condition(scope, 1)}) ${random.pick(scope.exits)()}`,
    ],
    [unit.has("pointers") && 2, () => movePointer(scope)],
    [unit.has("helpers") && 2.5, () => call(scope)],
    [unit.has("vectors") && 0.7, () => vectorStore(scope)],
    [unit.has("reals") && 3, () => code`h += ${fromReals(scope, UINT, 1)};`],
    [unit.has("reals") && unit.has("half") && 3, () => storeHalves(scope)],
    [unit.has("later") && scope.calls === 0 && 2, () => wideAtomic(scope, "wide")],
    [unit.has("atomics") && 3, () => (random.chance(0.6) ? count(scope) : ownAtomic(scope))],
  ]);
}

function assignment(scope: Scope): Part | undefined {
  const { random } = scope;
  const target = search(scope, writablePlaces(scope), 2, (place) => !isArray(place) && place);
  if (!target || target.type.kind === "array") return undefined;
  const { text, type } = target;
  const depth = random.between(1, 3);
  if (type.kind !== "numeric" || !isInteger(type)) return code`${text} = ${value(scope, type, depth)}`;
  const of = (each = type): Part => expression(scope, each, depth);
  const promoted = type.lanes === 1 && laneSize(type) < 4;
  const wraps = promoted || isUnsigned(type);
  return random.choose<Part>([
    [4, () => code`${text} = ${of(type.lanes === 1 ? scope.unit.integer() : type)}`],
    [3, () => code`${text} ${random.pick(["^=", "^=", "|=", "&="])} ${of()}`],
    [
      wraps && 4,
      () => code`${text} ${random.pick(type.name === "ushort" ? ["+=", "-="] : ["+=", "-=", "*="])} ${of()}`,
    ],
    [0.7, () => code`${text} ${isUnsigned(type) && !promoted && random.chance(0.5) ? "<<=" : ">>="} ${of()}`],
    [laneSize(type) < 8 && 0.7, () => code`${text} ${random.pick(["/=", "%="])} ${divisor(scope, type, depth - 1)}`],
    [wraps && 1, () => (random.chance(0.5) ? [text, random.pick(["++", "--"])] : [random.pick(["++", "--"]), text])],
  ]);
}

/** Side effects inside an expression, with a sequence point between any two. */
function sequence(scope: Scope): Part | undefined {
  const [first, second] = times(2, () => assignment(scope));
  if (!first || !second) return undefined;
  const test = condition(scope, 1);
  const after = (effect: Part): Part => code`(${effect}, ${condition(scope, 0)})`;
  return scope.random.choose<Part>([
    [1, () => code`h += ${test} ? ${after(first)} : ${after(second)}`],
    [1, () => code`h += ${test} && ${after(first)} || ${after(second)}`],
    [1, () => code`h += ${after(first)} && (${test} || ${after(second)})`],
  ]);
}

function movePointer(scope: Scope): Part | undefined {
  const pointers = scope.places.filter(({ shape }) => shape);
  const pointer = scope.random.pick<Place | undefined>(pointers);
  if (!pointer?.shape) return undefined;
  const { shape, text, depth } = pointer;
  const type = pointerType(shape);
  const twin = pointers.find(
    (other) =>
      other !== pointer &&
      other.depth === depth &&
      other.shape?.length === shape.length &&
      pointerType(other.shape) === type,
  );
  if (twin && scope.random.chance(0.5)) return code`{ ${type} t = ${text}; ${text} = ${twin.text}; ${twin.text} = t; }`;
  const target = pointerTo(scope, shape, 2, depth);
  return target && code`${text} = ${target};`;
}

/** The result goes through a variable, since the call may change what an assignment's target depends on. */
function call(scope: Scope): Part | undefined {
  const type = scope.unit.named();
  const made = callHelper(scope, type, false);
  const name = scope.unit.name("r");
  return made && code`{\n${type.name} ${name} = ${made};\n${observe(scope, name, type)}}`;
}

function vectorStore(scope: Scope): Part | undefined {
  const shape = anyShape(scope, true);
  if (!shape?.writable || shape.element.kind !== "numeric" || shape.element.lanes > 1 || shape.length < 2)
    return undefined;
  const lanes = scope.random.pick([2, 3, 4, 8].filter((count) => count <= shape.length));
  const pointer = pointerTo(scope, shape, 1);
  const stored = expression(scope, numeric(shape.element.scalar, lanes), 2);
  return pointer && code`vstore${lanes}(${stored}, ${index(scope, Math.floor(shape.length / lanes), 1)}, ${pointer});`;
}

function count(scope: Scope): Part | undefined {
  const counters = scope.random.pick<Scope["counters"][number] | undefined>(scope.counters);
  if (counters?.type.element.kind !== "numeric") return undefined;
  const pair = scope.random.below(COUNTER_OPERATIONS.length);
  const operation = COUNTER_OPERATIONS[pair];
  const operand = operation === "inc" ? "" : [", ", expression(scope, counters.type.element, 2)];
  return code`atomic_${operation}(&${counters.text}[${2 * pair} + ${index(scope, 2, 2)}]${operand});`;
}

/** An atomic on memory that no other work-item touches, so its result is defined too. */
function ownAtomic(scope: Scope): Part | undefined {
  const roots = writablePlaces(scope).filter(({ space }) => space !== "private");
  const target = search(
    scope,
    roots,
    1,
    (place) => isNumeric(place) && place.align > 0 && /^u?int$/.test(place.type.name) && place,
  );
  if (!target) return undefined;
  const operation = scope.random.pick([...COUNTER_OPERATIONS, "dec", "xchg", "cmpxchg"]);
  const operands = operation === "inc" || operation === "dec" ? [] : [expression(scope, target.type, 1)];
  if (operation === "cmpxchg")
    operands.unshift(scope.random.chance(0.5) ? code`${target.text}` : expression(scope, target.type, 0));
  const old = code`atomic_${operation}(&${target.text}${operands.map((operand) => [", ", operand])})`;
  return code`h += ${adapt(scope, old, target.type, UINT)};`;
}
