// The user's data files. They are kept in the browser's cache, so that a saved program still has them after a reload.

import { formatBytes } from "../../ui/format.js";
import { parseCsv } from "./csv.js";
import type { Data, ElementType } from "./elements.js";
import { fromPicture } from "./pictures.js";

/** Keeps a slip of the finger from exhausting the tab's memory. */
export const MOST_BYTES = 2 ** 28;
const MOST_TEXT_BYTES = 2 ** 25;
const CACHE = "cleat-playground";

type Contents = string | ImageData | Uint8Array<ArrayBuffer>;

export const isPicture = ({ name }: { name: string }): boolean => /\.(png|jpe?g|gif|webp|avif|bmp)$/i.test(name);
const isText = ({ name }: { name: string }): boolean => /\.(csv|tsv|txt)$/i.test(name);

/** Unlike `Blob.text`, this honours the byte order mark of UTF-16. */
export function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

async function readPicture(file: File): Promise<ImageData> {
  const settings = { colorSpaceConversion: "none", premultiplyAlpha: "none" } as const;
  const bitmap = await createImageBitmap(file, settings).catch(() => {
    throw new Error(`${file.name} is damaged, or is a kind of picture that this browser cannot open.`);
  });
  const { width, height } = bitmap;
  if (16 * width * height > MOST_BYTES)
    throw new Error(`${file.name} has ${width} × ${height} pixels, which is too many.`);
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  canvas?.drawImage(bitmap, 0, 0);
  return canvas?.getImageData(0, 0, width, height) as ImageData;
}

async function readContents(file: File): Promise<Contents> {
  const most = isText(file) ? MOST_TEXT_BYTES : MOST_BYTES;
  if (file.size > most)
    throw new Error(`${file.name} is larger than the ${formatBytes(most)} that the playground takes.`);
  if (isPicture(file)) return readPicture(file);
  return isText(file) ? readText(file) : new Uint8Array(await file.arrayBuffer());
}

function convert(contents: Contents, element: ElementType, buffer: string): Data {
  if (typeof contents === "string") return parseCsv(contents, element, buffer);
  if (contents instanceof ImageData) return fromPicture(contents, element);
  if (contents.length === 0) throw new Error("It is empty.");
  if (contents.length % element.size === 0) return { bytes: contents, size: [contents.length / element.size] };
  throw new Error(
    `Its ${contents.length} bytes are not a whole number of ${element.name}, of ${element.size} bytes each.`,
  );
}

/** A file's key is a random folder and then its name. */
export const fileNameOf = (key: string): string => key.slice(key.indexOf("/") + 1);
const addressOf = (key: string): string => `/files/${encodeURIComponent(key)}`;

/** Where the cache is blocked or full, files last for this visit. */
async function withCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open(CACHE));
  } catch {
    return undefined;
  }
}

export class DataFiles {
  private readonly opened = new Map<string, { contents: Contents; use?: string; data?: Data }>();

  /** Gives the key that a program keeps. */
  async add(file: File): Promise<string> {
    const key = `${crypto.randomUUID()}/${file.name}`;
    this.opened.set(key, { contents: await readContents(file) });
    await withCache((cache) => cache.put(addressOf(key), new Response(file)));
    return key;
  }

  /** Makes the files of a saved program ready for `dataOf`. */
  async restore(keys: readonly string[]): Promise<void> {
    for (const key of keys.filter((each) => !this.opened.has(each))) {
      const stored = await withCache((cache) => cache.match(addressOf(key)));
      if (stored)
        this.opened.set(key, { contents: await readContents(new File([await stored.blob()], fileNameOf(key))) });
    }
  }

  /** Deletes every stored file but these. */
  async keepOnly(keys: readonly string[]): Promise<void> {
    const wanted = keys.map(addressOf);
    await withCache(async (cache) => {
      for (const request of await cache.keys()) {
        if (!wanted.includes(new URL(request.url).pathname)) await cache.delete(request);
      }
    });
  }

  dataOf(key: string, element: ElementType, buffer: string): Data {
    const file = this.opened.get(key);
    if (!file) throw new Error("This browser does not have the file. Choose it again.");
    // The plan is made again at every keystroke, and a large file is slow to convert.
    const use = JSON.stringify([element, buffer]);
    if (file.use !== use) Object.assign(file, { use, data: convert(file.contents, element, buffer) });
    return file.data as Data;
  }
}
