// Every built-in function's overloads, in a notation close to the specification's.
//
// In a shape such as `T(T,intn*)`, `T` is the generic type and `S` one lane of it. `U` and `I` are the unsigned and
// signed integers of its size, `W` is twice as wide, `R` is what comparing two `T` gives, and `intn` has `T`'s lanes.
// A pointer names the spaces it may point into. With none it takes any that is writable, or any at all if `const`.
// Forms that mix scalars with vectors are not listed, since a scalar argument widens to any vector.

import { addTo } from "../../maps.js";
import { LANE_COUNTS, type ScalarName } from "../types.js";

/** One shape, with the types that `T` may be. */
export interface Family {
  readonly result: string;
  readonly params: readonly string[];
  readonly scalars: readonly ScalarName[];
  readonly lanes: readonly number[];
}

const WORDS: ScalarName[] = ["int", "uint"];
const SHORT_INTEGERS: ScalarName[] = ["char", "uchar", "short", "ushort"];
const WORDS_AND_LONGS: ScalarName[] = [...WORDS, "long", "ulong"];
const INTEGERS = [...WORDS_AND_LONGS, ...SHORT_INTEGERS];
const FLOATS: ScalarName[] = ["float", "double", "half"];
const NUMBERS = [...INTEGERS, ...FLOATS];
const SCALAR = [1];
const ROUNDINGS = ["", "_rte", "_rtz", "_rtp", "_rtn"];
const ATOMIC = "volatile global|local|generic T*";
const REDUCE_OR_SCAN = "reduce_ scan_inclusive_ scan_exclusive_";

const families = new Map<string, Family[]>();
const sinceVersion2 = new Set<string>();

function add(names: string, shape: string, scalars: ScalarName[], lanes = LANE_COUNTS): void {
  const [result, ...params] = shape.split(/[(,)]/).filter(Boolean);
  for (const name of names.split(/\s+/)) addTo(families, name, { result, params, scalars, lanes });
}

/** For a shape with no generic type. */
const fixed = (names: string, shape: string): void => add(names, shape, ["int"], SCALAR);

/** Each of the names after each of the prefixes. */
const prefixed = (prefixes: string, names: string): string =>
  prefixes.replace(/\w+/g, (prefix) => names.replace(/\w+/g, `${prefix}$&`));

function declareMath(): void {
  add(
    `acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs
    floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc
    degrees radians sign`,
    "T(T)",
    FLOATS,
  );
  add(
    "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step",
    "T(T,T)",
    FLOATS,
  );
  add("fma mad mix smoothstep", "T(T,T,T)", FLOATS);
  add("fract modf sincos", "T(T,T*)", FLOATS);
  add("frexp lgamma_r", "T(T,intn*)", FLOATS);
  add("remquo", "T(T,T,intn*)", FLOATS);
  add("ldexp pown rootn", "T(T,intn)", FLOATS);
  add("ilogb", "intn(T)", FLOATS);
  add("nan", "T(U)", FLOATS);
  add(prefixed("native_ half_", "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"), "T(T)", ["float"]);
  add(prefixed("native_ half_", "divide powr"), "T(T,T)", ["float"]);

  const upToFour = [1, 2, 3, 4];
  add("cross", "T(T,T)", FLOATS, [3, 4]);
  add("dot distance fast_distance", "S(T,T)", FLOATS, upToFour);
  add("length fast_length", "S(T)", FLOATS, upToFour);
  add("normalize fast_normalize", "T(T)", FLOATS, upToFour);
}

