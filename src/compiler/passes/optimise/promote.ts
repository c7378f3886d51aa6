// Turns each private variable that is only accessed at fixed offsets into locals, one for each cell of it.
// A cell is a lane that all accesses agree on. Where they overlap otherwise, as in a union, it is a smaller unit.

import type { Builder } from "../../ir/builder.js";
import type { Func, Local, Value, Variable } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { accessBytes, integerKind, laneBytes, laneOf, type Type, typeOf } from "../../ir/types.js";
import { accessedType, baseOf, fixedPlace, walk } from "../../ir/walk.js";
import { addTo } from "../../maps.js";

interface Lane {
  readonly offset: number;
  readonly type: Type;
}

/** By offset. */
type Cells = Map<number, Local>;

/** Gives `undefined` if there is nothing to promote. */
export function promote(func: Func): Func | undefined {
  const lanes = new Map<Variable, Lane[]>();
  const escaped = new Set<Variable>();
  walk(func.body, (instr) => {
    for (let index = 0; index < instr.args.length; index++) {
      const arg = instr.args[index];
      if (arg.type.space !== "private" || instr.op === "offset") continue;
      const base = baseOf(arg);
      if (base.op !== "address" || base.variable.shared) continue;
      const offset = index === 0 && (instr.op === "load" || instr.op === "store") ? fixedPlace(arg)?.offset : undefined;
      const type = accessedType(instr);
      if (offset === undefined || offset < 0 || offset + accessBytes(type) > base.variable.size) {
        escaped.add(base.variable);
      } else for (const lane of lanesAt(offset, type)) addTo(lanes, base.variable, lane);
    }
  });

  const cells = new Map<Variable, Cells>();
  for (const [variable, used] of lanes) if (!escaped.has(variable)) cells.set(variable, chooseCells(variable, used));
  if (!cells.size) return undefined;

  return rewrite(func, (b, instr, args) => {
    const place = instr.op === "load" || instr.op === "store" ? fixedPlace(instr.args[0]) : undefined;
    const own = place && cells.get(place.variable);
    if (!own) return undefined;
    const accessed = lanesAt(place.offset, accessedType(instr));
    if (instr.op === "load") return b.construct(accessed.map((lane) => readLane(b, own, lane)));
    for (const [index, lane] of accessed.entries()) writeLane(b, own, lane, b.extract(args[1], index));
    return null;
  });
}

const lanesAt = (offset: number, type: Type): Lane[] =>
  Array.from({ length: type.lanes }, (_, lane) => ({ offset: offset + lane * laneBytes(type), type: laneOf(type) }));

function chooseCells(variable: Variable, lanes: Lane[]): Cells {
  const cells: Cells = new Map();
  const add = (offset: number, type: Type): void => {
    const name =
      variable.size > laneBytes(type) ? `${variable.name}_${Math.floor(offset / laneBytes(type))}` : variable.name;
    cells.set(offset, { name, type });
  };
  lanes.sort((a, b) => a.offset - b.offset);
  for (let next = 0; next < lanes.length; ) {
    const first = lanes[next];
    let end = first.offset + 1;
    let strides = 0;
    for (; next < lanes.length && lanes[next].offset < end; next++) {
      const { offset, type } = lanes[next];
      end = Math.max(end, offset + laneBytes(type));
      strides |= (offset - first.offset) | laneBytes(type);
    }
    const unit = strides & -strides;
    if (unit === end - first.offset) add(first.offset, first.type);
    else for (let offset = first.offset; offset < end; offset += unit) add(offset, typeOf(integerKind(unit, false)));
  }
  return cells;
}

function cellsOf(cells: Cells, { offset, type }: Lane): Local[] {
  const unit = laneBytes((cells.get(offset) as Local).type);
  return Array.from({ length: laneBytes(type) / unit }, (_, index) => cells.get(offset + index * unit) as Local);
}

/** A pointer changes shape through a `u32`. */
function reinterpret(b: Builder, value: Value, type: Type): Value {
  const throughWord = value.type.lanes !== type.lanes && (value.type.space || type.space);
  return b.bitcast(throughWord ? b.bitcast(value, typeOf("u32")) : value, type);
}

function readLane(b: Builder, cells: Cells, lane: Lane): Value {
  return reinterpret(b, b.construct(cellsOf(cells, lane).map((cell) => b.get(cell))), lane.type);
}

function writeLane(b: Builder, cells: Cells, lane: Lane, value: Value): void {
  const parts = cellsOf(cells, lane);
  const split = reinterpret(b, value, parts.length === 1 ? parts[0].type : typeOf(parts[0].type.kind, parts.length));
  for (const [index, cell] of parts.entries()) b.set(cell, b.extract(split, index));
}
