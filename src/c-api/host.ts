// What the layer needs from the compiled program that calls it. `emscripten/` provides it.

export interface Host {
  readonly memory: WebAssembly.Memory;
  /** Gives 0 if the heap is full. */
  allocate(alignment: number, byteLength: number): number;
  free(pointer: number): void;
  /** Calls a C function that returns nothing. */
  call(pointer: number, args: readonly number[]): void;
  /** Ends the program with what a C function threw, as `exit` does, when no C code is there to catch it. */
  stop(thrown: unknown): void;
  /** Says why the caller of the present entry point cannot wait, unless it can. */
  obstacleToWaiting(): string | undefined;
  readFile(path: string): Uint8Array | undefined;
  writeOutput(bytes: Uint8Array): void;
  logError(message: string): void;
}
