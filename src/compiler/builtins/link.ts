// Replaces a call to a built-in with IR: a few instructions where that is enough, else a call into the library.

import { type Builder, constant } from "../ir/builder.js";
import type { BuiltinCall, Value } from "../ir/nodes.js";
import { BOOL, F32, isInteger, type Type, typeOf, U32, withKind } from "../ir/types.js";
import { codePart, partExpander } from "../parts/loaded.js";
import { expandConvert, expandReinterpret } from "./conversions.js";
import { GROUPS } from "./groups.js";
import { INTEGERS } from "./integers.js";
import { hasHalfOverload } from "./library.js";
import { expandFromLibrary } from "./library-calls.js";
import { expandTenBit, foldedResult, hardwareForm, MATH } from "./math.js";
import { expandAtomic, expandVectorAccess, MEMORY } from "./memory.js";
import { RELATIONAL } from "./relational.js";
import { type Expander, type Expanders, type LinkSettings, type Site, wgsl } from "./site.js";

export { libraryFunction } from "./library.js";

const WGSL_PREFIX = "__wgsl_";
/** What tells `__builtin_ctzl`, `__builtin_bswap16` or `__builtin_labs` from the template that serves it. */
const TYPE_MARK = /l+$|\d+$|l+(?=abs)/;

/** What only the library may call. */
const PRIMITIVES: Expanders = {
  __fence: ({ b, type }, x) => (type.kind === "f32" ? b.fence(x) : x),
  __has_pairs: ({ options }) => constant(BOOL, Number(options.doubles === "pairs")),
  __has_quick_paths: ({ target }) => constant(BOOL, Number(target.tuning.quickDoublePaths)),
  __has_fused_fma: ({ target }) => constant(BOOL, Number(target.capabilities.fusedFma)),
  __has_exact_halves: ({ target }) => constant(BOOL, Number(target.capabilities.exactHalves)),
  __has_close_exp2: ({ target }) => constant(BOOL, Number(target.capabilities.closeExp2)),
  __pack_half({ b, type, call }, x) {
    const packed = b.intrinsic("pack2x16float", [b.construct([x, constant(F32, 0)])], U32);
    // A driver may otherwise cancel this against a later unpacking, and the rounding with it.
    return b.convert(b.bitcast(call("__fence", [b.bitcast(packed, F32)]), U32), type);
  },
  __unpack_half: ({ b }, x) => b.extract(b.intrinsic("unpack2x16float", [b.convert(x, U32)], typeOf("f32", 2)), 0),
};

const BY_NAME: Expanders = { ...GROUPS, ...INTEGERS, ...RELATIONAL, ...MEMORY, ...PRIMITIVES };
const BY_PREFIX: readonly [RegExp, Expander][] = [
  [/^as_/, expandReinterpret],
  [/^convert_/, expandConvert],
  [/^v(load|store)/, expandVectorAccess],
  [/^atom/, expandAtomic],
  [/^half_/, expandTenBit],
  [/^__builtin_/, (site, ...args) => expandFromLibrary({ ...site, name: site.name.replace(TYPE_MARK, "") }, args)],
  [/^__wgsl_/, ({ b, name }, ...args) => wgsl(b, name.slice(WGSL_PREFIX.length), ...args)],
];

function throughFloat({ b, name, type, call }: Site, args: readonly Value[]): Value {
  const widened = (narrow: Type): Type => (narrow.kind === "f16" ? withKind(narrow, "f32") : narrow);
  const floats = args.map((arg) => b.convert(arg, widened(arg.type)));
  return b.convert(call(name, floats, widened(type)), type);
}

function expand(site: Site, args: readonly Value[]): Value {
  const { name } = site;
  const expander = partExpander(name) ?? BY_NAME[name] ?? BY_PREFIX.find(([prefix]) => prefix.test(name))?.[1];
  if (expander) return expander(site, ...args) ?? expandFromLibrary(site, args);
  if (name === "dot" && isInteger(site.type)) return codePart("bits").dotOfBytes(site, args[0], args[1]);
  if (args[0].type.kind === "f16" && !hasHalfOverload(name)) return throughFloat(site, args);
  return (
    foldedResult(site, args) ?? (hardwareForm(site) ?? MATH[name])?.(site, ...args) ?? expandFromLibrary(site, args)
  );
}

/** Emits what `call` does with `args`, and gives its result. That of a `void` function means nothing. */
export function expandBuiltin(
  builder: Builder,
  call: BuiltinCall,
  args: readonly Value[],
  settings: LinkSettings,
): Value {
  const { signature, at } = call;
  const invoke = (name: string, operands: readonly Value[], type: Type = operands[0].type): Value =>
    expand({ ...settings, b: builder, name, type, signature, at, call: invoke }, operands);
  return invoke(call.fn, args, call.type);
}
