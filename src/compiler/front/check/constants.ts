// Constant expressions: numbers, addresses, and the bytes of `__constant` objects.

import type { Scalar, Variable } from "../../ir/nodes.js";
import { normalize, readScalar, writeScalar } from "../../ir/scalars.js";
import { laneBytes, laneOf, U32 } from "../../ir/types.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Constant, Expr, Initializer } from "../tree.js";
import { type CType, irType, isAggregate, isIntegral, type PointerType, sizeOf } from "../types.js";

/** A constant with `value` in every lane. */
export function constantOf(type: CType, value: Scalar, at: Token): Constant {
  const ir = irType(type);
  const lane = normalize(ir.kind === "pointer" ? U32 : laneOf(ir), value);
  return { kind: "constant", type, at, values: ir.lanes === 1 ? [lane] : new Array<Scalar>(ir.lanes).fill(lane) };
}

export const isTrue = (value: Scalar): boolean => Number(value) !== 0;

/** Whether this is `0` or `(void*)0`, which converts to a pointer into any address space. */
export function isNull(expr: Expr): boolean {
  if (expr.kind !== "constant" || expr.values.length > 1 || isTrue(expr.values[0])) return false;
  const { type } = expr;
  return isIntegral(type) || (type.kind === "pointer" && type.target.kind === "void" && type.space === "private");
}

export function integerValue(expr: Expr, what: string): Scalar {
  if (expr.kind !== "constant") reject(expr.at, `${what} is not an integer constant expression`);
  if (!isIntegral(expr.type) || expr.values.length > 1) {
    reject(expr.at, `${what} has type ${quoted(expr.type)}, which is not an integer type`);
  }
  return expr.values[0];
}

/** With no object, the offset counts from the null pointer. */
interface Address {
  readonly object?: CObject;
  readonly offset: number;
}

/** The place that an expression designates, if that is known when the program is built. */
export function fixedPlace(place: Expr): Address | undefined {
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
      offset +=
        (Number(base.right.values[0]) | 0) * sizeOf((base.type as PointerType).target) * (base.backward ? -1 : 1);
    }
    base = base.left;
  }
  if (base.kind === "constant") return { offset: offset + Number(base.values[0]) };
  const place = base.kind === "address" ? fixedPlace(base.operand) : undefined;
  return place && { object: place.object, offset: place.offset + offset };
}

/** The value of a scalar or vector at a fixed place in a `__constant` object. */
export function readFixed(place: Expr): Constant | undefined {
  const { type, at } = place;
  const { object, offset = -1 } = fixedPlace(place) ?? {};
  const bytes = object?.storage?.bytes;
  if (type.kind !== "numeric" || !bytes || object.storage?.pointers) return undefined;
  if (offset < 0 || offset + sizeOf(type) > bytes.length) return undefined;
  const view = new DataView(bytes.buffer, offset);
  const read = (_: unknown, lane: number): Scalar => readScalar(view, lane * laneBytes(type.ir), laneOf(type.ir));
  const values = Array.from({ length: type.lanes }, read);
  // A NaN would lose its bits.
  return values.some(Number.isNaN) ? undefined : { kind: "constant", type, at, values };
}

type Image = Required<Pick<Variable, "bytes">> & Pick<Variable, "pointers">;

/** The bytes of an object whose initialiser must be constant. */
export function imageOf(type: CType, initializer: Initializer): Image {
  const bytes = new Uint8Array(sizeOf(type));
  const view = new DataView(bytes.buffer);
  const pointers: { offset: number; target: Variable }[] = [];
  const write = (parts: Initializer, start: number): void => {
    for (const { offset, value } of parts) {
      const at = start + offset;
      if (value.kind === "constant") {
        const lane = value.type.kind === "numeric" ? laneOf(value.type.ir) : U32;
        for (let i = 0; i < value.values.length; i++)
          writeScalar(view, at + i * laneBytes(lane), lane, value.values[i]);
        continue;
      }
      if (value.kind === "object" && value.initializer) {
        write(value.initializer, at);
        continue;
      }
      const address = value.type.kind === "pointer" ? fixedAddress(value) : undefined;
      const source = isAggregate(value.type) ? fixedPlace(value) : undefined;
      const copied = source?.object?.storage;
      if (address) {
        view.setUint32(at, address.offset, true);
        if (address.object?.storage) pointers.push({ offset: at, target: address.object.storage });
      } else if (copied?.bytes && !copied.pointers && source) {
        bytes.set(copied.bytes.subarray(source.offset).subarray(0, sizeOf(value.type)), at);
      } else reject(value.at, "initializer element is not a compile-time constant");
    }
  };
  write(initializer, 0);
  return pointers.length ? { bytes, pointers } : { bytes };
}
