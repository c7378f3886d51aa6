// The digits of `%a`, `%e`, `%f` and `%g`. JavaScript's own conversions round ties up and stop at 100 digits.

/** size * 2^twos * 10^tens as the nearest integer, with ties to even. */
function scaled(size: number, twos: number, tens: number): bigint {
  let whole = size;
  let shift = twos;
  for (; whole % 1; shift--) whole *= 2;
  const above = (BigInt(whole) << BigInt(Math.max(shift, 0))) * 10n ** BigInt(Math.max(tens, 0));
  const below = (10n ** BigInt(Math.max(-tens, 0))) << BigInt(Math.max(-shift, 0));
  const quotient = above / below;
  return quotient + BigInt(2n * (above % below) + (quotient & 1n) > below);
}

/** Puts a point before the last `places` digits. */
function withPoint(digits: string, places: number): string {
  const padded = digits.padStart(places + 1, "0");
  return `${padded.slice(0, padded.length - places)}.${padded.slice(padded.length - places)}`;
}

/** The exponent that `%e` prints with this many places, which is after rounding. */
function decimalExponent(size: number, places: number): number {
  if (!size) return 0;
  let exponent = Math.floor(Math.log10(size)) - 1;
  while (String(scaled(size, 0, places - exponent)).length > places + 1) exponent++;
  return exponent;
}

function binaryExponent(size: number): number {
  if (!size) return 0;
  const [whole, fraction = ""] = size.toString(2).split(".");
  return Math.max(size < 1 ? -1 - fraction.indexOf("1") : whole.length - 1, -1022);
}

function exponentText(letter: string, exponent: number, digits: number): string {
  return letter + (exponent < 0 ? "-" : "+") + String(Math.abs(exponent)).padStart(digits, "0");
}

/** Formats a finite `size` that is not negative, without the `0x` of `%a`. `alternate` is the `#` flag. */
export function formatFloat(
  size: number,
  conversion: string,
  precision: number | undefined,
  alternate: boolean,
): string {
  const finish = (text: string, dropZeros: boolean): string => {
    const trimmed = dropZeros ? text.replace(/0+$/, "") : text;
    return alternate ? trimmed : trimmed.replace(/\.$/, "");
  };
  const decimal = (places: number, exponent: number): string =>
    finish(withPoint(String(scaled(size, 0, places - exponent)), places), conversion === "g" && !alternate);

  if (conversion === "a") {
    const places = precision ?? 13;
    const exponent = binaryExponent(size);
    const digits = scaled(size, 4 * places - exponent, 0).toString(16);
    return finish(withPoint(digits, places), precision === undefined) + exponentText("p", exponent, 1);
  }
  if (conversion === "f") return decimal(precision ?? 6, 0);
  const places = conversion === "g" ? Math.max((precision ?? 6) - 1, 0) : (precision ?? 6);
  const exponent = decimalExponent(size, places);
  if (conversion === "g" && exponent >= -4 && exponent <= places) return decimal(places - exponent, 0);
  return decimal(places, exponent) + exponentText("e", exponent, 2);
}
