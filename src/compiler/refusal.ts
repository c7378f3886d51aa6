import { BuildError } from "./errors.js";
import type { Position } from "./ir/nodes.js";

/** An error in the user's source that only the launch stage can find. */
export function refusal(at: Position | undefined, message: string): BuildError {
  const { file, line, column } = at ?? { file: "<source>", line: 1, column: 1 };
  return new BuildError(`${file}:${line}:${column}: error: ${message}`, [
    { severity: "error", file, line, column, message },
  ]);
}
