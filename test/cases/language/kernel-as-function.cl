/*case
{ "about": "A kernel with a struct argument is launched, and also called by another kernel.",
  "buffers": { "out": { "type": "int", "length": 16 } },
  "steps": [ { "kernel": "apply", "global": [16], "local": [8], "args": ["out", { "bytes": "0500000007000900" }, { "local": 32 }] },
             { "kernel": "run", "global": [16], "local": [8], "args": ["out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { int scale; short offsets[2]; } Settings;

__kernel void apply(__global int* out, Settings settings, __local int* shared)
{
    int id = get_local_id(0);
    settings.scale += id;
    shared[id] = settings.scale * settings.offsets[id & 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] += shared[7 - id];
    barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel void run(__global int* out)
{
    __local int shared[8];
    Settings settings = { 100, { 2, -3 } };
    apply(out, settings, shared);
    apply(out, settings, shared);
}
