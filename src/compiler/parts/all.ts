// Every part at once, for callers that cannot wait.

import * as doubleMath from "./double-math.js";
import * as exactDoubleMath from "./exact-double-math.js";
import * as floatMath from "./float-math.js";
import * as images from "./images.js";
import { install } from "./installed.js";
import * as rareFloatMath from "./rare-float-math.js";

export function installAllParts(): void {
  for (const part of [floatMath, rareFloatMath, exactDoubleMath, doubleMath, images]) install(part);
}
