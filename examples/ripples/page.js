// Runs ripples.c, and draws its buffer of heights where it lies on the GPU.

import createModule from "./ripples.mjs";

const canvas = document.querySelector("canvas");
const status = document.querySelector("[role=status]");

const shader = (side) => `
  @group(0) @binding(0) var<storage> heights: array<f32>;
  @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
  }
  @fragment fn water(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(vec3f(0.1, 0.35, 0.55) + heights[u32(at.y) * ${side} + u32(at.x)], 1);
  }`;

/** Gives a function that draws a DeviceBuffer. */
function createPainter(device, side) {
  canvas.width = canvas.height = side;
  const surface = canvas.getContext("webgpu");
  const format = navigator.gpu.getPreferredCanvasFormat();
  surface.configure({ device, format });
  const module = device.createShaderModule({ code: shader(side) });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  return ({ gpuBuffer }) => {
    const entries = [{ binding: 0, resource: { buffer: gpuBuffer } }];
    const encoder = device.createCommandEncoder();
    const view = surface.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}

try {
  const program = await createModule();
  // Where there is no WebGPU, this throws an error that says what to do.
  const { device } = program.cleat.context;
  const paint = createPainter(device, await program.ccall("set_up", "number", [], [], { async: true }));
  canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
    program._drop_at(offsetX / canvas.clientWidth, offsetY / canvas.clientHeight);
  });
  const frame = () => {
    paint(program.cleat.buffer(program._advance()));
    requestAnimationFrame(frame);
  };
  frame();
  status.textContent = "Click the water to drop a stone.";
} catch (error) {
  status.textContent = error.message;
}
