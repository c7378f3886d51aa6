// Light and dark. The page follows the system until the button is pressed, and then remembers that choice.

import { withStorage } from "./storage.js";

export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

const STORAGE_KEY = "cleat.theme";

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<() => void>();
const colours = new Map<string, Colour>();

export function onThemeChange(listener: () => void): void {
  listeners.add(listener);
}

/** One of the style sheet's colours, such as `accent`, with channels from 0 to 1. */
export function colour(name: string, alpha = 1): Colour {
  let known = colours.get(name);
  if (!known) {
    document.head.style.color = `var(--${name})`;
    const [red, green, blue] =
      getComputedStyle(document.head)
        .color.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    known = [red / 255, green / 255, blue / 255, 1];
    colours.set(name, known);
  }
  return [known[0], known[1], known[2], alpha];
}

export function startTheme(button: HTMLElement): void {
  const { dataset } = document.documentElement;
  const isDark = (): boolean => (dataset.theme ? dataset.theme === "dark" : systemDark.matches);
  function changed(): void {
    button.ariaPressed = String(isDark());
    colours.clear();
    for (const listener of listeners) listener();
  }
  button.addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    changed();
    withStorage((storage) => storage.setItem(STORAGE_KEY, dataset.theme as string));
  });
  withStorage((storage) => {
    const saved = storage.getItem(STORAGE_KEY);
    if (saved) dataset.theme = saved;
  });
  systemDark.addEventListener("change", changed);
  changed();
}
