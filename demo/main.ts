// Shows the view that the address names. Each is loaded on its first visit and then kept.

import { GpuUnavailable } from "./gpu.js";
import { element, find, showFailure } from "./ui/dom.js";
import { startTheme } from "./ui/theme.js";

interface View {
  readonly markup: string;
  start(root: HTMLElement): Promise<void>;
}

const VIEWS: Readonly<Record<string, () => Promise<View>>> = {
  overview: () => import("./overview/view.js"),
  playground: () => import("./playground/view.js"),
  decompose: () => import("./decompose/view.js"),
  reduction: () => import("./reduction/view.js"),
  "kd-tree": () => import("./kd-tree/view.js"),
  flock: () => import("./flock/view.js"),
  "self-test": () => import("./self-test/view.js"),
};

const SITE_TITLE = document.title;
const NOT_DOWNLOADED = "This view could not be downloaded. Check your connection.";

const sections = new Map<string, HTMLElement>();

function unmount(name: string): void {
  const section = sections.get(name) as HTMLElement;
  section.hidden = true;
  section.remove();
  sections.delete(name);
}

async function mount(name: string): Promise<void> {
  const section = element("section", {});
  section.dataset.view = name;
  sections.set(name, section);
  find(document, "main").append(section);
  let isLoaded = false;
  section.addEventListener("restart", () => {
    // A browser remembers that a module failed to download until the page is loaded again.
    if (!isLoaded) return location.reload();
    unmount(name);
    route();
  });
  try {
    const view = await VIEWS[name]().catch(() => Promise.reject(new Error(NOT_DOWNLOADED)));
    isLoaded = true;
    section.innerHTML = view.markup;
    await view.start(section);
  } catch (error) {
    if (!(error instanceof GpuUnavailable)) return showFailure(section, error);
    for (const verdict of section.querySelectorAll(".verdict")) verdict.textContent = "Not run";
  }
}

function route(): void {
  const [asked] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(VIEWS, asked) ? asked : "overview";
  if (!sections.has(name)) void mount(name);
  for (const [each, section] of sections) section.hidden = each !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  document.title = name === "overview" ? SITE_TITLE : `${find(document, "nav [aria-current]").textContent} · cleat`;
  scrollTo(0, 0);
}

history.scrollRestoration = "manual";
find(document, "#no-gpu button").addEventListener("click", () => location.reload());
startTheme(find(document, "#theme"));
addEventListener("hashchange", route);
route();
