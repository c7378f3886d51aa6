// Keeps a kernel from needing a shader for each of very many shapes of launch. Once it has had a few shapes, a new one
// gives up the facts that have not held in all of them, and so shares its shader with most of the rest.

import type { ArgumentShape, BufferShape, LaunchShape } from "../../compiler/launch.js";
import type { Triple } from "../../compiler/program.js";

/** How many shapes, and how many local sizes of the library's choosing, get a shader fitted to them. */
const FITTED = 8;
/** A launch with more work-items takes long enough that small groups would cost more than a build. */
const SMALL_LAUNCH = 2 ** 16;
const WARP = 32;

function common(earlier: ArgumentShape | undefined, arg: ArgumentShape, roundsLocals: boolean): ArgumentShape {
  if (arg.kind === "buffer" && earlier?.kind === "buffer") {
    return {
      ...arg,
      atStart: arg.atStart && earlier.atStart,
      alignment: Math.min(arg.alignment, earlier.alignment),
      granule: Math.min(arg.granule, earlier.granule),
    };
  }
  if (arg.kind === "local" && earlier?.kind === "local" && roundsLocals && arg.bytes !== earlier.bytes) {
    return { ...arg, bytes: 2 ** Math.ceil(Math.log2(arg.bytes)) };
  }
  return arg;
}

/** A granule belongs to a binding, so the arguments that share one must agree on it. */
function withSharedGranule(arg: ArgumentShape, _: number, args: readonly ArgumentShape[]): ArgumentShape {
  if (arg.kind !== "buffer") return arg;
  const sharers = args.filter(
    (other): other is BufferShape => other.kind === "buffer" && other.binding === arg.binding,
  );
  return { ...arg, granule: Math.min(...sharers.map(({ granule }) => granule)) };
}

export class Widener {
  private shapes = 0;
  /** For each argument: what has held for every buffer, or the first size of `__local` memory. */
  private readonly held: ArgumentShape[] = [];
  private readonly fittedLocalSizes = new Set<string>();

  /** A checked build reports an access past a `__local` argument's end, so it needs the exact size. */
  constructor(private readonly roundsLocals: boolean) {}

  /** Takes a shape that is new, and gives the one to compile for it. */
  widen(shape: LaunchShape): LaunchShape {
    const { held } = this;
    const args = shape.args.map((arg, index) => common(held[index], arg, this.roundsLocals));
    for (const [index, arg] of args.entries()) if (arg.kind === "buffer" || !held[index]) held[index] = arg;
    return ++this.shapes <= FITTED ? shape : { ...shape, args: args.map(withSharedGranule) };
  }

  /**
   * Takes the best local size that divides `global`. After the first few it gives powers of two, of which there are not
   * many. One global size always gets one answer, so a kernel that depends on its groups repeats its results.
   */
  localSize(ideal: Triple, global: Triple): Triple {
    const fitted = this.fittedLocalSizes;
    if (fitted.size < FITTED) fitted.add(ideal.join());
    if (fitted.has(ideal.join())) return ideal;
    const [x, y, z] = ideal.map((size, axis) => Math.min(2 ** Math.floor(Math.log2(size)), lowestBit(global[axis])));
    return x * y * z >= WARP || global[0] * global[1] * global[2] <= SMALL_LAUNCH ? [x, y, z] : ideal;
  }
}

const lowestBit = (count: number): number => (count & -count) >>> 0;
