// Measures the processor time and memory that each excessive source takes, each in a process of its own.

import { CLError, compile } from "../../src/compiler/index.js";
import { Child, serve } from "./child.js";
import { PAST_A_LIMIT, STRAINING } from "./excess.js";

const MOST_SECONDS = 2;
const MOST_MEGABYTES = 512;
const SOURCES = { ...PAST_A_LIMIT, ...STRAINING };

interface Measurement {
  readonly outcome: "built" | "refused" | "crashed";
  readonly message: string;
  readonly seconds: number;
  readonly megabytes: number;
}

function measure(name: string): Measurement {
  const excess = SOURCES[name]();
  const [clock, usage] = [performance.now(), process.cpuUsage()];
  let [outcome, message]: [Measurement["outcome"], string] = ["built", ""];
  try {
    compile(excess.source, excess).wgsl("k");
  } catch (error) {
    outcome = error instanceof CLError && !error.cause ? "refused" : "crashed";
    message =
      String((error as Error).message)
        .match(/(error: .*)|^[^\n]*$/m)?.[0]
        .slice(0, 110) ?? "";
  }
  // The clock counts other programs' turns, and processor time counts the collector's threads, so each overstates.
  const { user, system } = process.cpuUsage(usage);
  const seconds = Math.min((performance.now() - clock) / 1000, (user + system) / 1e6);
  return { outcome, message, seconds, megabytes: process.resourceUsage().maxRSS / 1024 };
}

if (process.argv[2] === "--worker") await serve(measure);
else {
  for (const name of Object.keys(SOURCES).filter((each) => new RegExp(process.argv[2] ?? "").test(each))) {
    const child = new Child<string, Measurement>(
      [process.execPath, "--max-old-space-size=1024", process.argv[1], "--worker"],
      20,
    );
    const reply = await child.ask(name);
    child.stop();
    const { outcome, message, seconds, megabytes } =
      "error" in reply
        ? { outcome: "crashed", message: reply.error, seconds: Number.NaN, megabytes: Number.NaN }
        : reply;
    const prompt = seconds <= MOST_SECONDS && megabytes <= MOST_MEGABYTES;
    const passed = outcome === "built" ? name in STRAINING : outcome === "refused" && prompt;
    if (!passed) process.exitCode = 1;
    console.log(
      `${passed ? "ok  " : "FAIL"} ${name.padEnd(30)} ${seconds.toFixed(2)} s ${megabytes.toFixed(0).padStart(4)} MB  ${outcome} ${message}`,
    );
  }
}
