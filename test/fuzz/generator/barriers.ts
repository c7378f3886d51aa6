// Makes code with barriers. A work-item owns a slice of each shared array. Between two barriers it may read every
// slice of its group, and then nothing in that address space is written. Only uniform conditions lead to a barrier.

import { condition, expression } from "./expressions.js";
import { functionScope } from "./helpers.js";
import { index, isNumeric, search } from "./places.js";
import { type Place, pointerType, readOnly, type Scope, within, withPlace } from "./scope.js";
import { type Declaration, observe, statements } from "./statements.js";
import { code, type Part, sealed } from "./tree.js";
import { type ArrayType, arrayOf, INT, type Named, UINT } from "./types.js";

/** The part of an array that belongs to one work-group. */
export interface Tile {
  readonly text: string;
  readonly element: Named;
  /** Elements for each work-item. */
  readonly share: number;
  readonly items: number;
  readonly space: "local" | "global";
  readonly align: number;
}

export const LOCAL_ID = "(uint)(get_local_id(0) + get_local_size(0) * get_local_id(1))";
const MAX_DEPTH = 3;

export function ownSlice({ text, element, share, space, align }: Tile): Place<ArrayType> {
  return { text: `(${text} + lid * ${share})`, type: arrayOf(element, share), space, writable: true, depth: 0, align };
}

export const barrier = (space: string): string => `barrier(CLK_${space.toUpperCase()}_MEM_FENCE);`;

/** Statements that every work-item of a group reaches. `pattern` may make those that hold no barrier. */
export function synchronised(
  start: Scope,
  tiles: readonly Tile[],
  count: number,
  last?: (scope: Scope) => Part,
  pattern?: (scope: Scope) => Part | undefined,
): Part {
  return statements({ ...start, exits: [], synchronises: true }, count, last, (scope) => {
    const { random, unit } = scope;
    if (random.chance(0.5)) return pattern?.(scope);
    const uniform = { ...scope, places: scope.places.filter((place) => place.uniform) };
    const nested = (inner: Scope): Part => synchronised(within(inner), tiles, random.between(1, 3), undefined, pattern);
    const mayNest = scope.depth < MAX_DEPTH;
    return random.choose<Part | Declaration>([
      [5, () => exchange(scope, random.pick(tiles))],
      [1.5, () => broadcast(scope, random.pick(tiles))],
      [
        mayNest && 1.5,
        () =>
          code`if (${condition(uniform, 1)}) {\n${nested(scope)}}${random.chance(0.3) ? code` else {\n${nested(scope)}}` : ""}`,
      ],
      [mayNest && 2.5, () => uniformLoop(scope, uniform, nested)],
      [unit.has("helpers") && scope.calls === 0 && 1.5, () => callWithBarriers(scope, random.pick(tiles))],
    ]);
  });
}

function whole(tile: Tile, depth: number): Place {
  return {
    ...ownSlice(tile),
    text: tile.text,
    type: arrayOf(tile.element, tile.share * tile.items),
    writable: false,
    depth,
  };
}

function exchange(scope: Scope, tile: Tile): Part {
  const { space } = tile;
  const places = scope.places.map((place) => (place.space === space ? { ...place, writable: false } : place));
  const shared = whole(tile, scope.depth + 1);
  const body = statements(within(scope, { places: [...places, shared, shared] }), scope.random.between(1, 2));
  const neighbour = code`${tile.text}[(lid * ${tile.share} + ${index(scope, 64, 0)}) % ${tile.share * tile.items}]`;
  return sealed(code`${barrier(space)}\n{\n${observe(scope, neighbour, tile.element)}${body}}\n${barrier(space)}`);
}

/** A value that is uniform, though no compiler can prove it. */
function broadcast(scope: Scope, tile: Tile): Declaration | undefined {
  const shared = { ...scope, places: [whole(tile, 0)] };
  if (!search(shared, shared.places, 0, (place) => isNumeric(place) && place)) return undefined;
  const name = scope.unit.name("u");
  return {
    text: code`${barrier(tile.space)}\nuint ${name} = ${expression(shared, UINT, 1)};\n${barrier(tile.space)}`,
    place: readOnly(name, UINT, { uniform: true }),
  };
}

function uniformLoop(scope: Scope, uniform: Scope, nested: (inner: Scope) => Part): Part {
  const { random } = scope;
  const i = scope.unit.name("i");
  const counter = readOnly(i, INT, { uniform: true, bound: 4 });
  const body = (): Part => nested(withPlace({ ...scope, loops: scope.loops + 1 }, counter));
  const exit = code`if (${condition(withPlace(uniform, counter), 1)}) ${random.pick(["break", "continue"])};\n`;
  const inside = random.chance(0.4) ? code`{\n${body()}}\n${exit}{\n${body()}}\n` : body();
  return code`for (int ${i} = 0; ${i} <= ${index(uniform, 4, 2)}; ${i}++) {\n${inside}}`;
}

function callWithBarriers(scope: Scope, tile: Tile): Part {
  const { unit } = scope;
  const passed = { ...tile, text: "tile" };
  const params = [readOnly("lid", UINT), readOnly("seed", UINT), ownSlice(passed)];
  const body = synchronised(functionScope(scope, params), [passed], scope.random.between(1, 3));
  const type = pointerType({ ...tile, length: 1, writable: true });
  const name = unit.define(
    unit.name("f"),
    (name) => code`uint ${name}(${type} tile, uint seed) {\nuint h = seed, lid = ${LOCAL_ID};\n${body}return h;\n}`,
  );
  return code`h += ${name}(${tile.text}, ${expression(scope, UINT, 1)});`;
}
