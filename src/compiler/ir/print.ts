// The IR as text, for tests and for reading a pass's output.

import { entry } from "../maps.js";
import type { Body, Func, Instr, Value } from "./nodes.js";

export function printFunc(func: Func): string {
  const names = new Map<object, string>();
  const uses = new Map<string, number>();
  const lines: string[] = [];

  const nameOf = (thing: object, wanted = ""): string =>
    entry(names, thing, () => {
      const count = uses.get(wanted) ?? 0;
      uses.set(wanted, count + 1);
      if (!wanted) return String(count);
      return count ? `${wanted}.${count}` : wanted;
    });

  function operand(value: Value): string {
    if (value.op === "const") return `${Object.is(value.value, -0) ? "-0" : value.value}:${value.type.name}`;
    if (value.op === "address") return `&${nameOf(value.variable, value.variable.name)}`;
    return `%${nameOf(value, value.op === "param" ? value.name : "")}`;
  }

  function details(instr: Instr): (string | number)[] {
    const parts: (string | number)[] = [];
    if ("fn" in instr) parts.push(instr.fn);
    if (instr.op === "collective") parts.push(instr.scope, ...(instr.combiner ? [instr.combiner] : []));
    if (instr.op === "barrier") parts.push(...(["global", "ordersOnly"] as const).filter((flag) => instr[flag]));
    if ("local" in instr) parts.push(nameOf(instr.local, instr.local.name));
    if ("storage" in instr) parts.push(nameOf(instr.storage, instr.storage.name));
    if ("callee" in instr) parts.push(instr.callee.name);
    if ("target" in instr) parts.push(nameOf(instr.target, instr.target.name));
    if ("label" in instr)
      parts.push(typeof instr.label === "string" ? instr.label : nameOf(instr.label, instr.label.name));
    if ("query" in instr) parts.push(instr.query);
    if ("dimension" in instr) parts.push(instr.dimension);
    if ("builtin" in instr) parts.push(instr.builtin);
    if ("format" in instr) parts.push(JSON.stringify(instr.format));
    if ("stride" in instr) parts.push(`stride=${instr.stride}`);
    if ("unit" in instr) parts.push(`unit=${instr.unit}`);
    if ("align" in instr) parts.push(`align=${instr.align}`);
    return parts;
  }

  function nested(head: string, body: Body, indent: string): void {
    lines.push(`${indent}${head} {`);
    for (const instr of body) print(instr, `${indent}  `);
    lines.push(`${indent}}`);
  }

  function print(instr: Instr, indent: string): void {
    const text = [instr.op, ...details(instr), instr.args.map(operand).join(", ")].join(" ").trimEnd();
    if (instr.op === "if") {
      nested(text, instr.whenTrue, indent);
      if (instr.whenFalse.length) nested("else", instr.whenFalse, indent);
    } else if (instr.op === "switch") {
      lines.push(indent + text);
      for (const { values, body } of instr.cases) nested(`case ${values.join(", ")}`, body, indent);
      nested("otherwise", instr.otherwise, indent);
    } else if (instr.op === "block" || instr.op === "loop") nested(text, instr.body, indent);
    else lines.push(indent + (instr.type.kind === "void" ? text : `${operand(instr)}: ${instr.type.name} = ${text}`));
  }

  const params = func.params.map((param) => `${operand(param)}: ${param.type.name}`).join(", ");
  nested(`fn ${func.name}(${params}) -> ${func.result.name}`, func.body, "");
  return lines.join("\n");
}
