/*case
{ "about": "Casts a ray at an array of structs, with float3 geometry.",
  "group": "everyday",
  "buffers": {
    "spheres": {"type": "float", "length": 512, "init": "uniform(0.1,1)"},
    "out": {"type": "float", "length": 4194304} },
  "steps": [ {"kernel": "spheres", "global": [2048, 2048], "args": ["spheres", "out", {"int": 64}, {"int": 2048}]} ],
  "check": {"out": {"rel": 0.001, "abs": 0.001}} }
case*/
typedef struct { float3 centre; float radius, glow; } Sphere;
typedef struct { float3 origin, direction; } Ray;

static float closeness(Ray ray, __global const Sphere* sphere)
{
    float3 to = sphere->centre - ray.origin;
    float gap = length(to - dot(to, ray.direction) * ray.direction);
    if (gap > sphere->radius) return 0;
    return sphere->glow * (1 - gap / sphere->radius);
}

__kernel void spheres(__global const Sphere* all, __global float* out, int count, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    Ray ray = { (float3)(0, 0, -2), normalize((float3)((float)x / width, (float)y / width, 1)) };
    float light = 0;
    for (int i = 0; i < count; i++) light += closeness(ray, all + i);
    out[y * width + x] = light;
}
