// The atomics of C11. Every order is given as relaxed, of which `front/builtins/orderings.ts` warns.

import type { AtomicOp, Value } from "../ir/nodes.js";
import { I32, laneBytes, unsignedOf } from "../ir/types.js";
import type { Expander, Expanders, Site } from "./site.js";

/** For an operation that looks only at the bits. */
function onBits({ b, at }: Site, fn: AtomicOp, pointer: Value, ...operands: Value[]): Value {
  const { type } = operands[0];
  const bits = operands.map((operand) => b.bitcast(operand, type === I32 ? type : unsignedOf(type)));
  return b.bitcast(b.atomic(fn, pointer, bits, at), type);
}

// A volatile access to one word is atomic. One to two words is not.
function load(site: Site, pointer: Value): Value {
  const { b, type, at } = site;
  return laneBytes(type) === 4 ? b.load(type, pointer, 4, at, true) : onBits(site, "or", pointer, b.constant(type, 0));
}

function store(site: Site, pointer: Value, value: Value): Value {
  if (laneBytes(value.type) === 4) site.b.store(pointer, value, 4, site.at, true);
  else onBits(site, "exchange", pointer, value);
  return value;
}

function compareExchange(site: Site, pointer: Value, expectedAt: Value, replacement: Value): Value {
  const { b, at } = site;
  const bits = unsignedOf(replacement.type);
  const expected = b.load(bits, expectedAt, laneBytes(bits), at);
  const old = onBits(site, "compareExchange", pointer, expected, b.bitcast(replacement, bits));
  const matched = b.compare("eq", old, expected);
  const report = (): void => b.store(expectedAt, old, laneBytes(bits), at);
  if (expectedAt.type.space === "private") report();
  else b.if(b.not(matched), report);
  return matched;
}

const fetching = (fn: AtomicOp): [string, Expander] => [
  `atomic_fetch_${fn}`,
  ({ b, at }, pointer, operand) => b.atomic(fn, pointer, [operand], at),
];

const WITH_DEFAULT_ORDER: Expanders = {
  atomic_load: load,
  atomic_store: store,
  atomic_exchange: (site, pointer, value) => onBits(site, "exchange", pointer, value),
  atomic_compare_exchange_strong: compareExchange,
  atomic_compare_exchange_weak: compareExchange,
  atomic_flag_test_and_set: ({ b, at }, flag) =>
    b.compare("ne", b.atomic("exchange", flag, [b.constant(I32, 1)], at), 0),
  atomic_flag_clear: (site, flag) => store(site, flag, site.b.constant(I32, 0)),
  ...Object.fromEntries((["add", "sub", "min", "max", "and", "or", "xor"] as const).map(fetching)),
};

export const C11_ATOMICS: Expanders = {
  atomic_init({ b, at }, pointer, value) {
    b.store(pointer, value, laneBytes(value.type), at);
    return value;
  },
  ...WITH_DEFAULT_ORDER,
  ...Object.fromEntries(Object.entries(WITH_DEFAULT_ORDER).map(([name, expander]) => [`${name}_explicit`, expander])),
};
