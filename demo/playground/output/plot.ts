// A buffer as a line for each of its columns.

import { element } from "../../ui/dom.js";
import { formatCount } from "../../ui/format.js";
import { type Column, type ElementType, formatValue, isFloat } from "../data/elements.js";
import { columnValues, finiteRange } from "../data/pictures.js";

const SLICES = 1024;
const MOST_LINES = 16;
/** Each value of a buffer this short also gets a dot. */
const MOST_DOTS = 64;
const COLOURS = ["accent", "teal", "violet", "ink"];
const DASHES = ["none", "8 5", "1 5", "12 5 1 5"];

function svg(tag: string, attributes: Record<string, string>, ...children: Element[]): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Draws both the least and the greatest value of each slice of the buffer, so that no spike falls between points. */
function pathOf(values: Float64Array, heightOf: (value: number) => number, joined: boolean): string {
  const slices = Math.min(SLICES, values.length);
  let [path, isDrawing] = ["", false];
  for (let slice = 0; slice < slices; slice++) {
    const [start, end] = [slice, slice + 1].map((at) => Math.floor((at * values.length) / slices));
    const [least, greatest] = finiteRange(values.subarray(start, end));
    const x = slices > 1 ? slice / (slices - 1) : 0.5;
    if (least <= greatest) path += `${isDrawing ? "L" : "M"}${x} ${heightOf(least)}V${heightOf(greatest)}`;
    isDrawing = joined && least <= greatest;
  }
  return path;
}

interface Line {
  readonly column: Column;
  readonly values: Float64Array;
  readonly style: string;
  readonly dashes: string;
}

function labelOf(lines: readonly Line[], value: number): string {
  const scalar = lines.find(({ values }) => values.includes(value))?.column.scalar;
  if (!scalar || !Number.isFinite(value)) return "";
  // The plot has rounded such an integer.
  return isFloat(scalar) || Number.isSafeInteger(value) ? formatValue(value, scalar) : `≈ ${value.toPrecision(6)}`;
}

function drawLines(lines: readonly Line[]): Element[] {
  const [least, greatest] = finiteRange(lines.flatMap(({ values }) => finiteRange(values)));
  // Halves, so that the span of the largest doubles does not overflow.
  const heightOf = (value: number): number =>
    greatest > least ? (greatest / 2 - value / 2) / (greatest / 2 - least / 2) : 0.5;
  const paths = lines.flatMap(({ values, style, dashes }) => {
    const line = svg("path", { style, "stroke-dasharray": dashes, d: pathOf(values, heightOf, true) });
    if (values.length > MOST_DOTS) return line;
    return [line, svg("path", { style, class: "dots", d: pathOf(values, heightOf, false) })];
  });
  return [
    element("span", { title: "The greatest value" }, labelOf(lines, greatest)),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": "The plot" }, ...paths),
    element("span", { title: "The least value" }, labelOf(lines, least)),
  ];
}

/** `note` says what is left out. Each line's name is a button that hides it, since their scales may be far apart. */
export function makePlot(bytes: Uint8Array, type: ElementType): { plot: HTMLElement; note: string } {
  const lines = type.columns.slice(0, MOST_LINES).map((column, at) => ({
    column,
    values: columnValues(bytes, type, column),
    style: `color: var(--${COLOURS[at % COLOURS.length]})`,
    dashes: DASHES[Math.floor(at / COLOURS.length)],
  }));
  const drawing = element("div", {}, ...drawLines(lines));
  const keys = lines.map(({ column, style }) => {
    const key = element("button", { type: "button", ariaPressed: "true" }, column.name);
    key.setAttribute("style", style);
    key.addEventListener("click", () => {
      key.ariaPressed = String(key.ariaPressed !== "true");
      drawing.replaceChildren(...drawLines(lines.filter((_, at) => keys[at].ariaPressed === "true")));
    });
    return key;
  });

  const undrawn = lines.reduce((sum, { values }) => sum + values.filter((value) => !Number.isFinite(value)).length, 0);
  const notes = [
    `${formatCount(bytes.length / type.size)} elements`,
    ...(undrawn > 0 ? [`${formatCount(undrawn)} values are NaN or infinite`] : []),
    ...(lines.length < type.columns.length ? [`the first ${lines.length} of ${type.columns.length} columns`] : []),
  ];
  const legend = element("p", {}, ...(keys.length > 1 ? keys : []));
  return { plot: element("div", { className: "plot" }, legend, drawing), note: notes.join("; ") };
}
