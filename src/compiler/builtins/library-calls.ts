// Calls the library's definition of a built-in, on each lane of a vector where it is written for scalars.

import { addressOf } from "../ir/builder.js";
import { vectorOf } from "../ir/lanes.js";
import type { Func, Value } from "../ir/nodes.js";
import { I32, laneBytes, laneOf, type Type, withKind } from "../ir/types.js";
import { codePart } from "../parts/loaded.js";
import { workingFormFor } from "../passes/doubles/working-forms.js";
import { overloadFor } from "./library.js";
import type { Site } from "./site.js";

const WRITES_INTEGER = /^(frexp|lgamma_r|remquo)$/;

/** The vector of what `laneAt` gives, where that costs about one call to `func`. */
function perLane({ b, target, costOf }: Site, func: Func, like: Type, laneAt: (lane: Value | number) => Value): Value {
  const asLoop = like.lanes > 1 && (like.lanes - 1) * costOf(func) > target.tuning.repeatedLanesCost;
  return vectorOf(b, withKind(like, func.result.kind), laneAt, asLoop ? {} : undefined);
}

function callOnLane({ b, at }: Site, func: Func, args: readonly Value[], lane: Value | number): Value {
  const scalars = args.map((arg) => b.extract(arg, lane));
  return b.call(func, scalars, at);
}

/** Calls a scalar function on each lane of `args`. A scalar among them serves every lane. */
export const overLanes = (site: Site, func: Func, args: readonly Value[]): Value =>
  perLane(site, func, args[0].type, (lane) => callOnLane(site, func, args, lane));

/** For a function that writes a second result through a private pointer. Those of all lanes go to `pointer` at once. */
function overLanesWithOutput(site: Site, func: Func, args: readonly Value[], pointer: Value): Value {
  const { b, name, type } = site;
  const written = WRITES_INTEGER.test(name) ? withKind(type, I32.kind) : type;
  const bytes = laneBytes(written);
  const scratch = addressOf({ name: "output", space: "private", size: bytes, align: bytes });
  const outputs = b.local("outputs", b.constant(written, 0));
  const results = perLane(site, func, type, (lane) => {
    const result = callOnLane(site, func, [...args, scratch], lane);
    const output = b.load(laneOf(written), scratch, bytes);
    b.set(outputs, type.lanes === 1 ? output : b.insert(b.get(outputs), lane, output));
    return result;
  });
  b.store(pointer, b.get(outputs), bytes * (type.lanes === 3 ? 4 : type.lanes), site.at);
  return results;
}

export function expandFromLibrary(site: Site, args: readonly Value[]): Value {
  const { b, name, options } = site;
  const { type } = args[0];
  const form = type.kind === "f64" ? workingFormFor(options, site.target.tuning) : undefined;
  const inForm = form && overloadFor(form.prefix + name, form.type);
  const func =
    (inForm && codePart("soft").onDoubles(inForm, form)) ??
    (options.fastMath ? overloadFor(`__fast_${name}`, type) : undefined) ??
    (options.exactDivideSqrt ? overloadFor(`__exact_${name}`, type) : undefined) ??
    overloadFor(name, type);
  if (!func) throw new Error(`The library has no ${name} for ${type.name}`);
  if (func.params[0].type.lanes > 1) return b.call(func, args, site.at);
  const last = args[args.length - 1];
  return last.type.space ? overLanesWithOutput(site, func, args.slice(0, -1), last) : overLanes(site, func, args);
}
