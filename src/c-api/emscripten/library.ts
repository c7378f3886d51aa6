// The JavaScript library that emcc links into a program. It binds C's calls to the layer in the folder above.

import { defineBindings } from "./bindings.js";
import { defineStart } from "./start.js";
import { defineThreads } from "./threads.js";
import { defineWaiting } from "./waiting.js";
import { defineYielding } from "./yielding.js";

declare const MEMORY64: number;
declare function error(message: string): void;

if (MEMORY64) error("cleat's OpenCL API needs 32-bit pointers. Link without -sMEMORY64.");
defineStart();
defineWaiting();
defineThreads();
defineBindings();
defineYielding();
