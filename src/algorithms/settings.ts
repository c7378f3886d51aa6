// The keys that each algorithm's settings may have, and the checks that every create function starts with.

import { checkAwaited, checkSettings, demandAwait, describe, type Form, meaning } from "../compiler/usage.js";
import { CLError, type Context } from "../index.js";
import { invalid } from "./checks.js";

const ELEMENT_KEYS = ["type", "inputs", "map", "parameters", "preamble"];
const ELEMENT_LOOK_ALIKES = {
  ...meaning("type", "dtype elementType dataType"),
  ...meaning("map", "mapExpr transform"),
  ...meaning("parameters", "params args arguments"),
  ...meaning("To use part of a buffer, pass a subBuffer to enqueue.", "count length offset"),
};

export const REDUCTION_FORM: Form = {
  keys: [...ELEMENT_KEYS, "op", "neutral"],
  lookAlikes: {
    ...ELEMENT_LOOK_ALIKES,
    ...meaning("op", "operator operation reduceExpr"),
    ...meaning("neutral", "identity"),
    ...meaning("Join a starting value to the result yourself.", "init initial initialValue"),
    ...meaning("The whole input is joined. Call enqueue once for each subBuffer.", "axis dim segments"),
  },
};

export const SCAN_FORM: Form = {
  keys: [...REDUCTION_FORM.keys, "exclusive"],
  lookAlikes: {
    ...REDUCTION_FORM.lookAlikes,
    ...meaning("A scan is inclusive by default. For the other kind, use 'exclusive: true'.", "inclusive kind mode"),
    ...meaning("A scan always runs from the first element to the last.", "reverse direction"),
  },
};

export const COMPACTION_FORM: Form = {
  keys: [...ELEMENT_KEYS, "keep"],
  lookAlikes: { ...ELEMENT_LOOK_ALIKES, ...meaning("keep", "predicate filter where condition") },
};

export const SORT_FORM: Form = {
  keys: ["keyType", "valueType", "descending", "preamble"],
  lookAlikes: {
    ...meaning("keyType", "type key keys"),
    ...meaning("valueType", "value values payload"),
    ...meaning(
      "A sort is ascending by default. For the other order, use 'descending: true'.",
      "order ascending direction reverse desc",
    ),
    ...meaning("Keys are compared whole, as numbers. Compute them in a kernel first.", "compare comparator by bits"),
  },
};

export const KD_TREE_FORM: Form = {
  keys: ["dimensions", "stride", "type"],
  lookAlikes: {
    ...meaning("dimensions", "dims dim k"),
    ...meaning("type", "dtype precision double"),
    ...meaning("Use 'stride', which counts elements.", "byteStride arrayStride pitch"),
    ...meaning("Pass the points to the tree's rebuild or insert.", "points data"),
    ...meaning("Distances are always Euclidean, in a space that does not wrap.", "metric distance periodic boxsize"),
  },
};

/** A string such as "false" would otherwise count as true. */
export function checkFlag(flag: unknown, what: string): boolean {
  if (typeof flag !== "string" && (typeof flag !== "object" || flag === null)) return Boolean(flag);
  throw invalid(`${what} must be true or false, but is ${describe(flag)}.`);
}

/** Checks a create function's arguments, and runs it. Using one of `members` on the promise says to await it. */
export function createChecked<Settings extends object, Made>(
  caller: string,
  form: Form,
  [context, settings]: [Context, Settings],
  create: (context: Context, settings: Settings) => Promise<Made>,
  members: readonly (keyof Made & string)[],
): Promise<Made> {
  const checked = async (): Promise<Made> => {
    if (!checkAwaited(context, `${caller}: the context`)?.buildProgram) {
      throw new CLError("CL_INVALID_CONTEXT", `${caller} takes a context first, but was given ${describe(context)}.`);
    }
    if (!settings) throw invalid(`${caller} needs a context and an object of settings.`);
    return create(context, checkSettings(settings, `${caller}: the settings`, form));
  };
  return demandAwait(checked(), caller, members);
}
