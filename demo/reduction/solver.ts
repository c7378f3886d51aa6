// The reduction workload: a solver whose dot products, and whose decision to stop, never leave the GPU.

import type { Context, DeviceBuffer, KernelArg } from "cleat";
import { createReduction } from "cleat/algorithms";
import source from "../../shaders/demo/solver.cl?raw";
import type { Verdict } from "../ui/dom.js";

/** The fields of the kernels' `State`, in order. */
const STATE = ["curvature", "nextResidual", "residual", "firstResidual", "alpha", "beta", "iterations"] as const;

export interface Solver {
  readonly side: number;
  readonly maxIterations: number;
  readonly solution: DeviceBuffer<Float64Array>;
  /** How many powers of ten the residual had fallen after each iteration. */
  readonly decades: DeviceBuffer<Float32Array>;
  /** One element. */
  readonly iterations: DeviceBuffer<Float64Array>;
  enqueue(spot: readonly [number, number], tolerance: number): void;
  verify(tolerance: number): Promise<Verdict>;
}

export async function createSolver(context: Context): Promise<Solver> {
  const { queue } = context;
  const side = context.info.software ? 40 : 96;
  const maxIterations = 5 * side;
  const cells = side * side;
  const program = await context.buildProgram(source, { options: `-DSIDE=${side}`, fileName: "solver.cl" });
  const dot = await createReduction(context, {
    type: "double",
    op: "sum",
    inputs: { u: "double", v: "double" },
    map: "u * v",
  });

  const [b, x, r, p, ap] = Array.from({ length: 5 }, () => context.createBuffer(Float64Array, cells));
  const state = context.createBuffer(Float64Array, STATE.length);
  const field = (name: (typeof STATE)[number]): DeviceBuffer<Float64Array> => state.subBuffer(STATE.indexOf(name), 1);
  const [curvature, nextResidual] = [field("curvature"), field("nextResidual")];
  const decades = context.createBuffer(Float32Array, maxIterations + 1);
  const done = context.createBuffer(Uint32Array, 1);

  const kernels = new Map(program.kernelNames.map((name) => [name, program.createKernel(name)]));
  function launch(name: string, global: number, ...args: KernelArg[]): void {
    const kernel = kernels.get(name) ?? program.createKernel(name);
    kernel.setArgs(...args);
    queue.enqueueKernel(kernel, { global });
  }

  function enqueue(spot: readonly [number, number], tolerance: number): void {
    launch("set_sources", cells, b, x, r, p, spot);
    dot.enqueue([r, r], nextResidual);
    launch("begin", 1, state);
    queue.fillBuffer(done, 0);
    queue.enqueueLoop({ maxIterations, until: done }, () => {
      launch("apply_matrix", cells, p, ap);
      dot.enqueue([p, ap], curvature);
      launch("choose_step", 1, state);
      launch("take_step", cells, state, p, ap, x, r);
      dot.enqueue([r, r], nextResidual);
      launch("judge", 1, state, tolerance, decades, done);
      launch("turn", cells, state, r, p);
    });
  }

  async function verify(tolerance: number): Promise<Verdict> {
    const residual = relativeResidual(side, ...(await Promise.all([queue.readBuffer(x), queue.readBuffer(b)])));
    // The solver updates its residual step by step, so it drifts from the true one by a few roundings.
    return { matches: residual <= tolerance + 1e-12, detail: `it finds a residual of ${residual.toExponential(1)}` };
  }

  return { side, maxIterations, solution: x, decades, iterations: field("iterations"), enqueue, verify };
}

/** |b - A x| / |b|, on the CPU. */
function relativeResidual(side: number, x: Float64Array, b: Float64Array): number {
  const inside = (index: number): boolean => index >= 0 && index < side;
  const at = (column: number, row: number): number => (inside(column) && inside(row) ? x[row * side + column] : 0);
  let [residual, total] = [0, 0];
  for (const [i, wanted] of b.entries()) {
    const [column, row] = [i % side, Math.floor(i / side)];
    const around = at(column - 1, row) + at(column + 1, row) + at(column, row - 1) + at(column, row + 1);
    residual += (wanted - (4 * x[i] - around)) ** 2;
    total += wanted ** 2;
  }
  return Math.sqrt(residual / total);
}
