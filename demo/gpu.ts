// Opens a context for a view, and tells the page when there is no GPU.

import { type Context, type ContextOptions, createContext } from "cleat";
import { find, messageOf } from "./ui/dom.js";

/** The page already explains this one. */
export class GpuUnavailable extends Error {}

/** Each view has its own context, so that its figures count only its own work. */
export async function openContext(options?: ContextOptions): Promise<Context> {
  try {
    const context = await createContext({ powerPreference: "high-performance", ...options });
    find(document, "#device").textContent = `${context.info.name}${context.info.software ? " (software)" : ""}`;
    return context;
  } catch (error) {
    find(document, "#device").textContent = "no WebGPU";
    find(document, "#no-gpu-reason").textContent = messageOf(error);
    find(document, "#no-gpu").hidden = false;
    throw new GpuUnavailable(messageOf(error));
  }
}

export interface Traffic {
  readonly uploaded: number;
  readonly downloaded: number;
  readonly launches: number;
  readonly milliseconds: number;
}

/** Starts counting. The result gives what has crossed the bus since. */
export function meter({ stats }: Context): () => Traffic {
  const { bytesUploaded, bytesDownloaded, launches } = stats;
  const start = performance.now();
  return () => ({
    uploaded: stats.bytesUploaded - bytesUploaded,
    downloaded: stats.bytesDownloaded - bytesDownloaded,
    launches: stats.launches - launches,
    milliseconds: performance.now() - start,
  });
}
