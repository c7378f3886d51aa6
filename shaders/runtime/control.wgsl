// Decides on the GPU whether later dispatches run, and on how many groups. src/runtime/engine/control.ts has the scheme.

struct Params {
  local_size: vec3u,
  // Whether the groups may be rearranged to fit the device's limit on each dimension.
  fold: u32,
  // How many loops enclose the commands.
  depth: u32,
  // The byte offset and the number of the words to read from `input`.
  offset: u32,
  count: u32,
  most_groups: u32,
}

struct Control {
  global_size: vec3u,
  skip: u32,
  groups: vec3u,
  // Set once a launch has had too many groups: to 1 for one dimension, and to 2 in all. The host reads and clears it.
  overflowed: u32,
  // Whether the present iteration is skipped, for each depth. Depth 0 is outside all loops.
  skipped: array<u32>,
}

// The shader numbers its groups in 32 bits, spare ones included.
const MOST_FOLDED_GROUPS = 0x80000000u;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> control: Control;

fn input_word(index: u32) -> u32 {
  let at = (params.offset >> 2u) + index;
  let shift = 8u * (params.offset & 3u);
  if (shift == 0u) { return input[at]; }
  return (input[at] >> shift) | (input[at + 1u] << (32u - shift));
}

// Starts an iteration if `count` is 1, and returns to the enclosing one if it is 0.
@compute @workgroup_size(1)
fn gate() {
  if (params.count == 1u) {
    control.skipped[params.depth] = control.skipped[params.depth - 1u] | input_word(0u);
  }
  control.skip = control.skipped[params.depth];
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
  if (control.skipped[params.depth] != 0u) { groups.x = 0u; }
  control.global_size = size;
  control.groups = groups;
  if (params.fold == 0u) {
    if (all(groups > vec3u(0u)) && any(groups > vec3u(params.most_groups))) { control.overflowed = 1u; }
    return;
  }

  if (all(groups > vec3u(0u)) && groups.x > MOST_FOLDED_GROUPS / groups.y / groups.z) {
    control.overflowed = 2u;
    groups.x = 0u;
  }
  let total = groups.x * groups.y * groups.z;
  let rows = max(divide_up(total, params.most_groups), 1u);
  let slices = divide_up(rows, params.most_groups);
  let height = divide_up(rows, slices);
  control.groups = vec3u(divide_up(total, height * slices), height, slices);
}
