// Numbers as the page shows them.

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formatCount = (count: number): string => Math.round(count).toLocaleString("en");

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${threeDigits.format(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function formatTime(milliseconds: number): string {
  return milliseconds < 1 ? `${threeDigits.format(milliseconds * 1000)} µs` : `${threeDigits.format(milliseconds)} ms`;
}
