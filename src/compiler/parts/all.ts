// Every part at once, for callers that cannot wait.

import * as double from "./double.js";
import * as exactDouble from "./exact-double.js";
import * as exactFloat from "./exact-float.js";
import * as float from "./float.js";
import * as images from "./images.js";
import { install } from "./installed.js";
import * as long from "./long.js";
import * as rareFloat from "./rare-float.js";
import * as subgroups from "./subgroups.js";

export function installAllParts(): void {
  for (const part of [float, exactFloat, rareFloat, exactDouble, double, long, images, subgroups]) install(part);
}
