// Shows whether fma rounds once. The operands come from memory, so that nothing is folded.

@group(0) @binding(0) var<storage, read_write> values: array<f32, 4>;

@compute @workgroup_size(1)
fn probe() {
  values[3] = fma(values[0], values[1], values[2]);
}
