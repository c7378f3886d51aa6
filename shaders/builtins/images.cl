// A sampler's work along one axis. The sampler is a constant by the time these are inlined, so one mode remains.

#define __ADDRESSING(sampler) ((sampler) & 14)
#define __CLAMP 4
#define __REPEAT 6
#define __MIRRORED_REPEAT 8

// A coordinate in texels. Far outside the image it is drawn in, so that it fits an int.
__attribute__((always_inline)) float __texel_position(float coordinate, int size, uint sampler) {
  float extent = (float)size;
  float repeated = (coordinate - __wgsl_floor(coordinate)) * extent;
  float mirrored = __wgsl_abs(coordinate - 2.0f * __wgsl_round(0.5f * coordinate)) * extent;
  float plain = (sampler & 1) ? coordinate * extent : coordinate;
  float near = __wgsl_min(__wgsl_max(plain, -2.0f), extent + 2.0f);
  return __ADDRESSING(sampler) == __REPEAT ? repeated : __ADDRESSING(sampler) == __MIRRORED_REPEAT ? mirrored : near;
}

// The texel that stands for `index`. With a border, that may lie outside the image. With no addressing it is the
// nearest one, since a filter reaches past the edge even from a coordinate inside.
__attribute__((always_inline)) int __texel_index(int index, int size, uint sampler) {
  uint mode = __ADDRESSING(sampler);
  int wrapped = index < 0 ? index + size : index >= size ? index - size : index;
  int clamped = __wgsl_min(__wgsl_max(index, 0), size - 1);
  return mode == __REPEAT ? wrapped : mode == __CLAMP ? index : clamped;
}
