// Compiles a project's source with no GPU, for its diagnostics, its kernels' signatures and their WGSL.

import type { BuildSettings } from "cleat";
import {
  type ArgumentDescription,
  compile,
  type HostType,
  type KernelDescription,
  type OfflineProgram,
} from "cleat/compiler";
import type { Project } from "./project/project.js";

export const FILE_NAME = "kernel.cl";

export interface Parameter extends ArgumentDescription {
  /** Of the value, or of what a pointer points to. */
  readonly layout?: HostType;
}

export interface Signature extends KernelDescription {
  readonly args: readonly Parameter[];
  /** How many dimensions its text asks about. It is only a guess, for the default size of a launch. */
  readonly dimensions: number;
}

export interface Translation {
  readonly program: OfflineProgram;
  readonly kernels: readonly Signature[];
}

export function buildSettings({ options, headers }: Project, checkBounds: boolean): BuildSettings {
  return {
    fileName: FILE_NAME,
    options: `${options} ${checkBounds ? "-cleat-check-bounds" : ""}`.trim(),
    headers: Object.fromEntries(headers.map(({ name, text }) => [name, text])),
  };
}

function dimensionsOf(source: string, name: string): number {
  const code = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  const text = code.split(/\b(?:__)?kernel\b/).findLast((part) => part.match(/void\s+(\w+)\s*\(/)?.[1] === name) ?? "";
  const asked = [...text.matchAll(/get_(?:global|group)_id\s*\(\s*([12])/g)].map((call) => Number(call[1]));
  return 1 + Math.max(0, ...asked);
}

/** Bounds checks are left out, since they would bury the kernel's own code in the WGSL. */
export function translate(project: Project): Translation {
  const settings = { ...buildSettings(project, false), headerAdvice: "drop it on this page, or use Open files" };
  const program = compile(project.source, settings);
  const kernels = program.kernels.map((kernel) => {
    const layouts = program.layouts(kernel.name);
    return {
      ...kernel,
      dimensions: dimensionsOf(project.source, kernel.name),
      args: kernel.args.map((arg, at) => ({ ...arg, layout: layouts[at] })),
    };
  });
  if (kernels.length === 0) throw new Error("The source has no kernel.");
  return { program, kernels };
}
