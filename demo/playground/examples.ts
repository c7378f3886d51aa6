// The menu of examples. A setup holds the source and the text of each control, as a shared link does.

import exactDouble from "../../shaders/demo/examples/exact-double.cl?raw";
import groupSums from "../../shaders/demo/examples/group-sums.cl?raw";
import mandelbrot from "../../shaders/demo/examples/mandelbrot.cl?raw";
import pointers from "../../shaders/demo/examples/pointers.cl?raw";
import squareWave from "../../shaders/demo/examples/square-wave.cl?raw";
import swirl from "../../shaders/demo/examples/swirl.cl?raw";

export const EXAMPLES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  "Mandelbrot set": {
    source: mandelbrot,
    global: "672, 304",
    "centre.value": "-0.7453, 0.1127",
    "span.value": "0.012",
    "limit.value": "300",
    display: "image",
  },
  "Square wave": { source: squareWave, global: "1024", "terms.value": "8", display: "plot" },
  "Sums in local memory": {
    source: groupSums,
    global: "2048",
    local: "64",
    "input.fill": "index",
    "scratch.bytes": "256",
    "sums.length": "32",
  },
  "Exact double and printf": { source: exactDouble, global: "16" },
  "Pointers, structs and goto": {
    source: pointers,
    global: "32",
    "text.length": "128",
    "alphabet.value": '{"first": 97, "letters": 26}',
  },
  "Images and samplers": { source: swirl, global: "640, 288", "turns.value": "0.6", display: "image" },
};
