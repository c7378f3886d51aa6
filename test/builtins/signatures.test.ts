// Which overload a call means, and what a call that fits none is told.

import { expect, test } from "vitest";
import { resolveBuiltin } from "../../src/compiler/front/builtins/signatures.js";
import { C_VOID, numericNamed, pointer, SAMPLER, spell } from "../../src/compiler/front/types.js";

function typeNamed(text) {
  const words = text.split(" ");
  if (text.includes("image")) return { kind: "image", access: words[0], name: words[1] };
  if (!text.endsWith("*")) return numericNamed(text) ?? SAMPLER;
  return pointer(numericNamed(words.at(-1).slice(0, -1)) ?? C_VOID, words.at(-2), { const: words[0] === "const" });
}

function resolve(call, version = 120) {
  const [name, ...args] = call.split(/\(|, |\)/).filter(Boolean);
  const found = resolveBuiltin(name, args.map(typeNamed), { version, library: false });
  return found.error ?? `${spell(found.result)}(${found.signature})`;
}

test.each([
  ["min(int, uint)", "uint(uint,uint)"],
  ["min(char, int)", "int(int,int)"],
  ["max(long, int)", "long(long,long)"],
  ["max(int, float)", "float(float,float)"],
  ["clamp(int, int, uint)", "int(int,int,int)"],
  ["clamp(float, int, int)", "float(float,float,float)"],
  ["pow(float, int)", "float(float,float)"],
  ["pow(half, int)", "half(half,half)"],
  ["pow(double, float)", "double(double,double)"],
  ["sqrt(long)", "float(float)"],
  ["fmax(float4, double)", "float4(float4,float4)"],
  ["step(float, float3)", "float3(float3,float3)"],
  ["rotate(uchar, int)", "uchar(uchar,uchar)"],
  ["mul_hi(uint, ulong)", "ulong(ulong,ulong)"],
  ["mad24(float, int, float)", "int(int,int,int)"],
  ["abs(bool)", "uint(int)"],
  ["upsample(short2, ushort2)", "int2(short2,ushort2)"],
  ["isnan(double)", "int(double)"],
  ["isnan(double2)", "long2(double2)"],
  ["select(double, double, int)", "double(double,double,long)"],
  ["nan(ulong)", "double(ulong)"],
  ["shuffle(float8, uint2)", "float2(float8,uint2)"],
  ["frexp(float2, local int2*)", "float2(float2,local int2*)"],
  ["vload3(int, const constant short*)", "short3(uint,constant short*)"],
  ["vstore4(float, int, global float*)", "void(float4,uint,global float*)"],
  ["vload_half(int, global ushort*)", "float(uint,global half*)"],
  ["vload_half4(int, global short*)", "float4(uint,global half*)"],
  ["vstore4(float4, int, global float4*)", "void(float4,uint,global float*)"],
  ["atomic_cmpxchg(global float*, uint, uint)", "uint(global uint*,uint,uint)"],
  ["atomic_add(global void*, uint)", "uint(global uint*,uint)"],
  ["atomic_add(global int*, uint)", "int(global int*,int)"],
  ["atom_add(global long*, int)", "long(global long*,long)"],
  ["atomic_add(global int*, long)", "int(global int*,int)"],
  ["dot(int, int)", "float(float,float)"],
  ["dot(uchar4, char4)", "int(uchar4,char4)"],
  ["bitfield_insert(uchar, int, int, int)", "uchar(uchar,uchar,uint,uint)"],
  ["bitfield_extract_signed(ushort2, int, int)", "short2(ushort2,uint,uint)"],
  ["sub_group_reduce_add(uchar)", "uchar(uchar)"],
  ["read_imagef(read_only image2d_t, sampler_t, float2)", "float4(image2d_t,sampler_t,float2)"],
  ["as_float3(int4)", "float3(int4)"],
])("%s is %s", (call, overload) => {
  expect(resolve(call)).toBe(overload);
});

test.each([
  ["work_group_reduce_add(uchar)", "int(int)"],
  ["atomic_load(const global long*)", "long(global long*)"],
  ["atomic_fetch_add(global int*, float)", "int(global int*,int)"],
  ["atomic_fetch_add(global half*, float)", "cannot update a half"],
])("in OpenCL C 2.0, %s gives %s", (call, answer) => {
  expect(resolve(call, 200)).toContain(answer);
});

test.each([
  ["abs(float)", "use fabs"],
  ["min(int)", "'min' takes 2 arguments, not 1"],
  ["fmax(float4, int4)", "a convert_ call may be missing"],
  ["atomic_add(global float*, float)", "loop on atomic_cmpxchg"],
  ["atomic_inc(global void*)", "cast the pointer"],
  ["vload4(int, global void*)", "cast the pointer"],
  ["vload4(int, global float4*)", "no matching function"],
  ["select(float4, float4, int)", "the mask must be 'int4'"],
  ["select(float, float, float)", "the mask must be 'int'"],
  ["bitselect(float, float, uint)", "the mask must be 'float'"],
  ["atomic_inc(private int*)", "__global and __local"],
  [
    "vstore2(int2, int, const global int*)",
    "no matching function for call to 'vstore2(int2, int, const __global int *)'",
  ],
  ["write_imagef(read_only image2d_t, int2, float4)", "the image is read_only"],
  ["as_int(double)", "needs an argument of 4 bytes, but 'double' has 8"],
  ["convert_int4(float2)", "different number of components"],
  ["convert_float_sat(int)", "only integers saturate"],
  ["work_group_barrier(int)", "not part of OpenCL C 1.2; build with -cl-std=CL2.0"],
  ["__wgsl_floor(float)", "undeclared identifier"],
])("%s is refused: %s", (call, message) => {
  expect(resolve(call)).toContain(message);
});
