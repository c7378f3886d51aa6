// Obeys the pragmas that concern the preprocessor, and makes tokens of those that concern the parser.

import { addTo } from "../../maps.js";
import type { Reporter } from "../diagnostics.js";
import { isKnownExtension } from "../extensions.js";
import { type Token, tokenAt } from "../token.js";
import type { Expander } from "./expander.js";
import { type Macro, unquote } from "./macros.js";

export class Pragmas {
  /** For `push_macro`, by the quoted name. */
  private readonly pushedMacros = new Map<string, (Macro | null)[]>();

  constructor(
    private readonly reporter: Reporter,
    private readonly expander: Expander,
    /** Keeps the present file from being read again. */
    private readonly includeOnce: () => void,
  ) {}

  /** Gives a token for a pragma that the parser must see. Unknown ones are ignored, as C requires. */
  obey(at: Token, tokens: Token[]): Token | undefined {
    const { expander, pushedMacros } = this;
    const [first, second, third = ""] = tokens.map((token) => token.text);
    const forParser = (rest: readonly Token[]): Token =>
      tokenAt(at, "pragma", [first, ...rest.map((token) => token.text)].join(" "));
    switch (first) {
      case "unroll":
      case "nounroll":
      case "pack":
        return forParser(expander.expandAll(tokens.slice(1), at));
      case "OPENCL":
      case "STDC":
        return second === "EXTENSION" && !this.checkExtension(at, tokens) ? undefined : forParser(tokens.slice(1));
      case "once":
        this.includeOnce();
        break;
      case "cleat":
        if (second === "preprocessed") expander.enabled = false;
        return second === "unit" ? forParser(tokens.slice(1)) : undefined;
      case "push_macro":
        addTo(pushedMacros, third, expander.find(unquote(third)));
        break;
      case "pop_macro": {
        const macro = pushedMacros.get(third)?.pop();
        if (macro !== undefined) expander.macros.set(unquote(third), macro);
      }
    }
    return undefined;
  }

  /** Says whether `OPENCL EXTENSION name : behaviour` is well formed. */
  private checkExtension(at: Token, [, , name, , behaviour]: Token[]): boolean {
    if (behaviour?.text !== "enable" && behaviour?.text !== "disable") {
      this.reporter.warning(at, "expected '#pragma OPENCL EXTENSION name : enable' or ': disable'; ignoring it");
      return false;
    }
    // printf is part of OpenCL C 1.2, so the vendors' older switches for it ask for nothing.
    if (
      behaviour.text === "enable" &&
      name.text !== "all" &&
      !isKnownExtension(name.text) &&
      !name.text.endsWith("_printf")
    ) {
      // Another driver may have a `cl_` extension, so `-Werror` spares that. Any other name is a mistake everywhere.
      this.reporter[name.text.startsWith("cl_") ? "advise" : "warning"](
        name,
        `unsupported OpenCL extension '${name.text}'; ignoring it`,
      );
    }
    return true;
  }
}
