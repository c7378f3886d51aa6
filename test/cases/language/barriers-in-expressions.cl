/*case
{ "about": "Barriers reached through &&, ?: and a loop's condition, in a switch that falls through, and around continue.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 256 } },
  "steps": [ { "kernel": "run", "global": [64], "local": [16], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
int rotate_by(__local int* ring, int value, int by)
{
    int id = get_local_id(0);
    ring[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = ring[(id + by) & 15];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

int from_first(__local int* ring, int value) { return rotate_by(ring, value, -(int)get_local_id(0)); }

__kernel void run(__global int* in, __global int4* out)
{
    __local int ring[16];
    int mode = in[get_group_id(0)], n = in[get_global_id(0)];
    int4 result = 0;
    result.x = mode > 0 && rotate_by(ring, n, 1) > 0;
    result.y = mode & 1 ? rotate_by(ring, n, 2) : -rotate_by(ring, n, 3);
    switch (mode & 3) {
    case 0: n = rotate_by(ring, n, 4) + 1;
    case 1: n = rotate_by(ring, n, 5) * 2; break;
    case 3: n = rotate_by(ring, n, 6);
    }
    result.z = n;
    int rounds = 0;
    do {
        if (rounds == (mode & 1)) continue;
        n += rotate_by(ring, n, rounds);
    } while (++rounds < 2 + (from_first(ring, n) & 3));
    result.w = n;
    out[get_global_id(0)] = result;
}
