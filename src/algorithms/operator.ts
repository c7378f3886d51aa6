// Turns the settings of a reduction, scan or compaction into a program, and checks each call's inputs against them.

import groupScan from "../../shaders/algorithms/group_scan.h?raw";
import operatorHeader from "../../shaders/algorithms/operator.h?raw";
import { checkRecord } from "../compiler/usage.js";
import type { Context, DeviceBuffer, KernelArg, Program } from "../index.js";
import { GROUP_ITEMS } from "./algorithm.js";
import type { ElementSettings, Inputs, ReductionSettings } from "./api.js";
import { build, type Declarations, listMacro, type Macros, resolveTypes } from "./build.js";
import {
  checkElements,
  checkText,
  checkTypeName,
  type ElementType,
  invalid,
  isReal,
  laneOf,
  SCALARS,
  UINT,
} from "./checks.js";

/** Keeps a work-group of the smallest size within the 16 KiB of local memory that every device has. */
const MOST_ELEMENT_BYTES = 256;
/** For one subtotal from each item of a group. It is fixed, so that more local memory does not reorder a sum. */
const SUBTOTALS_BYTES = 6144;

interface Join {
  readonly op: string;
  readonly neutral: string;
  readonly macros?: Macros;
}

function namedJoin(name: string, type: string): Join | undefined {
  const lane = laneOf(type);
  const isWord = SCALARS.get(type)?.bytes === 4;
  const commutative = (op: string, neutral: string, builtIn?: string | false): Join => ({
    op,
    neutral,
    macros: {
      COMMUTATIVE: lane !== undefined,
      SUB_GROUP_SCAN: isWord && builtIn && `sub_group_scan_exclusive_${builtIn}`,
    },
  });
  if (name === "sum") return commutative("a + b", "0", "add");
  if (name === "product") return commutative("a * b", "1");

  const [, findsIndex, extreme] = /^(arg)?(min|max)$/.exec(name) ?? [];
  if (!extreme) return undefined;
  if (!lane || (findsIndex && !SCALARS.has(type))) {
    const wanted = findsIndex ? "a scalar type" : "a scalar or vector type";
    throw invalid(
      `"${name}" needs ${wanted}, such as float or uint, but the type is ${type}. Give op as an expression.`,
    );
  }
  const neutral = extreme === "min" ? lane.highest : lane.lowest;
  if (findsIndex)
    return { op: extreme === "min" ? "a < b" : "a > b", neutral, macros: { COMMUTATIVE: true, FINDS_INDEX: true } };
  // WebGPU leaves a sub-group's minimum of NaNs open.
  return isReal(lane) ? commutative(`f${extreme}(a, b)`, neutral) : commutative(`${extreme}(a, b)`, neutral, extreme);
}

function joinOf({ op, neutral }: ReductionSettings, type: string, caller: string): Join {
  const named = namedJoin(checkText(op, `${caller}: op`), type);
  if (named && neutral === undefined) return named;
  if (named)
    throw invalid(`${caller}: "${op}" has a neutral value of its own. Leave neutral out, or give op as an expression.`);
  if (neutral === undefined) {
    throw invalid(
      `${caller}: op is ${JSON.stringify(op)}. Use sum, product, min, max, argmin or argmax, ` +
        "or else an expression of a and b together with a neutral value.",
    );
  }
  return { op, neutral: checkText(neutral, `${caller}: neutral`) };
}

function checkDeclarations(record: Record<string, string>, what: string): Declarations {
  return Object.entries(checkRecord(record, what, '{ x: "float" }')).map(([name, type]) => {
    if (/^[A-Za-z_]\w*$/.test(name) && name !== "i") return [name, checkTypeName(type, `${what}.${name}`)];
    throw invalid(`${what} has the name ${JSON.stringify(name)}. Use an identifier other than i, which is the index.`);
  });
}

export interface OperatorSource {
  readonly caller: string;
  readonly fileName: string;
  readonly text: string;
  readonly headers?: Record<string, string>;
  readonly macros?: Macros;
  /** How many quads each item loads at once: for words, and for other subtotals of up to 8 bytes. Larger ones get 1. */
  readonly rows: { readonly words: number; readonly small: number };
  /** For a compaction, whose operator counts the elements that this expression keeps. */
  readonly keep?: string;
}

export interface Operator {
  readonly program: Program;
  readonly inputs: readonly (ElementType & { readonly argument: string })[];
  readonly parameterCount: number;
  /** What `map` gives, and what the operator finally stores. */
  readonly element: ElementType;
  readonly result: ElementType;
  readonly subtotalBytes: number;
  readonly groupItems: number;
  readonly tileLength: number;
}

