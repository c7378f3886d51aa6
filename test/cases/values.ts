// Scalar types as bytes, and the comparison of a result with the recorded one.

export const ARRAYS = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  half: Uint16Array,
  float: Float32Array,
  double: Float64Array,
} as const;

export type ScalarName = keyof typeof ARRAYS;
export type Values = InstanceType<(typeof ARRAYS)[ScalarName]>;
export type Rule = "exact" | "sorted" | { readonly rel?: number; readonly abs?: number };

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** A copy of the bytes, as an array of the type. */
export const viewOf = (type: ScalarName, data: ArrayBufferView): Values =>
  new ARRAYS[type](bytesOf(data).slice().buffer);

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  const size = exponent < 31 ? finite : fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  return bits & 0x8000 ? -size : size;
}

/** The values that bytes hold, with halves widened to numbers. */
export function valuesOf(type: ScalarName, data: ArrayBufferView): Values {
  return type === "half" ? Float32Array.from(viewOf(type, data) as Uint16Array, fromHalf) : viewOf(type, data);
}

function agrees(type: ScalarName, rule: Rule, got: number | bigint, want: number | bigint): boolean {
  if ((got === want && got !== 0) || Object.is(got, want)) return true;
  // WGSL does not promise the sign of a float zero, but the emulated types must keep it.
  if (got === want) return rule !== "exact" || type === "float";
  if (typeof rule === "string" || !Number.isFinite(Number(want))) return false;
  return Math.abs(Number(got) - Number(want)) <= (rule.abs ?? 0) + (rule.rel ?? 0) * Math.abs(Number(want));
}

/** Describes the first element that breaks the rule, if there is one. */
export function mismatch(
  type: ScalarName,
  rule: Rule,
  result: ArrayBufferView,
  expected: ArrayBufferView,
): string | undefined {
  const [got, want] = [result, expected].map((data) => valuesOf(type, data));
  if (got.length !== want.length) return ` has ${got.length} elements, expected ${want.length}`;
  if (rule === "sorted") for (const values of [got, want]) values.sort();
  // A plain loop, since the benchmarks check millions of elements this way.
  let index = 0;
  while (index < want.length && agrees(type, rule, got[index], want[index])) index++;
  const show = (value: number | bigint): string => (Object.is(value, -0) ? "-0" : String(value));
  return index === want.length ? undefined : `[${index}] is ${show(got[index])}, expected ${show(want[index])}`;
}
