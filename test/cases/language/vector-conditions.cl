/*case
{ "about": "Vector conditions with scalar arms, logical operators on lanes, shifts by narrow counts and true as a mask.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 384 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
__kernel void run(__global const int4* in, __global int4* out)
{
    int id = get_global_id(0);
    int4 a = in[id], b = in[id + 8];
    float4 f = convert_float4(a);
    char4 c = convert_char4(a);
    out += id * 12;
    out[0] = a > b ? 1 : 2;
    out[1] = convert_int4(f < 0 ? 0.5f : 4.0f * f);
    out[2] = a ? b : 7;
    out[3] = as_uint4(a) ? a : b;
    out[4] = (a % 3 && b % 2) + 2 * (a / 40 || 0) + 4 * !(a & 1);
    out[5] = convert_int4((c > (char)0 ? (char)1 : (char)-100) * c);
    out[6] = convert_int4(c << (char4)(1, 9, 7, 8)) + (a >> (uint4)(33, 1, 0, 31)) + (b << id);
    bool odd = id & 1;
    out[7] = (int4)odd + 2 * (int4)(odd, true, false, id > 3);
    out[8] = convert_int4(convert_long4(a) < 3L) + convert_int4(convert_short4(a) != convert_short4(b));
    out[9] = !f + (f && f - 1) + ((a < b) == (b < 0)) + ((a < b) & 6) - (a < b);
    out[10] = odd ? a : 3;
    out[11] = -a + ~b + +a++ * --b;
}
