// Writes a plan as a TypeScript program that does the same with the library.

import type { HostType } from "cleat/compiler";
import { formatValue, isFloat, readValue, SCALARS, type Scalar, viewOf } from "../data/elements.js";
import { product } from "../data/sizes.js";
import { fillKernelName, withFillKernels } from "./fill-kernels.js";
import { imageFormat } from "./held-buffers.js";
import type { ArgumentPlan, BufferPlan, StepPlan } from "./plan.js";
import type { Job } from "./session.js";

/** More data than this is written as base64. */
const MOST_LISTED_BYTES = 4096;

const TAKEN_NAMES =
  "arguments atob await break case catch class console const context continue createContext debugger default delete do " +
  "else enum eval export extends false finally for function i if implements import in Infinity instanceof interface let " +
  "localMemory NaN new null package private program protected public queue return round source static super switch this " +
  "throw true try typeof undefined var void while with yield";

const quoted = (text: string): string => `\`${text.replace(/[`\\]|\$(?=\{)/g, "\\$&")}\``;
const literal = (fields: object): string =>
  `{ ${Object.entries(fields)
    .flatMap(([key, value]) =>
      value ? `${key}: ${JSON.stringify(value).replaceAll(",", ", ")}` : value === false ? `${key}: false` : [],
    )
    .join(", ")} }`;
const rangeOf = (global: readonly number[], local?: readonly number[]): string => {
  const plain = (size?: readonly number[]): unknown => (size?.length === 1 ? size[0] : size);
  return literal({ global: plain(global), local: plain(local) });
};

function scalarLiteral(view: DataView, offset: number, scalar: Scalar): string {
  const value = readValue(view, 0, { name: "", offset, scalar });
  return typeof value === "bigint" ? `${value}n` : formatValue(value, scalar);
}

function valueLiteral(view: DataView, at: number, type: HostType): string {
  const list = (length: number, item: (index: number) => string): string =>
    `[${Array.from({ length }, (_, index) => item(index)).join(", ")}]`;
  switch (type.kind) {
    case "scalar":
      return scalarLiteral(view, at, type.scalar);
    case "vector":
      return list(type.lanes, (lane) => scalarLiteral(view, at + lane * SCALARS[type.scalar].size, type.scalar));
    case "array":
      return list(type.length, (index) => valueLiteral(view, at + index * type.element.size, type.element));
    default:
      return `{ ${type.fields.map(({ name, offset, type }) => `${name}: ${valueLiteral(view, at + offset, type)}`).join(", ")} }`;
  }
}

const isStruct = ({ element }: BufferPlan): boolean => element.layout !== undefined && "fields" in element.layout;
const structType = ({ element }: BufferPlan): string => `program.structType(${JSON.stringify(element.name)})`;

/** The scalar of a buffer's typed array: bytes for a struct, and bits for `half`. */
function arrayScalar(buffer: BufferPlan): Scalar {
  const [{ scalar }] = buffer.element.columns;
  return isStruct(buffer) ? "u8" : scalar === "f16" ? "u16" : scalar;
}

const arrayType = (buffer: BufferPlan): string => `${SCALARS[arrayScalar(buffer)].access}Array`;

function dataLiteral(buffer: BufferPlan, bytes: Uint8Array): string {
  const { size, layout } = buffer.element;
  if (bytes.length > MOST_LISTED_BYTES) {
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return `new ${arrayType(buffer)}(Uint8Array.from(atob("${base64}"), (byte) => byte.charCodeAt(0)).buffer)`;
  }
  const view = viewOf(bytes);
  if (layout && isStruct(buffer)) {
    const structs = Array.from(
      { length: bytes.length / size },
      (_, at) => `  ${valueLiteral(view, at * size, layout)},\n`,
    );
    return `${structType(buffer)}.pack([\n${structs.join("")}])`;
  }
  const scalar = arrayScalar(buffer);
  const step = SCALARS[scalar].size;
  const values = Array.from({ length: bytes.length / step }, (_, at) => scalarLiteral(view, at * step, scalar));
  return `${arrayType(buffer)}.of(${values.join(", ")})`;
}

class Writer {
  readonly lines: string[] = [];
  private readonly taken = new Set(TAKEN_NAMES.split(" "));
  private readonly buffers = new Map<string, { readonly variable: string; readonly plan: BufferPlan }>();

  declare(wanted: string, value: string): string {
    let name = wanted;
    for (let suffix = 2; this.taken.has(name) || name.endsWith("Array"); suffix++) name = wanted + suffix;
    this.taken.add(name);
    this.lines.push(`const ${name} = ${value};`);
    return name;
  }

