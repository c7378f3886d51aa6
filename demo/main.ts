// Shows the view that the address names. Each is loaded on its first visit and then kept.

import { GpuUnavailable } from "./gpu.js";
import { find, messageOf, showFailure } from "./ui/dom.js";
import { startTheme } from "./ui/theme.js";

interface View {
  readonly markup: string;
  start(root: HTMLElement): Promise<void>;
}

const VIEWS = new Map<string, () => Promise<View>>([
  ["overview", () => import("./overview/view.js")],
  ["playground", () => import("./playground/view.js")],
  ["decompose", () => import("./decompose/view.js")],
  ["reduction", () => import("./reduction/view.js")],
  ["kd-tree", () => import("./kd-tree/view.js")],
]);

const sections = new Map<string, HTMLElement>();

async function mount(name: string, load: () => Promise<View>): Promise<void> {
  const section = document.createElement("section");
  section.dataset.view = name;
  sections.set(name, section);
  find(document, "main").append(section);
  try {
    const view = await load();
    section.innerHTML = view.markup;
    await view.start(section);
  } catch (error) {
    for (const verdict of section.querySelectorAll(".verdict")) verdict.textContent = "Not run";
    if (!(error instanceof GpuUnavailable)) showFailure(section, messageOf(error));
  }
}

function route(): void {
  const [asked] = location.hash.slice(1).split("?");
  const name = VIEWS.has(asked) ? asked : "overview";
  const load = VIEWS.get(name);
  if (load && !sections.has(name)) void mount(name, load);
  for (const [each, section] of sections) section.hidden = each !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
}

startTheme(find(document, "#theme"));
addEventListener("hashchange", route);
route();
