/*case
{ "about": "A filter over 16-bit samples, whose length is an argument.",
  "group": "everyday",
  "buffers": {
    "samples": {"type": "short", "length": 16777248, "init": "bits"},
    "taps": {"type": "short", "length": 32, "init": "integers(-999,999)"},
    "out": {"type": "short", "length": 16777216} },
  "steps": [ {"kernel": "fir", "global": [16777216], "local": [256], "args": ["samples", "taps", "out", {"int": 32}]} ],
  "check": {"out": "exact"} }
case*/
__kernel void fir(__global const short* samples, __constant short* taps, __global short* out, int length)
{
    int i = get_global_id(0), sum = 0;
    for (int tap = 0; tap < length; tap++) sum += samples[i + tap] * taps[tap];
    out[i] = convert_short_sat(sum >> 15);
}
