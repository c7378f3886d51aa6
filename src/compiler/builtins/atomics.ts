// The atomics of C11. Each is a relaxed atomic, between the fences that its order asks for.

import type { AtomicOp, Value } from "../ir/nodes.js";
import { I32, laneBytes, unsignedOf } from "../ir/types.js";
import { constantOf } from "../ir/walk.js";
import { ACQUIRE_ORDER, orderIndexOf, RELAXED_ORDER, RELEASE_ORDER } from "../memory-orders.js";
import { fenceOn } from "./memory-fences.js";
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

const RELAXED: Expanders = {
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

function ordered(relaxed: Expander): Expander {
  return (site, ...args) => {
    const given = args[orderIndexOf(site.name)];
    const order = given && constantOf(given);
    const { space } = args[0].type;
    const fenceUnless = (needless: number): void => {
      if (order === RELAXED_ORDER || order === needless) return;
      if (space !== "global") fenceOn(site, "local");
      if (space !== "local") fenceOn(site, "global");
    };
    fenceUnless(ACQUIRE_ORDER);
    const result = relaxed(site, ...args);
    fenceUnless(RELEASE_ORDER);
    return result;
  };
}

export const C11_ATOMICS: Expanders = {
  atomic_init({ b, at }, pointer, value) {
    b.store(pointer, value, laneBytes(value.type), at);
    return value;
  },
  ...Object.fromEntries(
    Object.entries(RELAXED).flatMap(([name, expander]) =>
      ["", "_explicit"].map((form) => [name + form, ordered(expander)]),
    ),
  ),
};
