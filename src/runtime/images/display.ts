// Draws an image on a canvas.

import displaySource from "../../../shaders/runtime/display.wgsl?raw";
import { CLError } from "../../compiler/errors.js";
import type { DeviceImage } from "../api/memory.js";
import { describe, invalid } from "../checks.js";
import type { Engine } from "../engine/engine.js";
import { PICTURE_FORMATS, suitsPictures } from "./formats.js";
import { checkImage, Image } from "./image.js";

const pipelines = new WeakMap<GPUDevice, GPURenderPipeline>();

function pipelineFor(device: GPUDevice, format: GPUTextureFormat): GPURenderPipeline {
  let pipeline = pipelines.get(device);
  if (!pipeline) {
    const module = device.createShaderModule({ code: displaySource });
    pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
    pipelines.set(device, pipeline);
  }
  return pipeline;
}

export function displayImage(engine: Engine, given: DeviceImage, canvas: HTMLCanvasElement | OffscreenCanvas): void {
  const image = checkImage(engine, given, "displayImage");
  if (!(image instanceof Image) || image.kind !== "image2d_t" || !suitsPictures(image.format)) {
    const message = `displayImage needs a 2D image ${PICTURE_FORMATS}. Convert it with a kernel.`;
    throw new CLError("CL_IMAGE_FORMAT_MISMATCH", message);
  }
  const surface = canvas?.getContext?.("webgpu") as GPUCanvasContext | null | undefined;
  if (!surface) {
    throw invalid(`displayImage was given ${describe(canvas)}. Pass a canvas that has no 2D or WebGL context.`);
  }
  if (canvas.width === 0 || canvas.height === 0) return;
  const { maxImage2DSize } = engine.info.limits;
  if (Math.max(canvas.width, canvas.height) > maxImage2DSize) {
    const message = `displayImage: a side of the canvas is over this device's limit of ${maxImage2DSize}. Shrink it.`;
    throw new CLError("CL_INVALID_IMAGE_SIZE", message);
  }
  const { device, batch } = engine;
  const format = navigator.gpu.getPreferredCanvasFormat();
  const configuration = surface.getConfiguration();
  if (configuration?.device !== device || configuration.format !== format) surface.configure({ device, format });

  const pipeline = pipelineFor(device, format);
  const entries = [{ binding: 0, resource: image.memory.binding }];
  const view = surface.getCurrentTexture().createView();
  // Resizing a canvas destroys its texture, so the drawing has a batch to itself and is submitted at once.
  batch.submit();
  const pass = batch.encode().beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
  batch.submit();
}
