// The rows of the table of passes that deal with work-items acting together.

import type { Pass } from "../pass.js";

export const AFTER_LINKING: readonly Pass[] = [];
export const BEFORE_TUNING: readonly Pass[] = [];
