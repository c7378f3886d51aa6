// Finds every case in this folder, and runs one against the results recorded from a native driver.

import { CLError, type Context, type ContextOptions, createContext } from "../../src/index.js";
import { type PreparedCase, parseCase, prepareCase } from "./case.js";
import { ARRAYS, viewOf } from "./values.js";

interface Recording {
  readonly inputs: Record<string, string>;
  readonly expected: Record<string, string>;
  readonly printed: string;
}

const sources = import.meta.glob<string>("./**/*.cl", { query: "?raw", import: "default" });
const recordings = import.meta.glob<Recording>("./**/*.json", { import: "default" });

/** Such as `basics/vector-add`. */
export const caseNames: readonly string[] = Object.keys(sources).map((path) => path.slice(2, -3));

const decode = (base64: string): Uint8Array => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
const sortedLines = (text: string): string => text.split("\n").sort().join("\n");

export async function loadCase(name: string) {
  const [source, recording] = await Promise.all([sources[`./${name}.cl`](), recordings[`./${name}.json`]()]);
  const written = parseCase(source);
  const prepare = (context: Context): Promise<PreparedCase> =>
    prepareCase(context, written, (buffer, { type, length }) =>
      buffer in recording.inputs ? viewOf(type, decode(recording.inputs[buffer])) : new ARRAYS[type](length),
    );
  return { written, recording, prepare };
}

export interface CaseRunner {
  readonly context: Context;
  /** Rejects with the first difference. */
  run(name: string): Promise<void>;
}

export async function openCaseRunner(options: ContextOptions = {}): Promise<CaseRunner> {
  let printed = "";
  const context = await createContext({ ...options, onPrintf: (text) => (printed += text) });
  async function compare(test: PreparedCase, recording: Recording): Promise<void> {
    printed = "";
    test.enqueue();
    await context.queue.finish();
    await test.check((buffer) => decode(recording.expected[buffer]));
    if (sortedLines(printed) !== sortedLines(recording.printed)) {
      throw new Error(`printed ${JSON.stringify(printed)}, expected ${JSON.stringify(recording.printed)}`);
    }
  }
  async function run(name: string): Promise<void> {
    const { written, recording, prepare } = await loadCase(name);
    let test: PreparedCase | undefined;
    try {
      test = await prepare(context);
      await compare(test, recording);
    } catch (error) {
      const said = `${test?.buildLog ?? ""}\n${error instanceof CLError ? error.message : ""}`;
      if (!written.orSays || !new RegExp(written.orSays).test(said)) throw error;
    } finally {
      test?.release();
    }
  }
  return { context, run };
}
