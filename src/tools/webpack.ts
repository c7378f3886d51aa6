// The entry point `cleat/webpack`: a loader that turns a `.cl` file into its program binary.

import { BuildError } from "../compiler/errors.js";
import { checkPluginOptions, compileModule, type PluginOptions } from "./modules.js";

export type { PluginOptions };

/** As much of webpack's interface as this uses, so that the package needs none of webpack's types. */
interface LoaderContext {
  readonly resourcePath: string;
  readonly rootContext: string;
  getOptions(): PluginOptions;
  addDependency(path: string): void;
  addMissingDependency(path: string): void;
  emitWarning(warning: Error): void;
}

/** The compiler's stack would only distract from the build log. */
const withoutStack = (log: string): Error => Object.assign(new Error(log), { stack: "", hideStack: true });

export default function cleat(this: LoaderContext, source: string): string {
  const onLookup = (path: string, found: boolean): void =>
    found ? this.addDependency(path) : this.addMissingDependency(path);
  const file = { path: this.resourcePath, source, root: this.rootContext, onLookup };
  try {
    const { code, buildLog } = compileModule(file, checkPluginOptions(this.getOptions()));
    if (buildLog) this.emitWarning(withoutStack(buildLog));
    return code;
  } catch (error) {
    throw error instanceof BuildError ? withoutStack(error.message) : error;
  }
}
