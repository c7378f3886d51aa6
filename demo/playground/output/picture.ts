// A buffer or an image as a picture, row by row.

import { element } from "../../ui/dom.js";
import { formatValue } from "../data/elements.js";
import { toPicture } from "../data/pictures.js";
import { product } from "../data/sizes.js";
import type { BufferPlan } from "../run/plan.js";

/** Every browser can make a canvas with sides this long. */
const MOST_SIDE = 16384;

/** `note` says how to read the colours. */
export function makePicture(
  bytes: Uint8Array,
  { size, element: type }: BufferPlan,
): { canvas: HTMLCanvasElement; note: string } {
  const length = product(size);
  const fits = size.length > 1 && Math.max(size[0], length / size[0]) <= MOST_SIDE;
  const { picture, range } = toPicture(bytes, type, fits ? size[0] : Math.ceil(Math.sqrt(length)));
  const { width, height } = picture;
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: "The picture" });
  // Kept off the GPU, so that it outlasts a lost device.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(picture, 0, 0);
  canvas.classList.toggle("coarse", Math.max(width, height) <= 256);
  const [{ name, scalar }] = type.columns;
  const [dark, light] = range && range[0] <= range[1] ? range.map((value) => formatValue(value, scalar)) : [];
  return { canvas, note: `${width} × ${height}${dark ? `, ${name} from ${dark} (dark) to ${light} (light)` : ""}` };
}
