/*case
{ "about": "Pair forces between tiles of 32 atoms, summed in 32.32 fixed point by 64-bit atomics.",
  "group": "wide atomics",
  "buffers": {
    "atoms": {"type": "float", "length": 524288, "init": "integers(-8,9)"},
    "forces": {"type": "long", "length": 393216} },
  "steps": [ {"kernel": "pairs", "global": [4194304], "local": [256], "args": ["atoms", "forces", {"uint": 4096}]} ],
  "check": {"forces": "exact"} }
case*/
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

void apply(global long* forces, uint count, uint atom, float3 force) {
  atom_add(forces + atom, (long)(force.x * 0x1p32f));
  atom_add(forces + atom + count, (long)(force.y * 0x1p32f));
  atom_add(forces + atom + 2 * count, (long)(force.z * 0x1p32f));
}

// Every step is exact, so that both sides get the same bits.
kernel void pairs(global const float4* atoms, global long* forces, uint tiles) {
  uint lane = get_global_id(0) % 32, pair = get_global_id(0) / 32;
  uint own = pair * 7 % tiles * 32 + lane, others = (pair * 2654435761u >> 8) % tiles * 32;
  float4 me = atoms[own];
  float3 force = 0;
  for (uint j = 0; j < 32; j++) {
    float4 other = atoms[others + (lane + j) % 32];
    float3 d = other.xyz - me.xyz;
    force += d * (fmax(300 - dot(d, d), 0) * 0x1p-10f * me.w * other.w);
  }
  apply(forces, 32 * tiles, own, force);
  apply(forces, 32 * tiles, others + lane, -force);
}
