// Feeds one damaged source or binary to the compiler, and judges how it answers.

import { BuildError, CLError, compile, type OfflineProgram, openBinary } from "../../src/compiler/index.js";
import { parseCase } from "../cases/case.js";
import { mutateBinary, mutateSource } from "./mutations.js";
import { Random } from "./random.js";

export const KINDS = ["source", "binary", "resealed"] as const;
type Kind = (typeof KINDS)[number];

/** A fault's text starts with `fault:`. */
export type Verdict = "refused" | "valid WGSL" | "refused at launch" | `fault: ${string}`;

const CASES = import.meta.glob<string>("../cases/**/*.cl", { query: "?raw", import: "default", eager: true });
const CORPUS = Object.values(CASES).map(parseCase);
const binaries = new Map<unknown, Uint8Array>();

export function damagedSource(seed: number): (typeof CORPUS)[number] {
  const random = new Random(seed);
  const original = random.pick(CORPUS);
  return { ...original, source: mutateSource(original.source, random.pick(CORPUS).source, random) };
}

function damagedBinary(seed: number, resealed: boolean): Uint8Array {
  const random = new Random(seed);
  const original = random.pick(CORPUS);
  const binary = binaries.get(original) ?? compile(original.source, original).binary();
  binaries.set(original, binary);
  return mutateBinary(binary, random, resealed);
}

const hasPosition = (error: unknown): boolean =>
  error instanceof BuildError &&
  error.diagnostics.some(({ severity, line, column }) => severity === "error" && line >= 0 && column > 0);

function fault(error: unknown): Verdict {
  const root = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return `fault: ${root instanceof Error ? root.stack : root}`.split("\n").slice(0, 4).join("\n") as Verdict;
}

export async function judge(device: GPUDevice, kind: Kind, seed: number): Promise<Verdict> {
  let program: OfflineProgram;
  const input = kind === "source" ? damagedSource(seed) : damagedBinary(seed, kind === "resealed");
  try {
    program = "source" in input ? compile(input.source, input) : openBinary(input);
  } catch (error) {
    const proper =
      kind === "source" ? hasPosition(error) : error instanceof CLError && error.code === "CL_INVALID_BINARY";
    return proper ? "refused" : fault(error);
  }
  return kind === "binary" ? "fault: a damaged binary was loaded" : judgeShaders(device, program);
}

async function judgeShaders(device: GPUDevice, program: OfflineProgram): Promise<Verdict> {
  for (const { name } of program.kernels) {
    let code: string;
    try {
      code = program.wgsl(name);
    } catch (error) {
      // An error with a cause is the compiler reporting a fault of its own.
      return error instanceof CLError && !error.cause ? "refused at launch" : fault(error);
    }
    device.pushErrorScope("validation");
    device.createShaderModule({ code });
    const error = await device.popErrorScope();
    if (error) return `fault: invalid WGSL: ${error.message.split("\n").slice(0, 2).join("\n").slice(0, 400)}`;
  }
  return "valid WGSL";
}
