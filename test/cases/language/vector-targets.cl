/*case
{ "about": "Subscripts, .rgba, nested swizzles and the halves of three lanes, read and written, in variables and in memory.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 256 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { char tag; short3 s; uchar16 bytes; } Holder;
int4 make(int n) { return (int4)(n, n + 1, (int2)(n * 2)); }

__kernel void run(__global const int* in, __global int4* out)
{
    int id = get_global_id(0), n = in[id];
    out += id * 8;
    int4 v = make(n);
    v[id & 3] += 100;
    v.z += v.wzyx[(id + 1) & 3];
    v.rg = v.ab;
    v.hi.y++;
    out[0] = v.bgra;
    int3 t = (int3)(1, 2, n);
    t.hi = (int2)(9, 99);
    t.odd.x -= n;
    t.even *= 3;
    out[1] = (int4)(t, make(n)[id % 4]);
    out[2] = 5;
    out[2].zx = v.xy;
    out[2][id & 3] ^= 0x55;
    --out[2].odd.lo;
    int16 wide = (int16)(v, t, n, (int8)(id));
    wide.sFa05 = wide.s0123.wwxy;
    wide.even.hi.odd += wide.S9B;
    wide[id + 5] = wide[15 - id];
    out[3] = wide.lo.lo + wide.lo.hi * 3 + wide.hi.lo * 5 + wide.hi.hi * 7;
    Holder h = { 1, (short3)(n), (uchar16)(id) };
    h.s.zy = (short2)(3, 4);
    h.bytes.odd = (uchar8)(200) + h.bytes.even * (uchar)20;
    h.bytes[id]++;
    out[4] = (int4)(convert_int3(h.s), h.bytes.s1 + h.bytes.s0 + h.bytes[3]);
    int i = 0;
    int2 pairs[2] = { (int2)(1, 2), (int2)(3, 4) };
    pairs[i++].yx += (int2)(10, 20);
    out[5] = (int4)(pairs[0], (pairs[1].yx = (int2)(i, n)));
    out[6] = (int4)((int4)(1, 2, 3, n).w, (v + 1).zz, ((int2)n).y);
    out[7] = (int4)(vec_step(int3), vec_step(wide), sizeof(t), sizeof(wide.lo.even));
}