function declareIntegers(): void {
  add("abs", "U(T)", INTEGERS);
  add("abs_diff", "U(T,T)", INTEGERS);
  add("clz popcount", "T(T)", INTEGERS);
  add("add_sat sub_sat hadd rhadd mul_hi rotate", "T(T,T)", INTEGERS);
  add("mad_hi mad_sat", "T(T,T,T)", INTEGERS);
  add("upsample", "W(T,U)", [...WORDS, ...SHORT_INTEGERS]);
  add("mul24", "T(T,T)", WORDS);
  add("mad24", "T(T,T,T)", WORDS);

  // clang's own functions, whose names give their type.
  const suffixed = (names: string, suffix: string): string => names.replace(/\w+/g, `__builtin_$&${suffix}`);
  for (const suffix of ["", "l", "ll"]) {
    fixed(suffixed("clz ctz ffs parity popcount", suffix), suffix ? "int(ulong)" : "int(uint)");
    fixed(`__builtin_${suffix}abs`, suffix ? "long(long)" : "int(int)");
  }
  for (const [bits, type] of Object.entries({ 8: "uchar", 16: "ushort", 32: "uint", 64: "ulong" })) {
    fixed(suffixed(bits === "8" ? "bitreverse" : "bitreverse bswap", bits), `${type}(${type})`);
    fixed(suffixed("rotateleft rotateright", bits), `${type}(${type},${type})`);
  }
}

function declareRelational(): void {
  add("min max", "T(T,T)", NUMBERS);
  add("clamp bitselect", "T(T,T,T)", NUMBERS);
  add("select", "T(T,T,I)", NUMBERS);
  add("select", "T(T,T,U)", NUMBERS);
  add(
    prefixed("is", "equal notequal greater greaterequal less lessequal lessgreater ordered unordered"),
    "R(T,T)",
    FLOATS,
  );
  add("isfinite isinf isnan isnormal signbit", "R(T)", FLOATS);
  add("any all", "int(T)", ["int", "long", "char", "short"]);
}

function declareVectorData(lanes: number): void {
  const n = lanes > 1 ? lanes : "";
  add(`vload_half${n} vloada_half${n}`, "T(uint,const half*)", ["float"], [lanes]);
  for (const mode of ROUNDINGS) {
    add(`vstore_half${n}${mode} vstorea_half${n}${mode}`, "void(T,uint,half*)", ["float", "double"], [lanes]);
  }
  if (lanes === 1) return;
  add(`vload${n}`, "T(uint,const S*)", NUMBERS, [lanes]);
  add(`vstore${n}`, "void(T,uint,S*)", NUMBERS, [lanes]);
  if (lanes === 3) return;
  add("shuffle", `S${n}(T,U${n})`, NUMBERS, [2, 4, 8, 16]);
  add("shuffle2", `S${n}(T,T,U${n})`, NUMBERS, [2, 4, 8, 16]);
}

function declareBits(): void {
  add("bitfield_insert", "T(T,T,uint,uint)", INTEGERS);
  add("bitfield_extract_signed", "I(T,uint,uint)", INTEGERS);
  add("bitfield_extract_unsigned", "U(T,uint,uint)", INTEGERS);
  add("bit_reverse", "T(T)", INTEGERS);
  for (const signs of ["uu", "ss", "us", "su"]) {
    const sum = signs === "uu" ? "uint" : "int";
    const factors = [...signs].map((sign) => (sign === "u" ? "uchar4" : "char4"));
    fixed("dot", `${sum}(${factors})`);
    fixed("dot_acc_sat", `${sum}(${factors},${sum})`);
    fixed(`dot_4x8packed_${signs}_${sum}`, `${sum}(uint,uint)`);
    fixed(`dot_acc_sat_4x8packed_${signs}_${sum}`, `${sum}(uint,uint,${sum})`);
  }
}

function declareAtomics(): void {
  add(prefixed("atomic_ atom_", "add sub xchg min max and or xor"), `T(${ATOMIC},T)`, WORDS_AND_LONGS, SCALAR);
  add(prefixed("atomic_ atom_", "inc dec"), `T(${ATOMIC})`, WORDS_AND_LONGS, SCALAR);
  add("atomic_cmpxchg atom_cmpxchg", `T(${ATOMIC},T,T)`, WORDS_AND_LONGS, SCALAR);
  add("atomic_xchg atom_xchg", `T(${ATOMIC},T)`, ["float"], SCALAR);
}

