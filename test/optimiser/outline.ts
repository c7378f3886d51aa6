// Shows the IR before and after one pass, cut down to its control flow and the operations that a test is about.

import { compileProgram } from "../../src/compiler/front/compile.js";
import { traceIr } from "../../src/compiler/inspect.js";
import { baseOf, bodiesOf, isCompound } from "../../src/compiler/ir/walk.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { CORE_TARGET, withChanges } from "../../src/compiler/target.js";

installAllParts();

const TARGET = withChanges(CORE_TARGET, {
  testing: { validate: true },
  capabilities: { localMemoryBytes: 32768, subgroups: true },
});
const MEMORY = /^(load|store|atomic|barrier|read|write|update)/;

function describe(instr) {
  const { op, type, args } = instr;
  if (instr.storage) return `${op} ${instr.storage.name}${instr.storage.kind === "workgroup" ? "@group" : ""}`;
  if (op === "call") return `call ${instr.callee.name}`;
  if (op !== "load" && op !== "store" && op !== "atomic") return type.kind === "void" ? op : `${op}:${type.name}`;
  const accessed = op === "store" ? args[1].type : type;
  const isPlain = accessed.lanes === 1 && accessed.kind.endsWith("32");
  return `${op} ${baseOf(args[0]).variable?.name}${isPlain ? "" : `:${accessed.name}`}`;
}

function outline(body, shown) {
  const parts = body.flatMap((instr) => {
    if (!isCompound(instr)) return shown.test(describe(instr)) ? describe(instr) : [];
    const inner = bodiesOf(instr).map((each) => outline(each, shown));
    if (instr.op === "block") return inner[0] || [];
    return inner.some(Boolean) ? `${instr.op} { ${inner.filter(Boolean).join(" } else { ")} }` : [];
  });
  return parts.join(", ");
}

/** `bindings` gives each argument's binding, where some share one. `shown` picks the operations to list. */
export function around(pass, source, { shown = MEMORY, bindings = [], ...launch } = {}) {
  const program = compileProgram(source);
  const [kernel] = program.kernels;
  const args = kernel.args.map(({ kind }, index) =>
    kind === "buffer"
      ? { kind, binding: bindings[index] ?? index, atStart: true, alignment: 16, granule: 16 }
      : { kind: "value" },
  );
  const trace = [...traceIr(program, kernel, { args, workDim: 1, localSize: [64, 1, 1], ...launch }, TARGET)];
  const at = trace.findIndex(([name]) => name === pass);
  const [before, after] = [trace[at - 1], trace[at]].map(([, func]) => outline(func.body, shown));
  return { before, after };
}

export const kernelOf = (body, helpers = "") =>
  `${helpers} kernel void k(global int* out, global int* in, int n) { int i = get_global_id(0); ${body} }`;

export const repeated = (count, text) => new Array(count).fill(text).join(", ");
