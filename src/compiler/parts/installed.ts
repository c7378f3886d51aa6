// The pass for images, from its part.

import type { CodeParts } from "./code.js";
import { codePart } from "./loaded.js";

export const lowerImages: CodeParts["images"]["lowerImages"] = (...args) => codePart("images").lowerImages(...args);
