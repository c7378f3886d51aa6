// Bit fields, and dot products of bytes.

import { BIT_FIELDS } from "../../builtins/bit-fields.js";
import { DOT_PRODUCTS } from "../../builtins/dot-products.js";

export { dotOfBytes } from "../../builtins/dot-products.js";
export const expanders = { ...BIT_FIELDS, ...DOT_PRODUCTS };
