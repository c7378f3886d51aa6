// Numbers as the page shows them.

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => Math.round(count).toLocaleString("en");

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${threeDigits.format(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function formatTime(milliseconds: number): string {
  if (milliseconds < 1) return `${threeDigits.format(milliseconds * 1000)} µs`;
  return milliseconds < 1000
    ? `${threeDigits.format(milliseconds)} ms`
    : `${threeDigits.format(milliseconds / 1000)} s`;
}
