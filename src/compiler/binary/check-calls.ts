// Checks a stored call to a built-in against the catalogue. It stands apart because the catalogue is large.

import { resolveBuiltin } from "../front/builtins/signatures.js";
import { C_VOID, type CType, EVENT, type ImageName, irType, numericNamed, pointer, SAMPLER } from "../front/types.js";
import type { BuiltinCall } from "../ir/nodes.js";
import type { AddressSpace } from "../ir/types.js";
import { damaged } from "./stream.js";

const EVERY_FEATURE = { library: false, version: 300 } as const;

export function isKnownOverload({ fn, signature, args, type }: BuiltinCall): boolean {
  const params = signature ? signature.split(",").map(parameterType) : [];
  const found = resolveBuiltin(fn, params, EVERY_FEATURE);
  if ("error" in found || found.signature !== signature || irType(found.result) !== type) return false;
  return args.length === params.length && args.every((arg, i) => arg.type === irType(params[i]));
}

function parameterType(spelling: string): CType {
  const [, space, target] = /^(\w+) (\w+)\*$/.exec(spelling) ?? [];
  if (space) return pointer(parameterType(target), space as AddressSpace);
  if (spelling.startsWith("image")) return { kind: "image", name: spelling as ImageName, access: "read_write" };
  const type = numericNamed(spelling) ?? [C_VOID, SAMPLER, EVENT].find(({ name }) => name === spelling);
  return type ?? damaged(`'${spelling}' is not a type`);
}
