/*case
{ "about": "Each warp passes round a tile of atoms in local memory, with only mem_fence between the steps.",
  "group": "together",
  "buffers": {
    "atoms": {"type": "float", "length": 4194304, "init": "integers(-8,9)"},
    "forces": {"type": "float", "length": 4194304} },
  "steps": [ {"kernel": "tiles", "global": [1048576], "local": [256], "args": ["atoms", "forces"]} ],
  "check": {"forces": "exact"} }
case*/
typedef struct { float x, y, z, charge, fx, fy, fz; } Atom;

kernel void tiles(global const float4* atoms, global float4* forces) {
  local Atom tile[256];
  uint l = get_local_id(0), lane = l % 32, first = l - lane, warp = get_global_id(0) / 32;
  float4 force = 0;
  for (uint pair = 3 * warp; pair < 3 * warp + 3 + warp % 2; pair++) {
    float4 me = atoms[(pair * 32 + lane) & 0xfffff], other = atoms[(pair * 224 + lane) & 0xfffff];
    tile[l] = (Atom){ other.x, other.y, other.z, other.w, 0, 0, 0 };
    mem_fence(CLK_LOCAL_MEM_FENCE);
    for (uint step = 0, j = lane; step < 32; step++, j = (j + 1) % 32) {
      local Atom* atom = tile + first + j;
      float3 d = (float3)(atom->x, atom->y, atom->z) - me.xyz;
      float overlap = 200 - dot(d, d);
      if (overlap > 0) {
        d *= overlap * atom->charge;
        force.xyz -= d;
        atom->fx += d.x, atom->fy += d.y, atom->fz += d.z;
      }
      mem_fence(CLK_LOCAL_MEM_FENCE);
    }
    force.w += tile[l].fx + tile[l].fy + tile[l].fz;
  }
  forces[get_global_id(0)] = force;
}
