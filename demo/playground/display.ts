// Shows a buffer as a table, a plot or an image. Only the table's rows and the plot's range are read back.

import type { Context, DeviceBuffer, Program } from "cleat";
import source from "../../shaders/demo/present.cl?raw";
import { Surface } from "../draw/surface.js";
import { element, find, show } from "../ui/dom.js";
import { formatCount } from "../ui/format.js";
import { colour } from "../ui/theme.js";
import type { Output } from "./session.js";

const TABLE_VALUES = 512;
const PLOT_POINTS = 2048;
/** `GROUP` in the kernels. */
const MEASURE_GROUP = 64;

export class Display {
  private readonly surface: Surface;
  private readonly programs = new Map<string, Program>();
  private readonly range: DeviceBuffer<Float32Array>;
  private readonly points: DeviceBuffer<Float32Array>;
  private pixels: DeviceBuffer<Uint32Array> | undefined;
  private redraw = (): void => {};

  constructor(
    readonly context: Context,
    private readonly stage: HTMLElement,
  ) {
    // A canvas of an earlier, lost device is dropped with its observers.
    const canvas = find<HTMLCanvasElement>(stage, "canvas").cloneNode() as HTMLCanvasElement;
    find(stage, "canvas").replaceWith(canvas);
    this.surface = new Surface(context, canvas, () => this.redraw());
    this.range = context.createBuffer(Float32Array, 2);
    this.points = context.createBuffer(Float32Array, 2 * PLOT_POINTS);
  }

  async present(output: Output, form: string): Promise<void> {
    await (form === "table" ? this.tabulate(output) : this.draw(output, form === "plot"));
    find(this.stage, ".empty").hidden = true;
    find(this.stage, ".table").hidden = form !== "table";
    find(this.stage, ".range").hidden = form !== "plot";
    find(this.stage, "canvas").hidden = form === "table";
    this.redraw();
  }

  private async tabulate({ buffer, element: { lanes, stride, scalar } }: Output): Promise<void> {
    const values = await this.context.queue.readBuffer(buffer, 0, Math.min(buffer.length, TABLE_VALUES));
    const columns = lanes > 1 ? lanes : scalar === "double" ? 2 : 4;
    const step = lanes > 1 ? stride : columns;
    const text = (value: number | bigint): string =>
      String(scalar === "float" ? Number(Number(value).toPrecision(7)) : value);
    const table = element("table", {});
    for (let at = 0; at < values.length; at += step) {
      const cells = [...values.subarray(at, at + columns)].map((value) => element("td", {}, text(value)));
      table.append(element("tr", {}, element("th", { scope: "row" }, `[${at / stride}]`), ...cells));
    }
    if (values.length < buffer.length) {
      table.createCaption().append(`The first ${values.length / stride} of ${formatCount(buffer.length / stride)}`);
    }
    find(this.stage, ".table").replaceChildren(table);
  }

  private async draw({ buffer, element, width }: Output, asPlot: boolean): Promise<void> {
    const { queue } = this.context;
    const { scalar, lanes, stride, isFloat } = element;
    const options = `-DT=${scalar} -DLANES=${lanes} -DSTRIDE=${stride} -DFULL=${isFloat ? 1 : 255}`;
    const program = this.programs.get(options) ?? (await this.context.buildProgram(source, { options }));
    this.programs.set(options, program);
    const count = buffer.length / stride;
    const measure = program.createKernel("measure");
    measure.setArgs(buffer, count, this.range);
    queue.enqueueKernel(measure, { global: MEASURE_GROUP, local: MEASURE_GROUP });

    const kernel = program.createKernel(asPlot ? "plot" : "picture");
    if (asPlot) {
      const shown = Math.min(count, PLOT_POINTS);
      kernel.setArgs(buffer, count, this.range, this.points);
      queue.enqueueKernel(kernel, { global: shown });
      const strokes = { points: this.points, count: shown };
      this.redraw = () =>
        this.surface.draw([
          { ...strokes, join: "line", colour: colour("accent"), width: 2 },
          { ...strokes, join: "dots", colour: colour("accent", shown > 64 ? 0 : 1), width: 6 },
        ]);
      const [least, greatest] = await queue.readBuffer(this.range);
      const label = (value: number): string => (least > greatest ? "" : String(Number(value.toPrecision(4))));
      show(this.stage, { least: label(least), greatest: label(greatest) });
    } else {
      const height = Math.ceil(count / width);
      const pixels = this.context.createBuffer(Uint32Array, width * height);
      this.pixels?.release();
      this.pixels = pixels;
      kernel.setArgs(buffer, this.range, pixels);
      queue.enqueueKernel(kernel, { global: count });
      this.redraw = () => this.surface.draw([{ pixels, size: [width, height] }]);
    }
  }
}
