/*case
{ "about": "Updates an array of 28-byte structs under a guard.",
  "group": "everyday",
  "buffers": {
    "bodies": {"type": "float", "length": 29360128, "init": "uniform(0.1,1)"} },
  "steps": [ {"kernel": "fall", "global": [4194304], "local": [256], "args": ["bodies", {"float": 0.01}, {"int": 4194304}]} ],
  "check": {"bodies": {"rel": 0.0001, "abs": 0.0001}} }
case*/
typedef struct { float x, y, z, vx, vy, vz, mass; } Body;

__kernel void fall(__global Body* bodies, float dt, int count)
{
    int i = get_global_id(0);
    if (i >= count) return;
    Body body = bodies[i];
    body.vy -= dt / body.mass;
    body.x += body.vx * dt;
    body.y += body.vy * dt;
    body.z += body.vz * dt;
    bodies[i] = body;
}
