// A buffer as a line for each of its columns.

import { element } from "../../ui/dom.js";
import { formatCount } from "../../ui/format.js";
import { type ElementType, formatValue } from "../data/elements.js";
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

export function makePlot(bytes: Uint8Array, type: ElementType): HTMLElement {
  const columns = type.columns.slice(0, MOST_LINES);
  const series = columns.map((column) => columnValues(bytes, type, column));
  const [least, greatest] = finiteRange(series.flatMap(finiteRange));
  // Halves, so that the span of the largest doubles does not overflow.
  const heightOf = (value: number): number =>
    greatest > least ? (greatest / 2 - value / 2) / (greatest / 2 - least / 2) : 0.5;
  const colourOf = (line: number): string => `color: var(--${COLOURS[line % COLOURS.length]})`;
  const paths = series.flatMap((values, line) => [
    svg("path", { style: colourOf(line), "stroke-dasharray": DASHES[line >> 2], d: pathOf(values, heightOf, true) }),
    ...(values.length > MOST_DOTS
      ? []
      : [svg("path", { style: colourOf(line), class: "dots", d: pathOf(values, heightOf, false) })]),
  ]);

  const limit = (value: number): string => {
    const column = columns.find((_, line) => series[line].includes(value));
    return column && least <= greatest ? formatValue(value, column.scalar) : "";
  };
  const left = series.reduce((sum, values) => sum + values.filter((value) => !Number.isFinite(value)).length, 0);
  const notes = [
    ...(left > 0 ? [`${formatCount(left)} NaN or infinite, not drawn`] : []),
    ...(columns.length < type.columns.length ? [`the first ${columns.length} of ${type.columns.length} columns`] : []),
  ];
  const keys = columns.map(({ name }, line) => element("b", { style: colourOf(line) as never }, name));
  return element(
    "div",
    { className: "plot" },
    element("p", {}, element("span", { title: "The greatest value" }, limit(greatest)), ...keys),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img", "aria-label": "The plot" }, ...paths),
    element("p", {}, element("span", { title: "The least value" }, limit(least)), notes.join("; ")),
  );
}
