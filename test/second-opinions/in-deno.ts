// What deno.ts runs inside Deno.

import process from "node:process";
import { runCases } from "./cases.js";

await runCases(process.argv[2]);
