// Makes calls of the bit operations, byte dot products and atomics that came after OpenCL C 1.2. The native drivers
// lack most of them, so each call has a plain form for those.

import { cast, expression } from "./expressions.js";
import { index } from "./places.js";
import type { Scope } from "./scope.js";
import { code, type Part } from "./tree.js";
import { integerLike, laneSize, type Numeric, numeric, UINT } from "./types.js";

export const eitherForm = (own: Part, plain: Part): Part => code`#ifdef __CLEAT__\n${own}\n#else\n${plain}\n#endif\n`;

/** For each function: its call, and the value of the result's bit `i`, where `last` numbers the top bit. */
const BIT_OPERATIONS = {
  bit_reverse: ["(x)", "x >> (last - i) & 1"],
  bitfield_insert: ["(x, y, offset, count)", "(i >= offset && i < offset + count ? y >> (i - offset) : x >> i) & 1"],
  bitfield_extract_unsigned: ["(x, offset, count)", "i < count && x >> (offset + i) & 1"],
  bitfield_extract_signed: ["(x, offset, count)", "count && x >> (offset + min(i, count - 1)) & 1"],
  ctz: ["(x)", "popcount((T)(~x & (T)(x - 1))) >> i & 1"],
};

/** For a scalar integer. */
export function laterBuiltin(scope: Scope, type: Numeric, depth: number): Part {
  const { random, unit } = scope;
  if (random.chance(0.25)) return dotProduct(scope, type, depth);
  const bits = integerLike(type, true);
  const [operation, [args, bit]] = random.pick(Object.entries(BIT_OPERATIONS));
  const name = unit.define(`${operation}_${bits.name}`, (name) => {
    const plain = `T r = 0;\nfor (uint i = 0; i <= last; i++) r |= (T)((T)(${bit}) << i);\nreturn r;`;
    return code`${bits.name} ${name}(${bits.name} x, ${bits.name} y, uint where) {
typedef ${bits.name} T;
uint last = ${8 * laneSize(type) - 1}, offset = where & last, count = (where >> 8) % (last + 2 - offset);
${eitherForm(`return ${operation}${args};`, plain)}}`;
  });
  const of = (each: Numeric): Part => expression(scope, each, depth);
  return cast(code`${name}(${of(bits)}, ${of(bits)}, ${of(UINT)})`, bits, type);
}

function dotProduct(scope: Scope, type: Numeric, depth: number): Part {
  const signs = scope.random.pick(["uu", "ss", "us", "su"]);
  const sum = signs === "uu" ? "uint" : "int";
  const [x, y] = [...signs].map((sign, i) => `as_${sign === "u" ? "uchar" : "char"}4(${"xy"[i]})`);
  const name = scope.unit.define(`dot_${signs}`, (name) => {
    const plain = `int4 p = convert_int4(${x}) * convert_int4(${y});\nreturn add_sat((${sum})(p.x + p.y + p.z + p.w), as_${sum}(z));`;
    return code`uint ${name}(uint x, uint y, uint z) {\n${eitherForm(`return dot_acc_sat(${x}, ${y}, as_${sum}(z));`, plain)}}`;
  });
  const word = (): Part => expression(scope, UINT, depth);
  return cast(code`${name}(${word()}, ${word()}, ${word()})`, UINT, type);
}

const COMMUTING = ["add", "sub", "min", "max", "and", "or", "xor"];
/** The `ulong`s of the buffer that `wideAtomic` updates: a pair for each operation, then a ticket counter and a sum. */
export const WIDE_COUNTERS = 2 * COMMUTING.length + 2;

/** Updates 64-bit counters in `buffer`, in ways whose outcome does not depend on the order of work-items. */
export function wideAtomic(scope: Scope, buffer: string): Part {
  const { random } = scope;
  if (random.chance(0.25)) {
    const [tickets, sum] = [1, 2].map((back) => `${buffer} + ${WIDE_COUNTERS - back}`);
    return `atom_add(${sum}, atom_add(${tickets}, 0x1c0000001ul));`;
  }
  const pair = random.below(random.chance(0.5) ? 2 : COMMUTING.length);
  const place = code`${buffer} + ${2 * pair} + ${index(scope, 2, 2)}`;
  const operand = expression(scope, numeric("ulong"), 1);
  const old = code`atom_${COMMUTING[pair]}(${place}, ${operand});`;
  if (random.chance(0.5)) return old;
  return [
    "{\n",
    eitherForm(code`atomic_fetch_${COMMUTING[pair]}((global atomic_ulong*)${place}, ${operand});`, old),
    "}",
  ];
}
