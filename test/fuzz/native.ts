// Gets generated programs' results from PoCL and Oclgrind, and keeps their digests in a file.

import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { Child } from "./child.js";
import { type Generated, sourceOf } from "./generator/program.js";

/** The final bytes of each checked buffer, in base64. */
export type Results = Record<string, string>;

/** Without optimisation, clang assumes nothing about which types may alias, and builds sooner. */
const OPTIONS = "-cl-opt-disable -w";

export const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");
export const encodedInputs = ({ inputs }: Generated): Results =>
  Object.fromEntries(Object.entries(inputs).map(([name, bytes]) => [name, base64(bytes)]));
export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

const DRIVERS = {
  PoCL: { options: OPTIONS, env: { POCL_KERNEL_CACHE: "0", POCL_WORK_GROUP_METHOD: "loops", POCL_DEVICES: "basic" } },
  Oclgrind: {
    // It claims `half` arithmetic, and cannot run it.
    options: `${OPTIONS} -Ucl_khr_fp16`,
    env: { OCL_ICD_VENDORS: "/usr/lib/oclgrind/liboclgrind-rt-icd.so", OCLGRIND_NUM_THREADS: "1" },
  },
  // Whatever driver the machine has, for a host with a GPU and no PoCL.
  system: { options: "-cl-opt-disable", env: {} },
};

type DriverName = keyof typeof DRIVERS;

export class Native {
  private readonly child: Child<unknown, { results: Results }>;

  constructor(readonly name: DriverName) {
    this.child = new Child(
      [process.env.PYTHON ?? "/usr/bin/python3", "-B", "scripts/oracle/serve.py"],
      30,
      DRIVERS[name].env,
    );
  }

  /** A string is the reason that the driver gave no result. A build costs more than a kernel, so they share one. */
  async run(programs: readonly Generated[]): Promise<(Results | string)[]> {
    if (programs.length === 0) return [];
    this.child.renewIfWorn();
    const built = await this.build(programs.map(sourceOf).join(""));
    if ("error" in built) {
      if (programs.length === 1) return this.checkInstalled().then(() => [built.error]);
      const half = programs.length >> 1;
      return [...(await this.run(programs.slice(0, half))), ...(await this.run(programs.slice(half)))];
    }
    const results: Results[] = [];
    for (const program of programs) {
      const reply = await this.child.ask({ case: program.host, inputs: encodedInputs(program) });
      if ("error" in reply) {
        // After one kernel has faulted, a GPU's driver refuses everything else in that process.
        this.child.stop();
        return [...results, reply.error, ...(await this.run(programs.slice(results.length + 1)))];
      }
      results.push(reply.results);
    }
    return results;
  }

  stop(): void {
    this.child.stop();
  }

  private build(source: string): Promise<object | { error: string }> {
    return this.child.ask({ source, options: DRIVERS[this.name].options });
  }

  /** A missing driver must not be recorded as one that fails on every program. */
  private async checkInstalled(): Promise<void> {
    const reply = await this.build("kernel void empty() {}");
    if ("error" in reply)
      throw new Error(`${this.name} does not run: ${reply.error}. docs/fuzzing.md says what it needs.`);
  }
}

/** Stands for a digest where the driver failed. */
export const NO_RESULT = "none";

/** A driver's answers, by way of a file. Each line holds the digest of a program with its inputs, then of its results. */
export class Expectations {
  private readonly known = new Map<string, string>();
  private readonly driver: Native;
  private readonly path: string;

  constructor(name: DriverName, folder: string) {
    this.driver = new Native(name);
    mkdirSync(folder, { recursive: true });
    this.path = `${folder}/${name}.txt`;
    const lines = existsSync(this.path) ? readFileSync(this.path, "utf8").split("\n") : [];
    for (const line of lines) this.known.set(...(line.split(" ") as [string, string]));
  }

  async of(programs: readonly Generated[]): Promise<string[]> {
    const keys = programs.map((program) => digest([sourceOf(program), program.host, encodedInputs(program)]));
    const missing = [...keys.keys()].filter((i) => !this.known.has(keys[i]));
    for (const [i, results] of (await this.driver.run(missing.map((i) => programs[i]))).entries()) {
      const [key, value] = [keys[missing[i]], typeof results === "string" ? NO_RESULT : digest(results)];
      this.known.set(key, value);
      appendFileSync(this.path, `${key} ${value}\n`);
    }
    return keys.map((key) => this.known.get(key) ?? NO_RESULT);
  }

  stop(): void {
    this.driver.stop();
  }
}
