// Checks IR: that of a binary which a page loads, and in tests that of every pass.

export { storedProgram } from "../../binary/check.js";
export { validateForms } from "../../ir/forms.js";
export { validateFunc } from "../../ir/validate.js";
