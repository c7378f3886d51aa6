// Reads counts and sizes as people write them.

const WITH_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+$/;

export const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

export const formatSizes = (sizes: readonly number[]): string => sizes.join(" × ");

/** Turns `1,024` into `1024`, and leaves any other text alone. */
export const withoutThousands = (text: string): string => (WITH_THOUSANDS.test(text) ? text.replaceAll(",", "") : text);

const isCount = (count: number): boolean => Number.isSafeInteger(count) && count > 0;

export function parseCount(text: string): number {
  const count = Number(withoutThousands(text.trim()));
  if (isCount(count)) return count;
  throw new Error(`"${text}" is not a positive whole number.`);
}

/** One to three counts with `x` between them. */
export function parseSizes(text: string): number[] {
  const parts = text.split(/[x×*]/i);
  const sizes = parts.map((part) => Number(withoutThousands(part.trim())));
  if (sizes.length <= 3 && sizes.every(isCount)) return sizes;
  throw new Error(`"${text}" is not a positive whole number, or two or three such as 640 x 480.`);
}

/** A launch's size. Commas or spaces may also separate its dimensions, unless a comma could mark thousands. */
export function parseRange(typed: string): number[] {
  const text = typed.trim();
  if (/[x×*]/i.test(text)) return parseSizes(text);
  if (!WITH_THOUSANDS.test(text)) return parseSizes(text.replace(/[\s,]+/g, " x "));
  if (text.includes(",0")) return parseSizes(text);
  throw new Error(
    `"${text}" could mean ${withoutThousands(text)} or ${text.replaceAll(",", " x ")}. Write one of those.`,
  );
}
