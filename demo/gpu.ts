// Opens a context for a view, and tells the page when there is no GPU.

import { type Context, type ContextOptions, createContext } from "cleat";
import { find, showFailure } from "./ui/dom.js";

/** The page already explains this one. */
export class GpuUnavailable extends Error {}

function whyNoGpu(): string {
  if (!isSecureContext) return "Browsers offer WebGPU only to pages that are served over https or from localhost.";
  if (!navigator.gpu) return "This browser has no WebGPU. Try a current Chrome, Edge, Firefox or Safari.";
  return (
    "The browser found no GPU that it may use. Check that hardware acceleration is on in its settings. " +
    "If the GPU has just crashed, restart the browser."
  );
}

export async function openContext(options?: ContextOptions): Promise<Context> {
  const context = await createContext({ powerPreference: "high-performance", ...options }).catch((cause) => {
    find(document, "#device").textContent = "no WebGPU";
    find(document, "#no-gpu-reason").textContent = whyNoGpu();
    find(document, "#no-gpu").hidden = false;
    throw new GpuUnavailable(whyNoGpu(), { cause });
  });
  find(document, "#device").textContent = `${context.info.name}${context.info.software ? " (software)" : ""}`;
  find(document, "#no-gpu").hidden = true;
  return context;
}

/** A context of the view's own, so that its figures count only its own work. Any failure of it ends the view. */
export async function openViewContext(root: HTMLElement): Promise<Context> {
  const context = await openContext({ onError: (error) => showFailure(root, error) });
  void context.lost.then((error) => showFailure(root, error));
  root.addEventListener("restart", () => context.release());
  return context;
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
