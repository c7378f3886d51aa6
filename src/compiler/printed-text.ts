// How text that the host does not have travels for `printf`'s `%s`: as vectors of words, in place of the pointer.

import { typeOf } from "./ir/types.js";

/** Shorter text is padded with zeros. */
export const PRINTED_TEXT_BYTES = 256;
export const PRINTED_TEXT_VECTOR = typeOf("u32", 16);
