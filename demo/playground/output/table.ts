// One page of a buffer's values.

import { element } from "../../ui/dom.js";
import { type ElementType, formatValue, readValue, SCALARS, viewOf } from "../data/elements.js";

const PAGE_VALUES = 256;
const FEW_ROWS = 12;

export const pageLength = ({ columns }: ElementType): number => Math.ceil(PAGE_VALUES / columns.length);

/** `bytes` holds the elements from index `first` on. Many scalars stand several to a row. */
export function makeTable(bytes: Uint8Array, { columns, size }: ElementType, first: number): HTMLElement {
  const view = viewOf(bytes);
  const length = bytes.length / size;
  const perRow = columns[0].name || length <= FEW_ROWS ? 1 : SCALARS[columns[0].scalar].size === 8 ? 2 : 4;
  const table = element("table", {});
  if (columns[0].name) {
    const titles = columns.map(({ name }) => element("th", { scope: "col" }, name));
    table.createTHead().append(element("tr", {}, element("th", { ariaLabel: "Index" }), ...titles));
  }
  const body = table.createTBody();
  for (let start = 0; start < length; start += perRow) {
    const row = element("tr", {}, element("th", { scope: "row" }, `[${first + start}]`));
    for (let index = start; index < Math.min(length, start + perRow); index++) {
      for (const column of columns) {
        row.append(element("td", {}, formatValue(readValue(view, index * size, column), column.scalar)));
      }
    }
    body.append(row);
  }
  return table;
}
