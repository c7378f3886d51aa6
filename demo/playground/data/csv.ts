// Reads and writes a buffer as comma-separated values, with one element in each row.

import Papa from "papaparse";
import {
  type Data,
  type ElementType,
  enteredColumns,
  formatValue,
  packValues,
  readValue,
  type Value,
  viewOf,
} from "./elements.js";
import { parseNumber } from "./literals.js";

const isBlank = (cells: readonly string[]): boolean => cells.every((cell) => cell === "");

/** Where the header names the element's fields, or else the buffer, gives the places of those columns. */
function namedColumns(header: readonly string[], element: ElementType, buffer: string): number[] | undefined {
  const places = enteredColumns(element).map(({ name }) =>
    header.findIndex((title) => title.toLowerCase() === (name || buffer).toLowerCase()),
  );
  return places.includes(-1) ? undefined : places;
}

/** A table that is wider than one element is read row by row, as a matrix. */
export function parseCsv(text: string, element: ElementType, buffer: string): Data {
  // Spreadsheets that write decimal commas put semicolons between the cells.
  const lastRow = text
    .split(/[\r\n]+/)
    .findLast((line) => /^\s*[^\s#]/.test(line))
    ?.replace(/".*?"/g, "");
  const delimiter = [";", "\t", ","].find((mark) => lastRow?.includes(mark)) ?? " ";
  const { data } = Papa.parse<string[]>(text, {
    delimiter,
    transform: (cell) => cell.trim().replace(/^"(.*)"$/, "$1"),
  });
  const numberIn = (cell: string): Value | undefined => parseNumber(delimiter === ";" ? cell.replace(",", ".") : cell);
  const rows = data
    .map((cells, index) => ({ line: index + 1, cells: delimiter === " " ? cells.filter(Boolean) : cells }))
    .filter(({ cells }) => !isBlank(cells) && !cells[0].startsWith("#"));
  const header = rows[0]?.cells.every((cell) => numberIn(cell) === undefined) ? rows.shift()?.cells : undefined;
  if (rows.length === 0) throw new Error("It holds no numbers.");

  const first = rows[0].cells;
  const named = header && namedColumns(header, element, buffer);
  const places = named ?? [...first.keys()].slice(0, first.findLastIndex(Boolean) + 1);
  const values = rows.flatMap(({ line, cells }) => {
    if (!named && !isBlank(cells.slice(places.length))) throw new Error(`Row ${line} is longer than the first row.`);
    return places.map((place) => {
      const value = numberIn(cells[place] ?? "");
      if (value !== undefined) return value;
      throw new Error(`Row ${line} has "${cells[place] ?? ""}" in column ${place + 1}, where a number should be.`);
    });
  });
  const perElement = enteredColumns(element).length;
  if (places.length > 1 ? places.length % perElement : values.length % perElement) {
    throw new Error(
      `Each ${element.name} takes ${perElement} numbers, but it has ${rows.length} rows of ${places.length}.`,
    );
  }
  const packed = packValues(element, values);
  const width = places.length / perElement;
  return width > 1 && rows.length > 1 ? { ...packed, size: [width, rows.length] } : packed;
}

export function formatCsv(bytes: Uint8Array, element: ElementType, buffer: string): string {
  const view = viewOf(bytes);
  const data = Array.from({ length: bytes.length / element.size }, (_, index) =>
    element.columns.map((column) => formatValue(readValue(view, index * element.size, column), column.scalar)),
  );
  return `${Papa.unparse({ fields: element.columns.map(({ name }) => name || buffer), data })}\r\n`;
}
