// The passes that make `double` cheaper. They arrive with the library's emulated arithmetic.

export { onDoubles } from "../../passes/doubles/in-form.js";
export { inlineDoubleCalls } from "../../passes/doubles/inline.js";
export { narrowDoubles } from "../../passes/doubles/narrow.js";
export { shareOperations } from "../../passes/doubles/share.js";
export { unpackDoubles } from "../../passes/doubles/unpack.js";
