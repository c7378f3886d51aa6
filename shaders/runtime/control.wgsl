// Decides on the GPU how many groups later dispatches get. src/runtime/control.ts describes the scheme.

struct Params {
  // The byte offset of the word or words to read from `input`.
  offset: u32,
  // How many loops enclose the commands.
  depth: u32,
  // How many words to read.
  count: u32,
  // gate: the entry that holds the end of the entries after it.
  // size_launch: the most groups in a dimension of the folded grid, or 0 to leave the grid as it is.
  bound: u32,
  local_size: vec3u,
  // Whether the launch is rounded up to whole groups.
  whole_groups: u32,
}

struct Control {
  global_size: vec4u,
  groups: vec4u,
  // Whether the present iteration is skipped, for each depth. Depth 0 is outside all loops.
  skipped: array<u32, 56>,
  entries: array<vec4u>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> control: Control;

fn input_word(index: u32) -> u32 {
  let at = (params.offset >> 2u) + index;
  let shift = 8u * (params.offset & 3u);
  if (shift == 0u) { return input[at]; }
  return (input[at] >> shift) | (input[at + 1u] << (32u - shift));
}

// Starts an iteration if `count` is 1, and carries on with the present one if it is 0.
@compute @workgroup_size(1)
fn gate() {
  if (params.count == 1u) {
    control.skipped[params.depth] = control.skipped[params.depth - 1u] | input_word(0u);
  }
  if (control.skipped[params.depth] == 0u) { return; }
  for (var entry = params.bound + 1u; entry < control.entries[params.bound].x; entry++) {
    control.entries[entry] = vec4u(0u);
  }
}

fn divide_up(value: u32, divisor: u32) -> u32 {
  return value / divisor + u32(value % divisor != 0u);
}

@compute @workgroup_size(1)
fn size_launch() {
  var size = vec3u(1u);
  var groups = vec3u(1u);
  for (var axis = 0u; axis < params.count; axis++) {
    size[axis] = input_word(axis);
    groups[axis] = divide_up(size[axis], params.local_size[axis]);
  }
  if (params.whole_groups != 0u) { size = groups * params.local_size; }
  if (control.skipped[params.depth] != 0u) { groups.x = 0u; }
  control.global_size = vec4u(size, 0u);
  control.groups = vec4u(groups, 0u);
  if (params.bound == 0u) { return; }

  let total = groups.x * groups.y * groups.z;
  let rows = max(divide_up(total, params.bound), 1u);
  let slices = divide_up(rows, params.bound);
  let height = divide_up(rows, slices);
  control.groups = vec4u(divide_up(total, height * slices), height, slices, 0u);
}
