// Covers the target with one triangle, and gives each of its pixels the nearest pixel of an image.

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,
}

@group(0) @binding(0) var image: texture_2d<f32>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
  let place = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
  return Corner(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), place);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  let size = textureDimensions(image);
  return textureLoad(image, min(vec2u(corner.place * vec2f(size)), size - 1u), 0);
}
