// Everything that compiles a kernel's use of images.

export { IMAGES as expanders } from "../../builtins/images.js";
export { lowerImages } from "../../passes/specialise/images.js";
