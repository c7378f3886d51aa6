// Everything that compiles a kernel's use of images.

import source from "../../../shaders/builtins/images.cl?raw";
import { IMAGES } from "../builtins/images.js";

export { lowerImages } from "../passes/specialise/images.js";

export const files = { source };
export const expanders = IMAGES;