function declareC11Atomics(): void {
  const numbers: ScalarName[] = [...WORDS_AND_LONGS, "float", "double"];
  /** Also declares the `_explicit` forms, which take `orders` and perhaps a scope. */
  function ordered(names: string, shape: string, scalars: ScalarName[], orders = "uint"): void {
    add(names, shape, scalars, SCALAR);
    for (const more of [orders, `${orders},uint`]) {
      add(names.replace(/\w+/g, "$&_explicit"), shape.replace(")", `,${more})`), scalars, SCALAR);
    }
  }
  add("atomic_init", `void(${ATOMIC},T)`, numbers, SCALAR);
  ordered("atomic_store", `void(${ATOMIC},T)`, numbers);
  ordered("atomic_load", `T(const ${ATOMIC})`, numbers);
  ordered(`atomic_exchange ${prefixed("atomic_fetch_", "add sub min max")}`, `T(${ATOMIC},T)`, numbers);
  ordered(prefixed("atomic_fetch_", "and or xor"), `T(${ATOMIC},T)`, WORDS_AND_LONGS);
  ordered(prefixed("atomic_compare_exchange_", "strong weak"), `bool(${ATOMIC},T*,T)`, numbers, "uint,uint");
  ordered("atomic_flag_test_and_set", `bool(${ATOMIC})`, ["int"]);
  ordered("atomic_flag_clear", `void(${ATOMIC})`, ["int"]);
  fixed("atomic_work_item_fence", "void(uint,uint,uint)");
}

function declareGroups(): void {
  fixed("get_work_dim", "uint()");
  fixed(prefixed("get_", "global_id local_id group_id global_size local_size num_groups global_offset"), "uint(uint)");
  fixed("barrier mem_fence read_mem_fence write_mem_fence", "void(uint)");
  for (const ends of ["local T*,const global T*", "global T*,const local T*"]) {
    add("async_work_group_copy", `event_t(${ends},uint,event_t)`, NUMBERS);
    add("async_work_group_strided_copy", `event_t(${ends},uint,uint,event_t)`, NUMBERS);
  }
  fixed("wait_group_events", "void(int,event_t*)");
  add("prefetch", "void(const global T*,uint)", NUMBERS);
}

/** What work-groups and sub-groups both have. */
function declareCollectives(prefix: string, combined: ScalarName[]): void {
  for (const shape of ["void(uint)", "void(uint,uint)"]) fixed(`${prefix}barrier`, shape);
  fixed(prefixed(prefix, "all any"), "int(int)");
  add(`${prefix}broadcast`, "T(T,uint)", NUMBERS);
  add(prefixed(prefixed(prefix, REDUCE_OR_SCAN), "add min max"), "T(T)", combined, SCALAR);
}

