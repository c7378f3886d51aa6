// The macros that every OpenCL C program may use. Each stays text until a program names it.

import { offeredExtensions } from "../extensions.js";
import { offeredFeatures } from "../features.js";
import type { BuildOptions } from "../options.js";

/** `NAME=VALUE`, with no spaces inside. The expander computes the first three. */
const CONSTANTS = `
__LINE__= __FILE__= __COUNTER__= __CLEAT__=1 __STDC__=1 __STDC_VERSION__=199901L
CL_VERSION_1_0=100 CL_VERSION_1_1=110 CL_VERSION_1_2=120 CL_VERSION_2_0=200 CL_VERSION_3_0=300
__ENDIAN_LITTLE__=1 __IMAGE_SUPPORT__=1 NULL=((void*)0)
CHAR_BIT=8 SCHAR_MAX=127 SCHAR_MIN=(-128) CHAR_MAX=127 CHAR_MIN=(-128) UCHAR_MAX=255
SHRT_MAX=32767 SHRT_MIN=(-32768) USHRT_MAX=65535 INT_MAX=2147483647 INT_MIN=(-2147483647-1) UINT_MAX=0xffffffff
LONG_MAX=0x7fffffffffffffffL LONG_MIN=(-0x7fffffffffffffffL-1) ULONG_MAX=0xffffffffffffffffUL
NAN=__builtin_nanf("") INFINITY=__builtin_inff() HUGE_VALF=__builtin_inff() HUGE_VAL=__builtin_huge_val()
MAXFLOAT=0x1.fffffep127f FP_ILOGB0=(-2147483647-1) FP_ILOGBNAN=2147483647
FLT_DIG=6 FLT_MANT_DIG=24 FLT_MAX_10_EXP=38 FLT_MAX_EXP=128 FLT_MIN_10_EXP=(-37) FLT_MIN_EXP=(-125) FLT_RADIX=2
FLT_MAX=0x1.fffffep127f FLT_MIN=0x1p-126f FLT_EPSILON=0x1p-23f
DBL_DIG=15 DBL_MANT_DIG=53 DBL_MAX_10_EXP=308 DBL_MAX_EXP=1024 DBL_MIN_10_EXP=(-307) DBL_MIN_EXP=(-1021) DBL_RADIX=2
DBL_MAX=((double)0x1.fffffffffffffp1023) DBL_MIN=((double)0x1p-1022) DBL_EPSILON=((double)0x1p-52)
HALF_DIG=3 HALF_MANT_DIG=11 HALF_MAX_10_EXP=4 HALF_MAX_EXP=16 HALF_MIN_10_EXP=(-4) HALF_MIN_EXP=(-13) HALF_RADIX=2
HALF_MAX=0x1.ffcp15h HALF_MIN=0x1p-14h HALF_EPSILON=0x1p-10h
CLK_LOCAL_MEM_FENCE=1 CLK_GLOBAL_MEM_FENCE=2 CLK_IMAGE_MEM_FENCE=4
CLK_NORMALIZED_COORDS_FALSE=0 CLK_NORMALIZED_COORDS_TRUE=1 CLK_FILTER_NEAREST=0x10 CLK_FILTER_LINEAR=0x20
CLK_ADDRESS_NONE=0 CLK_ADDRESS_CLAMP_TO_EDGE=2 CLK_ADDRESS_CLAMP=4 CLK_ADDRESS_REPEAT=6 CLK_ADDRESS_MIRRORED_REPEAT=8`;

/** In the order of their numbers, from 0x10b0 and from 0x10d0. */
const CHANNEL_ORDERS =
  "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR";
const CHANNEL_TYPES = `SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010
SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24`;

const MATH_CONSTANTS = {
  E: Math.E,
  LOG2E: Math.LOG2E,
  LOG10E: Math.LOG10E,
  LN2: Math.LN2,
  LN10: Math.LN10,
  PI: Math.PI,
  PI_2: Math.PI / 2,
  PI_4: Math.PI / 4,
  "1_PI": 1 / Math.PI,
  "2_PI": 2 / Math.PI,
  "2_SQRTPI": 1.1283791670955126,
  SQRT2: Math.SQRT2,
  SQRT1_2: Math.SQRT1_2,
};

/** Macros that ask what the compiler can do. The expander computes them. */
export const QUERY = /^__has_(builtin|attribute|feature|extension|c_attribute|warning)$/;

let table: Map<string, string> | undefined;

function constants(): Map<string, string> {
  if (table) return table;
  table = new Map(
    CONSTANTS.trim()
      .split(/\s/)
      .map((entry) => entry.split("=") as [string, string]),
  );
  for (const [i, name] of CHANNEL_ORDERS.split(" ").entries()) table.set(`CLK_${name}`, `${0x10b0 + i}`);
  for (const [i, name] of CHANNEL_TYPES.split(/\s/).entries()) table.set(`CLK_${name}`, `${0x10d0 + i}`);
  for (const [name, value] of Object.entries(MATH_CONSTANTS)) {
    table.set(`M_${name}`, `${value}`).set(`M_${name}_F`, `${value}f`).set(`M_${name}_H`, `${value}h`);
  }
  return table;
}

/** The `#define` line of a predefined macro. */
export function predefinedMacro(
  name: string,
  options: BuildOptions | undefined,
  subgroups: boolean,
): string | undefined {
  if (name === "__kernel_exec" || name === "kernel_exec") {
    return `#define ${name}(X, T) __kernel __attribute__((work_group_size_hint(X, 1, 1), vec_type_hint(T)))`;
  }
  if (name === "ATOMIC_VAR_INIT" && (options?.code.languageVersion ?? 0) >= 200)
    return `#define ${name}(value) (value)`;
  if (QUERY.test(name)) return `#define ${name}(name)`;
  const value = constants().get(name) ?? variableValue(name, options, subgroups);
  return value === undefined ? undefined : `#define ${name} ${value}`;
}

function variableValue(name: string, options: BuildOptions | undefined, subgroups: boolean): string | undefined {
  const { languageVersion = 120, addressBits = 32 } = options?.code ?? {};
  if (name.startsWith("__opencl_c_")) {
    return languageVersion >= 200 && offeredFeatures(subgroups).includes(name) ? "1" : undefined;
  }
  switch (name) {
    case "__OPENCL_C_VERSION__":
      return `${languageVersion}`;
    case "__OPENCL_VERSION__":
      // Programs test this and then use the later language, which they only have if they asked for it.
      return languageVersion >= 200 ? "300" : "120";
    case "ATOMIC_FLAG_INIT":
      return languageVersion >= 200 ? "0" : undefined;
    case "__SIZEOF_POINTER__":
    case "__SIZEOF_SIZE_T__":
    case "__SIZEOF_PTRDIFF_T__":
      return `${addressBits / 8}`;
    case "__FAST_RELAXED_MATH__":
      return options?.code.fastMath ? "1" : undefined;
    case "__FINITE_MATH_ONLY__":
      return options?.finiteMath ? "1" : "0";
    case "__DATE__":
      return `"${new Date().toDateString().slice(4).replace(/ 0/, "  ")}"`;
    case "__TIME__":
      return `"${new Date().toTimeString().slice(0, 8)}"`;
    default:
      return name.startsWith("cl_") && offeredExtensions(subgroups).includes(name) ? "1" : undefined;
  }
}
