/*case
{ "about": "A data-dependent loop in float, with no memory traffic.",
  "group": "everyday",
  "buffers": {
    "out": {"type": "int", "length": 4194304} },
  "steps": [ {"kernel": "escape_time", "global": [2048, 2048], "local": [16, 16], "args": ["out", {"int": 2048}, {"int": 256}]} ],
  "check": {"out": {"rel": 0, "abs": 4}} }
case*/
__kernel void escape_time(__global int* out, int width, int limit)
{
    int column = get_global_id(0), row = get_global_id(1), steps = 0;
    float cx = 3.0f * column / width - 2.0f, cy = 3.0f * row / width - 1.5f, x = 0, y = 0;
    while (steps < limit && x * x + y * y <= 4.0f) {
        float next = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next;
        steps++;
    }
    // Late counts depend on how a driver fuses multiplies, so only early ones are kept apart.
    out[row * width + column] = steps < 8 ? 4 * steps : 32 + (steps == limit);
}