function declareSubGroups(): void {
  declareCollectives("sub_group_", NUMBERS);
  fixed(prefixed("get_", "sub_group_size max_sub_group_size sub_group_id sub_group_local_id"), "uint()");
  fixed("get_num_sub_groups get_enqueued_num_sub_groups", "uint()");

  add(
    prefixed("sub_group_", "shuffle shuffle_xor shuffle_up shuffle_down non_uniform_broadcast"),
    "T(T,uint)",
    NUMBERS,
  );
  add("sub_group_broadcast_first", "T(T)", NUMBERS, SCALAR);
  add("sub_group_rotate", "T(T,int)", NUMBERS, SCALAR);
  add("sub_group_clustered_rotate", "T(T,int,uint)", NUMBERS, SCALAR);
  add(prefixed("intel_sub_group_", "shuffle shuffle_xor"), "T(T,uint)", NUMBERS);
  add(prefixed("intel_sub_group_", "shuffle_up shuffle_down"), "T(T,T,uint)", NUMBERS);

  fixed("sub_group_elect", "int()");
  fixed(prefixed("sub_group_non_uniform_", "all any"), "int(int)");
  add("sub_group_non_uniform_all_equal", "int(T)", NUMBERS, SCALAR);
  fixed("sub_group_ballot", "uint4(int)");
  fixed("sub_group_inverse_ballot", "int(uint4)");
  fixed("sub_group_ballot_bit_extract", "int(uint4,uint)");
  fixed(prefixed("sub_group_ballot_", "bit_count inclusive_scan exclusive_scan find_lsb find_msb"), "uint(uint4)");
  fixed(prefixed("get_sub_group_", "eq_mask ge_mask gt_mask le_mask lt_mask"), "uint4()");

  const operations: [string, ScalarName[]][] = [
    ["add mul min max", NUMBERS],
    ["and or xor", INTEGERS],
    ["logical_and logical_or logical_xor", ["int"]],
  ];
  for (const [names, scalars] of operations) {
    add(prefixed(prefixed("sub_group_non_uniform_", REDUCE_OR_SCAN), names), "T(T)", scalars, SCALAR);
    add(prefixed("sub_group_clustered_reduce_", names), "T(T,uint)", scalars, SCALAR);
  }
}

function declareVersion2(): void {
  add("ctz", "T(T)", INTEGERS);
  fixed("get_global_linear_id get_local_linear_id", "uint()");
  fixed("get_enqueued_local_size", "uint(uint)");
  declareC11Atomics();
  declareCollectives("work_group_", [...WORDS_AND_LONGS, ...FLOATS]);
  for (const ids of ["uint,uint", "uint,uint,uint"]) add("work_group_broadcast", `T(T,${ids})`, NUMBERS);
}

/** `n` is the suffix of the coordinates' type. */
function declareImage(image: string, n: string): void {
  const sampledAt = image === "image1d_buffer_t" ? [] : [`int${n}`, `float${n}`];
  for (const [suffix, texel] of Object.entries({ f: "float4", i: "int4", ui: "uint4", h: "half4" })) {
    fixed(`read_image${suffix}`, `${texel}(read_only ${image},int${n})`);
    for (const at of sampledAt) fixed(`read_image${suffix}`, `${texel}(read_only ${image},sampler_t,${at})`);
    fixed(`write_image${suffix}`, `void(write_only ${image},int${n},${texel})`);
  }
  fixed(prefixed("get_image_", "width channel_data_type channel_order"), `int(${image})`);
  if (!image.includes("1d")) fixed("get_image_height", `int(${image})`);
  if (image.includes("2d")) fixed("get_image_dim", `int2(${image})`);
  if (image.includes("array")) fixed("get_image_array_size", `uint(${image})`);
}

function declareImages(): void {
  declareImage("image1d_t", "");
  declareImage("image1d_buffer_t", "");
  declareImage("image1d_array_t", "2");
  declareImage("image2d_t", "2");
  declareImage("image2d_array_t", "4");
  declareImage("image3d_t", "4");
  fixed("get_image_depth", "int(image3d_t)");
  fixed("get_image_dim", "int4(image3d_t)");
}

/** The overloads of everything but `as_type` and `convert_type`, by name. */
export function catalog(): ReadonlyMap<string, readonly Family[]> {
  if (families.size > 0) return families;
  declareVersion2();
  for (const name of families.keys()) sinceVersion2.add(name);
  declareMath();
  declareIntegers();
  declareBits();
  declareRelational();
  for (const lanes of LANE_COUNTS) declareVectorData(lanes);
  declareAtomics();
  declareGroups();
  declareSubGroups();
  declareImages();
  return families;
}

/** Whether a function came with OpenCL C 2.0. An extension's functions are in every version. */
export const needsVersion2 = (name: string): boolean => catalog().has(name) && sinceVersion2.has(name);
