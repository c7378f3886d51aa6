// The menu of examples. The first is the README's.

import exactDouble from "../../../shaders/demo/examples/exact-double.cl?raw";
import groupSums from "../../../shaders/demo/examples/group-sums.cl?raw";
import keys from "../../../shaders/demo/examples/keys.cl?raw";
import life from "../../../shaders/demo/examples/life.cl?raw";
import mandelbrot from "../../../shaders/demo/examples/mandelbrot.cl?raw";
import particles from "../../../shaders/demo/examples/particles.cl?raw";
import pointers from "../../../shaders/demo/examples/pointers.cl?raw";
import squareWave from "../../../shaders/demo/examples/square-wave.cl?raw";
import swirl from "../../../shaders/demo/examples/swirl.cl?raw";
import { type Project, type Setup, toProject } from "./project.js";

const EXAMPLES: Readonly<Record<string, Partial<Setup> & { source: string }>> = {
  "Buffers that stay": {
    source: keys,
    steps: [{ kernel: "set_keys" }, { kernel: "use_keys", repeat: "1000" }],
    buffers: [{ name: "x", contents: "1, 4, 16, 64" }],
  },
  "Game of Life": {
    source: life,
    steps: [{ kernel: "generation" }, { kernel: "generation", "arg cells": "next", "arg next": "cells" }],
    buffers: [{ name: "cells", size: "160 x 72", contents: "random() < 0.3f" }],
    rounds: "10",
    shownAs: "image",
  },
  "Mandelbrot set": {
    source: mandelbrot,
    steps: [
      {
        kernel: "mandelbrot",
        global: "640 x 360",
        "arg centre": "-0.7453, 0.1127",
        "arg span": "0.012",
        "arg limit": "300",
      },
    ],
    shownAs: "image",
  },
  "Square wave": {
    source: squareWave,
    steps: [{ kernel: "square_wave", global: "1024", "arg terms": "8" }],
    shownAs: "plot",
  },
  "Sums in local memory": {
    source: groupSums,
    steps: [{ kernel: "group_sums", global: "2048", local: "64" }],
    buffers: [
      { name: "input", contents: "i" },
      { name: "sums", size: "32" },
    ],
  },
  "Particles in structs": {
    source: particles,
    steps: [{ kernel: "fall", global: "12", repeat: "16", "arg dt": "0.0625f" }],
    buffers: [{ name: "particles", contents: "{ {i, 20}, {random(), 0}, ULONG_MAX - i }" }],
  },
  "Exact double and printf": { source: exactDouble, steps: [{ kernel: "roots", global: "16" }] },
  "Pointers, structs and goto": {
    source: pointers,
    steps: [{ kernel: "words", global: "32", "arg alphabet": "{ .first = 'a', .letters = 26 }" }],
    buffers: [{ name: "text", size: "128" }],
  },
  "Images and samplers": {
    source: swirl,
    steps: [{ kernel: "swirl", "arg turns": "0.6", "arg sampler": "LINEAR, CLAMP_TO_EDGE" }],
    buffers: [{ name: "input", size: "640 x 360" }],
    shownAs: "image",
  },
};

export const EXAMPLE_TITLES: readonly string[] = Object.keys(EXAMPLES);

export function exampleProject(title: string): Project {
  const { source, ...setup } = EXAMPLES[title];
  return toProject({ title, source, setups: [setup] });
}
