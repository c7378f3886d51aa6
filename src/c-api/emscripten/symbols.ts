// Helps to write a JavaScript library for emcc.
//
// emcc runs the library while it links, and prints the source of each function that the program needs into the
// program's own script. So such a function can use no import and no variable of the file that it stands in: only
// Emscripten's runtime and other library symbols, which each file declares. A symbol `$name` is `name` in that script.

declare const LibraryManager: { readonly library: Record<string, unknown> };
declare function addToLibrary(symbols: Record<string, unknown>): void;

export interface SymbolSettings {
  /** Library symbols, and C functions, that it uses. */
  readonly deps?: readonly string[];
  /** Its WebAssembly type: the result, and then the parameters. */
  readonly sig?: string;
  /** Whether it may suspend the program. */
  readonly async?: boolean;
  readonly proxy?: "async";
  /** Code that runs when the script loads. */
  readonly postset?: string;
}

export const isInLibrary = (symbol: string): boolean => symbol in LibraryManager.library;

/** Some releases of Emscripten have these in every script, and others only on request. */
export const runtimeHelpers = (...names: string[]): string[] => names.map((name) => `$${name}`).filter(isInLibrary);

export function define(name: string, value: unknown, settings: SymbolSettings = {}): void {
  const decorators = Object.entries(settings).map(([key, setting]) => [`${name}__${key}`, setting]);
  addToLibrary({ [name]: value, ...Object.fromEntries(decorators) });
}
