// For a checked build: logs an access that is inside none of the variables that its pointer may point into.

import type { Access } from "../../analysis/layout.js";
import type { Builder } from "../../ir/builder.js";
import type { Value, Variable } from "../../ir/nodes.js";
import { accessBytes } from "../../ir/types.js";
import { accessedType } from "../../ir/walk.js";
import { appendRecord } from "./log.js";

export interface Suspect {
  /** Absent for null. */
  readonly variable?: Variable;
  /** The access's distance from the variable's start, and the variable's size. */
  readonly offset: Value;
  readonly bytes?: Value;
}

/** Blames the suspect that the address is nearest to. */
export function reportStray(b: Builder, access: Access, suspects: readonly Suspect[]): void {
  const gaps = suspects.map(({ offset, bytes }) =>
    bytes ? b.intrinsic("min", [b.unary("neg", offset), b.binary("sub", offset, bytes)]) : offset,
  );
  const least = gaps.reduce((first, second) => b.intrinsic("min", [first, second]));
  b.block("report", (done) => {
    for (const [index, suspect] of suspects.entries()) {
      b.if(b.compare("eq", gaps[index], least), () => {
        blame(b, access, suspect);
        b.break(done);
      });
    }
  });
}

function blame(b: Builder, access: Access, { variable, offset }: Suspect): void {
  const record = {
    kind: "outOfBounds",
    object: variable?.name ?? "a null pointer",
    argument: variable?.argument,
    access: access.op === "load" ? "read" : "write",
    accessBytes: accessBytes(accessedType(access)),
    at: access.at,
  } as const;
  appendRecord(b, record, [offset, ...[0, 1, 2].map((dimension) => b.workItem("globalId", dimension))]);
}