/** The settings that say how elements are made, checked and with their defaults. */
function checkElementSettings(
  settings: ElementSettings,
  caller: string,
): { type: string; inputs: Declarations; parameters: Declarations; map: string; preamble: string } {
  const type = checkTypeName(settings.type, `${caller}: type`);
  const inputs = checkDeclarations(settings.inputs ?? { x: type }, `${caller}: inputs`);
  const parameters = checkDeclarations(settings.parameters ?? {}, `${caller}: parameters`);
  if (inputs.length === 0) throw invalid(`${caller}: inputs must name at least one buffer.`);
  const twice = parameters.find(([name]) => inputs.some(([input]) => input === name));
  if (twice) throw invalid(`${caller}: '${twice[0]}' names both an input and a parameter. Rename one.`);
  const onlyInput = inputs.length === 1 ? inputs[0][0] : undefined;
  const map = checkText(settings.map ?? onlyInput, `${caller}: map, which several inputs need,`);
  return { type, inputs, parameters, map, preamble: settings.preamble ?? "" };
}

export async function buildOperator(
  context: Context,
  settings: ReductionSettings,
  source: OperatorSource,
): Promise<Operator> {
  const { caller, keep } = source;
  const { type, inputs, parameters, map, preamble } = checkElementSettings(settings, caller);
  const [{ name: resolved, bytes }, ...inputTypes] = await resolveTypes(context, preamble, type, inputs);
  const { op, neutral, macros } = joinOf(settings, keep ? "uint" : resolved, caller);
  const element = { name: type, bytes };
  const result = keep || macros?.FINDS_INDEX ? UINT : element;
  const subtotalBytes = macros?.FINDS_INDEX ? 2 * Math.max(bytes, 4) : result.bytes;
  if (subtotalBytes > MOST_ELEMENT_BYTES) {
    throw invalid(
      `${caller}: ${type} takes ${bytes} bytes, and the limit is ${MOST_ELEMENT_BYTES}. Split it into several.`,
    );
  }
  const mostItems = Math.min(GROUP_ITEMS, context.info.limits.maxWorkGroupSize, SUBTOTALS_BYTES / subtotalBytes);
  const groupItems = 2 ** Math.floor(Math.log2(mostItems));
  const allWords = subtotalBytes === 4 && inputTypes.every((each) => each.bytes <= 4);
  const rows = subtotalBytes > 8 ? 1 : source.rows[allWords ? "words" : "small"];

  const stored = result === UINT ? "uint" : resolved;
  const allMacros = {
    // Listed even where the operator leaves them out, so that a preamble cannot define them.
    COMMUTATIVE: false,
    FINDS_INDEX: false,
    SUB_GROUP_SCAN: false,
    ...macros,
    ...source.macros,
    COMPACTS: keep !== undefined,
    ELEMENT_TYPE: type,
    RESULT_TYPE: result.name,
    RESULT_QUAD: SCALARS.has(stored) && `${stored}4`,
    SCALAR_INPUTS: inputs.every(([, each]) => SCALARS.has(each)),
    ...listMacro("INPUTS", inputs),
    ...listMacro("PARAMETERS", parameters),
    GROUP_ITEMS: groupItems,
    TILE_ROWS: rows,
    SUBTOTAL_WORDS: Math.ceil(subtotalBytes / 4),
  };
  const headers = { "operator.h": operatorHeader, "group_scan.h": groupScan, ...source.headers };
  const expressions = { preamble, map, op, neutral, keep: keep ?? "" };
  return {
    program: await build(context, source.fileName, source.text, allMacros, { ...headers, ...expressions }),
    inputs: inputs.map(([argument, name], index) => ({ argument, name, bytes: inputTypes[index].bytes })),
    parameterCount: parameters.length,
    element,
    result,
    subtotalBytes,
    groupItems,
    tileLength: 4 * rows * groupItems,
  };
}

/** Checks the inputs and parameters of a call. */
export function checkInputs(
  operator: Operator,
  input: Inputs,
  parameters: readonly KernelArg[],
  caller: string,
): { buffers: DeviceBuffer[]; count: number } {
  const { inputs, parameterCount } = operator;
  const buffers = [input].flat();
  if (buffers.length !== inputs.length || parameters.length !== parameterCount) {
    throw invalid(
      `${caller}: the settings declare ${inputs.length} inputs and ${parameterCount} parameters, ` +
        `but the call has ${buffers.length} and ${parameters.length}. Several inputs go in one array.`,
    );
  }
  const counts = inputs.map((each, index) =>
    checkElements(buffers[index], each, `${caller}: input '${each.argument}'`),
  );
  if (counts.some((count) => count !== counts[0])) {
    throw invalid(`${caller}: the inputs have ${counts.join(", ")} elements. Make them agree with subBuffer.`);
  }
  return { buffers, count: counts[0] };
}
