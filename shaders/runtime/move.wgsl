// Copies a box of bytes between buffers, at any alignment. Each invocation makes one word of a destination row.

struct Params {
  source: u32,
  source_row_pitch: u32,
  source_slice_pitch: u32,
  destination: u32,
  destination_row_pitch: u32,
  destination_slice_pitch: u32,
  row_bytes: u32,
  rows: u32,
  // The most words that a row touches, and that times all rows of all slices.
  row_words: u32,
  total_words: u32,
  // The source repeats after this many words, which makes the copy a fill.
  period: u32,
  in_loop: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<atomic<u32>>;
// Its last word is set in an iteration that a loop skips.
@group(0) @binding(3) var<uniform> control: vec4u;

// An index outside the buffer only ever supplies bytes that are masked off.
fn source_word(index: u32) -> u32 {
  return source[min(index, arrayLength(&source) - 1u)];
}

@compute @workgroup_size(128)
fn move_bytes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let item = id.x + id.y * groups.x * 128u;
  if (item >= params.total_words || (params.in_loop != 0u && control.w != 0u)) { return; }
  let word = item % params.row_words;
  let row = (item / params.row_words) % params.rows;
  let slice = (item / params.row_words) / params.rows;

  let start = params.destination + row * params.destination_row_pitch + slice * params.destination_slice_pitch;
  let lead = start & 3u;
  let end = lead + params.row_bytes;
  if (4u * word >= end) { return; }

  // Four is added, and a word taken off again, so that the sum stays positive.
  let origin = params.source + row * params.source_row_pitch + slice * params.source_slice_pitch + 4u - lead;
  let index = (origin >> 2u) + word % params.period - 1u;
  let shift = 8u * (origin & 3u);
  var value = source_word(index);
  if (shift != 0u) { value = (value >> shift) | (source_word(index + 1u) << (32u - shift)); }

  var mask = 0xffffffffu >> (32u - 8u * min(end - 4u * word, 4u));
  if (word == 0u) { mask &= 0xffffffffu << (8u * lead); }
  let at = (start >> 2u) + word;
  if (mask == 0xffffffffu) {
    atomicStore(&destination[at], value);
  } else {
    atomicAnd(&destination[at], ~mask);
    atomicOr(&destination[at], value & mask);
  }
}
