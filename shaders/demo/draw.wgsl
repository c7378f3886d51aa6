// Draws buffers that OpenCL kernels have filled: strokes between points, and pictures of packed pixels.

struct Layer {
  colour: vec4f,
  canvas: vec2f,
  picture: vec2u,
  // Half a stroke's width, in pixels.
  radius: f32,
  // Stroke i joins points[i * stride] to the point `reach` after it.
  stride: u32,
  reach: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
// From (0, 0) at the top left to (1, 1). A stroke with an end at x < -1 is left out.
@group(0) @binding(1) var<storage> points: array<vec2f>;
@group(0) @binding(2) var<storage> pixels: array<u32>;

fn corner(vertex: u32) -> vec2f {
  return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

fn clip(pixel: vec2f) -> vec4f {
  return vec4f((pixel / layer.canvas * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

struct Stroke {
  @builtin(position) position: vec4f,
  // Pixels along and across the stroke from its start, then its length.
  @location(0) place: vec3f,
}

@vertex fn strokes_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) stroke: u32) -> Stroke {
  let start = points[stroke * layer.stride];
  let end = points[stroke * layer.stride + layer.reach];
  if (min(start.x, end.x) < -1.0) {
    return Stroke();
  }
  let span = (end - start) * layer.canvas;
  let size = length(span);
  let along = select(vec2f(1.0, 0.0), span / size, size > 0.001);
  let margin = layer.radius + 1.0;
  let place = mix(vec2f(-margin), vec2f(size + margin, margin), corner(vertex));
  let pixel = start * layer.canvas + along * place.x + vec2f(-along.y, along.x) * place.y;
  return Stroke(clip(pixel), vec3f(place, size));
}

@fragment fn strokes_fragment(stroke: Stroke) -> @location(0) vec4f {
  let away = length(stroke.place.xy - vec2f(clamp(stroke.place.x, 0.0, stroke.place.z), 0.0));
  return vec4f(layer.colour.rgb, 1.0) * layer.colour.a * saturate(layer.radius + 0.5 - away);
}

struct Picture {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,
}

// The picture is as large as fits, and centred.
@vertex fn picture_vertex(@builtin(vertex_index) vertex: u32) -> Picture {
  let size = vec2f(layer.picture);
  let fit = layer.canvas / size;
  let pixel = layer.canvas / 2.0 + (corner(vertex) - 0.5) * size * min(fit.x, fit.y);
  return Picture(clip(pixel), corner(vertex) * size);
}

@fragment fn picture_fragment(picture: Picture) -> @location(0) vec4f {
  let at = min(vec2u(picture.place), layer.picture - 1u);
  let colour = unpack4x8unorm(pixels[at.y * layer.picture.x + at.x]);
  return vec4f(colour.rgb * colour.a, colour.a);
}
