// What is known of memory when the program is built: fixed addresses, and the first bytes of lasting objects.

import type { Scalar, Variable } from "../../ir/nodes.js";
import { readScalar, writeScalar } from "../../ir/scalars.js";
import { laneBytes, laneOf, U32 } from "../../ir/types.js";
import { reject } from "../rejection.js";
import type { CObject, Constant, Expr, Initializer } from "../tree.js";
import { type CType, isAggregate, type PointerType, sizeOf } from "../types.js";

/** With no object, the offset counts from the null pointer. */
interface Address {
  readonly object?: CObject;
  readonly offset: number;
}

/** The place that an expression designates, if that is known when the program is built. */
function fixedPlace(place: Expr): Address | undefined {
  if (place.kind === "object") return place.object.storage && { object: place.object, offset: 0 };
  if (place.kind === "dereference") return fixedAddress(place.pointer);
  if (place.kind !== "member") return undefined;
  const record = fixedPlace(place.record);
  return record && { object: record.object, offset: record.offset + place.member.offset };
}

export function fixedAddress(pointer: Expr): Address | undefined {
  let offset = 0;
  let base = pointer;
  while ((base.kind === "convert" && base.left.type.kind === "pointer") || base.kind === "offset") {
    if (base.kind === "offset") {
      if (base.right.kind !== "constant") return undefined;
      const bytes = (Number(base.right.values[0]) | 0) * sizeOf((base.type as PointerType).target);
      offset += base.backward ? -bytes : bytes;
    }
    base = base.left;
  }
  if (base.kind === "constant") return { offset: offset + Number(base.values[0]) };
  const place = base.kind === "address" ? fixedPlace(base.operand) : undefined;
  return place && { object: place.object, offset: place.offset + offset };
}

/** The storage of an object whose bytes cannot have changed. A compound literal is only named where it is made. */
export const fixedStorage = (object: CObject | undefined): Variable | undefined =>
  object && (object.space === "constant" || !object.name || (object.const && !object.volatile))
    ? object.storage
    : undefined;

/** The bytes at a fixed place in such an object, if it holds no pointers. */
function fixedBytes(place: Expr): Uint8Array | undefined {
  const { object, offset = -1 } = fixedPlace(place) ?? {};
  const { bytes, pointers } = fixedStorage(object) ?? {};
  const end = offset + sizeOf(place.type);
  return bytes && !pointers && offset >= 0 && end <= bytes.length ? bytes.subarray(offset, end) : undefined;
}

/** The value of a scalar or vector at such a place. */
export function readFixed(place: Expr): Constant | undefined {
  const { type, at } = place;
  const bytes = fixedBytes(place);
  if (type.kind !== "numeric" || !bytes) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const read = (_: unknown, lane: number): Scalar => readScalar(view, lane * laneBytes(type.ir), laneOf(type.ir));
  const values = Array.from({ length: type.lanes }, read);
  // A NaN would lose its bits.
  return values.some(Number.isNaN) ? undefined : { kind: "constant", type, at, values };
}

/** The bytes of an object whose initialiser must be constant, and the pointers among them. */
export function contentsOf(type: CType, initializer: Initializer): Pick<Variable, "bytes" | "pointers"> {
  const bytes = new Uint8Array(sizeOf(type));
  const view = new DataView(bytes.buffer);
  const pointers: { offset: number; target: Variable }[] = [];
  const writeAll = (parts: Initializer, start: number): void => {
    for (const { offset, value } of parts) write(value, start + offset);
  };
  const write = (value: Expr, offset: number): void => {
    if (value.kind === "constant") writeConstant(view, offset, value);
    else if (value.kind === "object" && value.initializer) writeAll(value.initializer, offset);
    else if (value.type.kind === "pointer") {
      const address = fixedAddress(value) ?? rejectVariable(value);
      view.setUint32(offset, address.offset, true);
      if (address.object?.storage) pointers.push({ offset, target: address.object.storage });
    } else bytes.set((isAggregate(value.type) && fixedBytes(value)) || rejectVariable(value), offset);
  };
  writeAll(initializer, 0);
  return pointers.length ? { bytes, pointers } : { bytes };
}

const rejectVariable = ({ at }: Expr): never => reject(at, "initializer element is not a compile-time constant");

function writeConstant(view: DataView, offset: number, { type, values }: Constant): void {
  const lane = type.kind === "numeric" ? laneOf(type.ir) : U32;
  for (const [i, value] of values.entries()) writeScalar(view, offset + i * laneBytes(lane), lane, value);
}
