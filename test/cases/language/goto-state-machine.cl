/*case
{ "about": "Thirty labels that all jump to one another, as a generated scanner has them.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "uint", "length": 64 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
__kernel void run(__global const int* in, __global uint* out)
{
    uint hash = in[get_global_id(0)];
    int fuel = 60;
s0: hash = hash * 33 + 0; if (--fuel == 0) goto done; if (hash >> 2 & 1) goto s3; if (hash & 64) goto s5;
s1: hash = hash * 33 + 1; if (--fuel == 0) goto done; if (hash >> 3 & 1) goto s10; if (hash & 64) goto s16;
s2: hash = hash * 33 + 2; if (--fuel == 0) goto done; if (hash >> 4 & 1) goto s17; if (hash & 64) goto s27;
s3: hash = hash * 33 + 3; if (--fuel == 0) goto done; if (hash >> 5 & 1) goto s24; if (hash & 64) goto s8;
s4: hash = hash * 33 + 4; if (--fuel == 0) goto done; if (hash >> 6 & 1) goto s1; if (hash & 64) goto s19;
s5: hash = hash * 33 + 5; if (--fuel == 0) goto done; if (hash >> 7 & 1) goto s8; if (hash & 64) goto s0;
s6: hash = hash * 33 + 6; if (--fuel == 0) goto done; if (hash >> 8 & 1) goto s15; if (hash & 64) goto s11;
s7: hash = hash * 33 + 7; if (--fuel == 0) goto done; if (hash >> 2 & 1) goto s22; if (hash & 64) goto s22;
s8: hash = hash * 33 + 8; if (--fuel == 0) goto done; if (hash >> 3 & 1) goto s29; if (hash & 64) goto s3;
s9: hash = hash * 33 + 9; if (--fuel == 0) goto done; if (hash >> 4 & 1) goto s6; if (hash & 64) goto s14;
s10: hash = hash * 33 + 10; if (--fuel == 0) goto done; if (hash >> 5 & 1) goto s13; if (hash & 64) goto s25;
s11: hash = hash * 33 + 11; if (--fuel == 0) goto done; if (hash >> 6 & 1) goto s20; if (hash & 64) goto s6;
s12: hash = hash * 33 + 12; if (--fuel == 0) goto done; if (hash >> 7 & 1) goto s27; if (hash & 64) goto s17;
s13: hash = hash * 33 + 13; if (--fuel == 0) goto done; if (hash >> 8 & 1) goto s4; if (hash & 64) goto s28;
s14: hash = hash * 33 + 14; if (--fuel == 0) goto done; if (hash >> 2 & 1) goto s11; if (hash & 64) goto s9;
s15: hash = hash * 33 + 15; if (--fuel == 0) goto done; if (hash >> 3 & 1) goto s18; if (hash & 64) goto s20;
s16: hash = hash * 33 + 16; if (--fuel == 0) goto done; if (hash >> 4 & 1) goto s25; if (hash & 64) goto s1;
s17: hash = hash * 33 + 17; if (--fuel == 0) goto done; if (hash >> 5 & 1) goto s2; if (hash & 64) goto s12;
s18: hash = hash * 33 + 18; if (--fuel == 0) goto done; if (hash >> 6 & 1) goto s9; if (hash & 64) goto s23;
s19: hash = hash * 33 + 19; if (--fuel == 0) goto done; if (hash >> 7 & 1) goto s16; if (hash & 64) goto s4;
s20: hash = hash * 33 + 20; if (--fuel == 0) goto done; if (hash >> 8 & 1) goto s23; if (hash & 64) goto s15;
s21: hash = hash * 33 + 21; if (--fuel == 0) goto done; if (hash >> 2 & 1) goto s0; if (hash & 64) goto s26;
s22: hash = hash * 33 + 22; if (--fuel == 0) goto done; if (hash >> 3 & 1) goto s7; if (hash & 64) goto s7;
s23: hash = hash * 33 + 23; if (--fuel == 0) goto done; if (hash >> 4 & 1) goto s14; if (hash & 64) goto s18;
s24: hash = hash * 33 + 24; if (--fuel == 0) goto done; if (hash >> 5 & 1) goto s21; if (hash & 64) goto s29;
s25: hash = hash * 33 + 25; if (--fuel == 0) goto done; if (hash >> 6 & 1) goto s28; if (hash & 64) goto s10;
s26: hash = hash * 33 + 26; if (--fuel == 0) goto done; if (hash >> 7 & 1) goto s5; if (hash & 64) goto s21;
s27: hash = hash * 33 + 27; if (--fuel == 0) goto done; if (hash >> 8 & 1) goto s12; if (hash & 64) goto s2;
s28: hash = hash * 33 + 28; if (--fuel == 0) goto done; if (hash >> 2 & 1) goto s19; if (hash & 64) goto s13;
s29: hash = hash * 33 + 29; if (--fuel == 0) goto done; if (hash >> 3 & 1) goto s26; if (hash & 64) goto s24;
done:
    out[get_global_id(0)] = hash;
}
