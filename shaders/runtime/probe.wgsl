// Tries out the arithmetic that WGSL leaves to the device. The operands come from memory, so that nothing is folded.

// Each row has three operands and a zero, which are replaced by four results. A 1 for the zero asks for exp2,
// and a 2 for the functions that are not defined below zero.
@group(0) @binding(0) var<storage, read_write> rows: array<vec4f>;

@compute @workgroup_size(1)
fn probe(@builtin(global_invocation_id) id: vec3u) {
  let x = rows[id.x];
  let rounded = unpack2x16float(pack2x16float(vec2f(x.x, 0.0f)) ^ bitcast<u32>(x.w)).x;
  let results = vec4f(fma(x.x, x.y, x.z), rounded, min(x.x, x.y), max(x.x, x.y));
  let roots = vec4f(sqrt(x.x), inverseSqrt(x.x), log(x.x), log2(x.x));
  rows[id.x] = select(select(results, exp2(x), x.w > 0.0f), roots, x.w > 1.0f);
}