  makeBuffer(plan: BufferPlan): void {
    const { bytes, element, size } = plan;
    const byteLength = product(size) * element.size;
    const data = bytes && dataLiteral(plan, bytes);
    const isWhole = bytes?.length === byteLength;
    const empty = `${arrayType(plan)}, ${byteLength / SCALARS[arrayScalar(plan)].size}`;
    const variable = this.declare(
      plan.name,
      plan.image
        ? `context.createImage(${literal(imageFormat(plan))}${data ? `, ${data}` : ""})`
        : `context.createBuffer(${isWhole ? data : empty})`,
    );
    this.buffers.set(plan.name, { variable, plan });
    if (data && !isWhole)
      this.lines.push(`queue.${plan.isPattern ? "fillBuffer" : "writeBuffer"}(${variable}, ${data});`);
    if (!plan.expression) return;
    const fill = this.declare(`fill_${plan.name}`, `program.createKernel("${fillKernelName(plan)}")`);
    this.lines.push(`${fill}.setArgs(${variable});`, `queue.enqueueKernel(${fill}, ${rangeOf(size)});`);
  }

  /** Gives the statement that runs the step. */
  makeKernel({ kernel, args, global, local, repeat }: StepPlan): string {
    const variable = this.declare(kernel.name, `program.createKernel("${kernel.name}")`);
    this.lines.push(`${variable}.setArgs(${args.map((arg) => this.argument(arg)).join(", ")});`);
    const launch = `queue.enqueueKernel(${variable}, ${rangeOf(global, local)});`;
    return repeat > 1 ? `for (let i = 0; i < ${repeat}; i++) ${launch}` : launch;
  }

  print(name: string): void {
    const { variable, plan } = this.bufferNamed(name);
    const read = `await queue.${plan.image ? "readImage" : "readBuffer"}(${variable})`;
    this.lines.push(`console.log("${name}", ${isStruct(plan) ? `${structType(plan)}.unpack(${read})` : read});`);
  }

  private bufferNamed(name: string): { readonly variable: string; readonly plan: BufferPlan } {
    return this.buffers.get(name) as ReturnType<Writer["bufferNamed"]>;
  }

  private argument(arg: ArgumentPlan): string {
    if ("localBytes" in arg) return `localMemory(${arg.localBytes})`;
    if ("sampler" in arg) return `context.createSampler(${literal(arg.sampler)})`;
    const { layout, type } = arg.parameter;
    if ("value" in arg) return valueLiteral(viewOf(arg.value), 0, layout as HostType);
    const { variable, plan } = this.bufferNamed(arg.buffer);
    // The library refuses floats for doubles, and the reverse, unless they are passed as bytes.
    const isReinterpreted = !plan.image && type !== plan.parameter.type && isFloat(arrayScalar(plan));
    return isReinterpreted ? `${variable}.as(Uint8Array)` : variable;
  }
}

export function hostProgram({ source, settings, plan }: Job): string {
  const writer = new Writer();
  const { lines } = writer;
  const args = plan.steps.flatMap((step) => step.args);
  const headers = Object.entries(settings.headers ?? {}).map(
    ([name, text]) => `${JSON.stringify(name)}: ${quoted(text)}`,
  );
  const given = [
    ...(settings.options ? [`options: ${JSON.stringify(settings.options)}`] : []),
    ...(headers.length > 0 ? [`headers: { ${headers.join(", ")} }`] : []),
  ];
  lines.push(
    `import { createContext${args.some((arg) => "localBytes" in arg) ? ", localMemory" : ""} } from "cleat"; // In Node: "cleat/node"`,
    "",
    `const source = ${quoted(withFillKernels(source, plan.buffers))};`,
    "",
    "const context = await createContext();",
    "const { queue } = context;",
    `const program = await context.buildProgram(source${given.length > 0 ? `, { ${given.join(", ")} }` : ""});`,
    "",
  );
  for (const buffer of plan.buffers) writer.makeBuffer(buffer);
  lines.push("");
  const launches = plan.steps.map((step) => writer.makeKernel(step));
  const loop = [`for (let round = 0; round < ${plan.rounds}; round++) {`, ...launches.map((line) => `  ${line}`), "}"];
  lines.push("", ...(plan.rounds > 1 ? loop : launches), "");
  const written = args.flatMap((arg) => ("buffer" in arg && !arg.parameter.readOnly ? arg.buffer : []));
  for (const name of new Set(written)) writer.print(name);
  lines.push("await queue.finish();", "context.release();", "");
  return lines.join("\n");
}
