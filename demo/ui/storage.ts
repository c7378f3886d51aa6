// The browser's storage, which may be blocked or full.

/** Gives nothing if the storage refuses. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
