// Appended to hand-written WGSL, with the arguments of a @workgroup_size filled in, to find their values.

@group(0) @binding(0) var<storage, read_write> cleat_size: vec3u;

@compute @workgroup_size(1)
fn cleat_measure() {
  // Firefox refuses a `let` of an array that holds an override.
  var extents = array(EXTENTS, 1, 1);
  cleat_size = vec3u(u32(extents[0]), u32(extents[1]), u32(extents[2]));
}
