// Reports a piece of the library that could not be fetched.

import { CLError } from "./errors.js";

/** `importing` is the dynamic import of `what`. */
export async function downloaded<T>(what: string, importing: Promise<T>): Promise<T> {
  try {
    return await importing;
  } catch (cause) {
    const advice = "Check the connection and that all the site's files are served, then reload the page.";
    throw new CLError("CL_COMPILER_NOT_AVAILABLE", `cleat could not download ${what} (${cause}). ${advice}`, { cause });
  }
}
