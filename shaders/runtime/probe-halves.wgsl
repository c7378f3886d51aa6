// Tries out the device's own arithmetic on halves. Each row has two words of two halves, which are replaced by their
// sum, difference and product.

enable f16;

@group(0) @binding(0) var<storage, read_write> rows: array<vec4u>;

@compute @workgroup_size(1)
fn probe(@builtin(global_invocation_id) id: vec3u) {
  let x = bitcast<vec2h>(rows[id.x].x);
  let y = bitcast<vec2h>(rows[id.x].y);
  rows[id.x] = vec4u(bitcast<u32>(x + y), bitcast<u32>(x - y), bitcast<u32>(x * y), 0u);
}
