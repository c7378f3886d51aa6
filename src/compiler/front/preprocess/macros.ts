// Macro definitions, and the replacement of one use by its body.

import type { Reporter } from "../diagnostics.js";
import { type Token, tokenAt } from "../token.js";
import { lex } from "./lexer.js";

/** Copies of a token count against the limit on characters for what they have beyond this length. */
const SHORT_TOKEN = 64;

export interface Macro {
  readonly name: Token;
  /** The index of each parameter. An object-like macro has none. */
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly variadic: boolean;
  readonly body: readonly Token[];
  /** Its expansion is being read, so it must not expand again. */
  active: boolean;
}

/** What a replacement needs from the expander. */
export interface Call {
  readonly name: Token;
  readonly args: readonly (readonly Token[])[];
  readonly reporter: Reporter;
  expand(tokens: readonly Token[]): readonly Token[];
  /** Counts work against the limits. */
  spend(tokens: number, characters: number): void;
}

/** Parses what follows `#define NAME`. Gives nothing after reporting an error. */
export function parseMacro(name: Token, rest: readonly Token[], reporter: Reporter): Macro | undefined {
  const fail = (at: Token | undefined, message: string): undefined => void reporter.error(at ?? name, message);
  let parameters: Map<string, number> | undefined;
  let variadic = false;
  let i = 0;
  if (rest[0]?.text === "(" && !rest[0].spaced) {
    parameters = new Map();
    if (rest[1]?.text === ")") i++;
    while (rest[i].text !== ")") {
      const parameter = rest[++i];
      const unnamed = parameter?.text === "...";
      if (!unnamed && parameter?.kind !== "identifier") return fail(parameter, "expected a macro parameter's name");
      if (parameters.has(parameter.text)) return fail(parameter, `duplicate macro parameter name '${parameter.text}'`);
      parameters.set(unnamed ? "__VA_ARGS__" : parameter.text, parameters.size);
      if (!unnamed && rest[i + 1]?.text === "...") i++;
      variadic = rest[i++].text === "...";
      if (rest[i]?.text !== ")" && (variadic || rest[i]?.text !== ",")) {
        return fail(rest[i], "missing ')' in macro parameter list");
      }
    }
    i++;
  }
  const body = rest.slice(i);
  for (const [index, token] of body.entries()) {
    if (token.text === "##" && (index === 0 || index === body.length - 1)) {
      return fail(token, "'##' cannot appear at either end of a macro expansion");
    }
    if (token.text === "#" && parameters && !parameters.has(body[index + 1]?.text)) {
      return fail(token, "'#' is not followed by a macro parameter");
    }
  }
  return { name, parameters, variadic, body, active: false };
}

export function isSameDefinition(a: Macro, b: Macro): boolean {
  const describe = (macro: Macro): string =>
    `${macro.parameters && [...macro.parameters.keys()]} ${macro.variadic} ${spell(macro.body)}`;
  return describe(a) === describe(b);
}

/** The tokens as text, with one space wherever there was white space. */
export function spell(tokens: readonly Token[], text = (token: Token): string => token.text): string {
  return tokens.map((token, i) => (i > 0 && token.spaced ? ` ${text(token)}` : text(token))).join("");
}

export function quote(text: string): string {
  return `"${escapeQuotes(text)}"`;
}

export function unquote(text: string): string {
  return text.slice(text.indexOf('"') + 1, -1).replace(/\\([\\"])/g, "$1");
}

function escapeQuotes(text: string): string {
  return text.replace(/[\\"]/g, "\\$&");
}

/** The macro's body with arguments put in and `#` and `##` applied. An argument's tokens keep their own positions. */
export function substitute(macro: Macro, call: Call): Token[] {
  const { body, parameters } = macro;
  const { name, args } = call;
  const output: Token[] = [];
  const expanded: (readonly Token[])[] = [];
  const place = (spelling: Token, { kind, text } = spelling): Token =>
    tokenAt(name, kind, text, spelling.spaced, { macro: name.text, spelling, outer: name.expansion });
  /** Whether the operand on the left of a `##` was empty. */
  let leftIsEmpty = true;

  for (let i = 0; i < body.length; i++) {
    const pasting = body[i].text === "##";
    const token = body[pasting ? ++i : i];
    const index = parameters?.get(token.text);
    let operand: readonly Token[];
    if (parameters && token.text === "#") {
      operand = [place(token, stringize(token, args[parameters.get(body[++i].text) ?? 0], call))];
    } else if (index === undefined) operand = [place(token)];
    else if (pasting || body[i + 1]?.text === "##") operand = args[index];
    else {
      expanded[index] ??= call.expand(args[index]);
      operand = expanded[index];
    }
    call.spend(
      operand.length + 1,
      operand.reduce((sum, { text }) => sum + Math.max(0, text.length - SHORT_TOKEN), 0),
    );

    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma when there are no arguments.
    const afterComma = pasting && macro.variadic && index === args.length - 1 && body[i - 2].text === ",";
    if (afterComma && operand.length === 0) output.pop();
    for (let k = 0; k < operand.length; k++) {
      if (k > 0 || afterComma) output.push(operand[k]);
      else if (!pasting || leftIsEmpty) output.push(withSpace(operand[0], token.spaced));
      else {
        const left = output[output.length - 1];
        const joined = paste(left, operand[0], place(body[i - 1]), call);
        if (joined) output[output.length - 1] = withSpace(place(body[i - 1], joined), left.spaced);
        else output.push(operand[0]);
      }
    }
    leftIsEmpty = operand.length === 0 && (leftIsEmpty || !pasting || afterComma);
  }
  if (output.length > 0) output[0] = withSpace(output[0], name.spaced);
  return output;
}

export function withSpace(token: Token, spaced: boolean): Token {
  return token.spaced === spaced
    ? token
    : tokenAt(token, token.kind, token.text, spaced, token.expansion, token.frozen);
}

function stringize(at: Token, argument: readonly Token[], call: Call): Token {
  for (const token of argument) call.spend(0, token.text.length + 1);
  const text = spell(argument, ({ kind, text }) =>
    kind === "string" || kind === "character" ? escapeQuotes(text) : text,
  );
  const [result, next] = lex(`"${text}"`);
  if (result.kind !== "string" || next.kind !== "end")
    call.reporter.error(call.name, "'#' made an invalid string literal");
  return tokenAt(at, "string", result.kind === "string" ? result.text : '""');
}

function paste(left: Token, right: Token, at: Token, call: Call): Token | undefined {
  const text = left.text + right.text;
  call.spend(0, text.length + 8);
  const tokens = lex(text);
  if (tokens.length === 2 && !/^\/[/*]/.test(text)) return tokens[0];
  call.reporter.error(at, `pasting formed '${text}', an invalid preprocessing token`);
  return undefined;
}
