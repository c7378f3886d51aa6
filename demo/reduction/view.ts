// The reduction view: solves again whenever the heater or the tolerance changes.

import source from "../../shaders/demo/solver-plots.cl?raw";
import { Surface } from "../draw/surface.js";
import { meter, openViewContext } from "../gpu.js";
import { find, oneAtATime, show, showVerdict } from "../ui/dom.js";
import { formatBytes, formatCount, formatTime } from "../ui/format.js";
import { followPointer } from "../ui/pointer.js";
import { colour } from "../ui/theme.js";
import { createSolver } from "./solver.js";

export { default as markup } from "./view.html?raw";

export async function start(root: HTMLElement): Promise<void> {
  const context = await openViewContext(root);
  const { queue } = context;
  const solver = await createSolver(context);
  const { side, maxIterations } = solver;
  show(root, { size: `${side} × ${side} doubles`, axis: `iterations 0 to ${maxIterations}` });

  const plots = await context.buildProgram(source, { fileName: "solver-plots.cl" });
  const [shade, trace] = [plots.createKernel("shade"), plots.createKernel("trace_residual")];
  const points = context.createBuffer(Float32Array, 2 * solver.decades.length);
  trace.setArgs(solver.decades, solver.iterations, points);

  const plate = find<HTMLCanvasElement>(root, "[data-plot=field]");
  const field = new Surface(context, plate, draw);
  const residual = new Surface(context, find(root, "[data-plot=residual]"), draw);
  function draw(): void {
    const [width] = field.size;
    const pixels = context.createBuffer(Uint32Array, width * width);
    shade.setArgs(solver.solution, side, colour("accent"), colour("teal"), pixels);
    queue.enqueueKernel(shade, { global: [width, width] });
    queue.enqueueKernel(trace, { global: solver.decades.length });
    field.draw([{ pixels, size: [width, width] }]);
    pixels.release();
    residual.draw([{ points, join: "line", colour: colour("accent"), width: 2.4 }]);
  }

  const slider = find<HTMLInputElement>(root, "[name=decades]");
  let heater = { x: 0.3, y: 0.42, pressed: false };
  const solve = oneAtATime(root, async () => {
    const tolerance = 10 ** -slider.valueAsNumber;
    showVerdict(root);
    show(root, { tolerance: tolerance.toExponential(0) });
    const traffic = meter(context);
    solver.enqueue([heater.x, heater.y], tolerance);
    await queue.finish();
    const { uploaded, downloaded, milliseconds } = traffic();
    draw();
    const [[iterations], verdict] = await Promise.all([queue.readBuffer(solver.iterations), solver.verify(tolerance)]);
    show(root, {
      iterations: formatCount(iterations),
      skipped: formatCount(maxIterations - iterations),
      moved: formatBytes(uploaded + downloaded),
      time: formatTime(milliseconds),
    });
    showVerdict(root, verdict);
  });
  slider.addEventListener("input", solve);
  followPointer(plate, { current: () => heater, scrolls: true }, (pointer, byKeyboard) => {
    if (!pointer.pressed && !byKeyboard) return;
    heater = pointer;
    void solve();
  });
  await solve();
}
