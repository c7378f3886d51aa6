// A canvas that draws the library's buffers where they are, through `gpuBuffer`, with no readback.

import type { Context, DeviceBuffer } from "cleat";
import code from "../../shaders/demo/draw.wgsl?raw";
import { type Colour, onThemeChange } from "../ui/theme.js";

/** How a list of points becomes strokes, as the shader's `stride` and `reach`. */
const JOINS = { line: [1, 1], pairs: [2, 1], dots: [1, 0] } as const;

interface Strokes {
  /** x and y, from 0 to 1. */
  readonly points: DeviceBuffer<Float32Array>;
  readonly join: keyof typeof JOINS;
  readonly colour: Colour;
  /** In CSS pixels. */
  readonly width: number;
  /** The points to use. The default is all of them. */
  readonly first?: number;
  readonly count?: number;
}

export interface Picture {
  /** One `uchar4` for each pixel. */
  readonly pixels: DeviceBuffer<Uint32Array>;
  readonly size: readonly [number, number];
}

export type Layer = Strokes | Picture;

const BLEND: GPUBlendComponent = { srcFactor: "one", dstFactor: "one-minus-src-alpha" };
const LAYER_WORDS = 12;

export class Surface {
  private readonly target: GPUCanvasContext;
  private readonly pipelines: Record<"strokes" | "picture", GPURenderPipeline>;
  private readonly uniforms: GPUBuffer[] = [];
  private readonly scale: number;

  /** `redraw` is called when the canvas first shows, and when its size or the theme changes. */
  constructor(
    private readonly context: Context,
    private readonly canvas: HTMLCanvasElement,
    redraw: () => void,
  ) {
    const { device } = context;
    const format = navigator.gpu.getPreferredCanvasFormat();
    const module = device.createShaderModule({ code });
    const pipeline = (name: string): GPURenderPipeline =>
      device.createRenderPipeline({
        layout: "auto",
        primitive: { topology: "triangle-strip" },
        vertex: { module, entryPoint: `${name}_vertex` },
        fragment: {
          module,
          entryPoint: `${name}_fragment`,
          targets: [{ format, blend: { color: BLEND, alpha: BLEND } }],
        },
      });
    this.pipelines = { strokes: pipeline("strokes"), picture: pipeline("picture") };
    this.target = canvas.getContext("webgpu") as GPUCanvasContext;
    this.target.configure({ device, format, alphaMode: "premultiplied" });
    this.scale = context.info.software ? 1 : Math.min(2, devicePixelRatio);
    const redrawIfShown = (): unknown => canvas.clientWidth > 0 && !canvas.closest("[data-failed]") && redraw();
    new ResizeObserver(redrawIfShown).observe(canvas);
    onThemeChange(redrawIfShown);
  }

  /** In the canvas's own pixels. */
  get size(): [number, number] {
    const pixels = (length: number): number => Math.max(1, Math.round(length * this.scale));
    return [pixels(this.canvas.clientWidth), pixels(this.canvas.clientHeight)];
  }

  draw(layers: readonly Layer[]): void {
    const { device, queue } = this.context;
    const [width, height] = this.size;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const encoder = device.createCommandEncoder();
    const view = this.target.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    for (const [index, layer] of layers.entries()) this.encode(pass, layer, index);
    pass.end();
    // The kernels that fill the layers must reach the GPU first.
    queue.flush();
    device.queue.submit([encoder.finish()]);
  }

  private encode(pass: GPURenderPassEncoder, layer: Layer, index: number): void {
    const { device } = this.context;
    const floats = new Float32Array(LAYER_WORDS);
    const words = new Uint32Array(floats.buffer);
    this.uniforms[index] ??= device.createBuffer({
      size: floats.byteLength,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
    const use = (pipeline: GPURenderPipeline, binding: number, buffer: GPUBuffer): void => {
      const entries = [
        { binding: 0, resource: { buffer: this.uniforms[index] } },
        { binding, resource: { buffer } },
      ];
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    };
    floats.set(this.size, 4);
    if ("pixels" in layer) {
      words.set(layer.size, 6);
      use(this.pipelines.picture, 2, layer.pixels.gpuBuffer);
      pass.draw(4);
    } else {
      const { first = 0, count = layer.points.length / 2 } = layer;
      const [stride, reach] = JOINS[layer.join];
      floats.set(layer.colour);
      floats[8] = (layer.width * this.scale) / 2;
      words.set([stride, reach], 9);
      use(this.pipelines.strokes, 1, layer.points.gpuBuffer);
      pass.draw(4, Math.max(0, Math.ceil((count - reach) / stride)), 0, first / stride);
    }
    device.queue.writeBuffer(this.uniforms[index], 0, floats);
  }
}
