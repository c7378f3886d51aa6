// Macro definitions, and the replacement of one use by its body.

import type { Reporter } from "../diagnostics.js";
import { reject, reported } from "../rejection.js";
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
  /** The contents of each `__VA_OPT__(...)`, which stands in the body as one token. */
  readonly optionals: ReadonlyMap<Token, readonly Token[]>;
  /** Its expansion is being read, so it must not expand again. */
  active: boolean;
}

/** What a replacement needs from the expander. */
interface Call {
  readonly name: Token;
  readonly args: readonly (readonly Token[])[];
  readonly reporter: Reporter;
  expand(tokens: readonly Token[]): readonly Token[];
  /** Counts work against the limits. */
  spend(tokens: number, characters: number): void;
}

/** Parses what follows `#define NAME`. Gives nothing after reporting an error. */
export function parseMacro(name: Token, rest: readonly Token[], reporter: Reporter): Macro | undefined {
  return reported(reporter, () => {
    const takesArguments = rest[0]?.text === "(" && !rest[0].spaced;
    const { parameters, variadic = false, length = 0 } = takesArguments ? parameterList(name, rest) : {};
    const optionals = new Map<Token, Token[]>();
    const body = variadic ? withoutOptionals(rest.slice(length), optionals) : rest.slice(length);
    const macro = { name, parameters, variadic, body, optionals, active: false };
    for (const tokens of [body, ...optionals.values()]) checkOperators(tokens, macro);
    return macro;
  });
}

function checkOperators(body: readonly Token[], { parameters, optionals }: Macro): void {
  for (const [index, token] of body.entries()) {
    if (token.text === "##" && (index === 0 || index === body.length - 1)) {
      reject(token, "'##' cannot appear at either end of a macro expansion");
    }
    const next = body[index + 1];
    if (token.text === "#" && parameters && !parameters.has(next?.text) && !optionals.has(next)) {
      reject(token, "'#' is not followed by a macro parameter");
    }
  }
}

/** Moves what each `__VA_OPT__` holds into `optionals`. */
function withoutOptionals(tokens: readonly Token[], optionals: Map<Token, Token[]>): Token[] {
  const body: Token[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const keyword = tokens[i];
    body.push(keyword);
    if (keyword.text !== "__VA_OPT__") continue;
    if (tokens[++i]?.text !== "(") reject(keyword, "missing '(' following __VA_OPT__");
    const start = i + 1;
    for (let depth = 1; depth > 0; ) {
      const token = tokens[++i] ?? reject(keyword, "missing ')' to end __VA_OPT__");
      if (token.text === keyword.text) reject(token, "__VA_OPT__ cannot be nested within itself");
      depth += Number(token.text === "(") - Number(token.text === ")");
    }
    optionals.set(keyword, tokens.slice(start, i));
  }
  return body;
}

/** `length` counts the list's tokens, with its parentheses. */
function parameterList(
  name: Token,
  tokens: readonly Token[],
): Pick<Macro, "parameters" | "variadic"> & { length: number } {
  const parameters = new Map<string, number>();
  if (tokens[1]?.text === ")") return { parameters, variadic: false, length: 2 };
  for (let i = 1; ; ) {
    const parameter = tokens[i] ?? name;
    const named = tokens[i]?.kind === "identifier";
    if (named) i++;
    const variadic = tokens[i]?.text === "...";
    if (variadic) i++;
    if (!named && !variadic) reject(parameter, "expected a macro parameter's name");
    if (parameters.has(parameter.text)) reject(parameter, `duplicate macro parameter name '${parameter.text}'`);
    parameters.set(named ? parameter.text : "__VA_ARGS__", parameters.size);
    const separator = tokens[i++];
    if (separator?.text === ")") return { parameters, variadic, length: i };
    if (variadic || separator?.text !== ",") reject(separator ?? name, "missing ')' in macro parameter list");
  }
}

export function isSameDefinition(a: Macro, b: Macro): boolean {
  const describe = (macro: Macro): string =>
    `${macro.parameters && [...macro.parameters.keys()]} ${macro.variadic} ${[macro.body, ...macro.optionals.values()].map((tokens) => textOf(tokens))}`;
  return describe(a) === describe(b);
}

/** The tokens as text, with one space wherever there was white space. */
export function textOf(tokens: readonly Token[], text = (token: Token): string => token.text): string {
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
export function substitute(macro: Macro, call: Call, expanded: (readonly Token[])[] = []): Token[] {
  const { body, parameters } = macro;
  const { name, args } = call;
  const output: Token[] = [];
  const expand = (index: number): readonly Token[] => {
    expanded[index] ??= call.expand(args[index]);
    return expanded[index];
  };
  const place = (spelling: Token, { kind, text } = spelling): Token =>
    tokenAt(name, kind, text, spelling.spaced, { macro: name.text, spelling, outer: name.expansion });
  const operandOf = (token: Token, unexpanded: boolean): readonly Token[] => {
    const optional = macro.optionals.get(token);
    if (optional) return expand(args.length - 1).length ? substitute({ ...macro, body: optional }, call, expanded) : [];
    const index = parameters?.get(token.text);
    if (index === undefined) return [place(token)];
    return unexpanded ? args[index] : expand(index);
  };
  const pasteOn = (operator: Token, right: Token): void => {
    const left = output[output.length - 1];
    const joined = paste(left, right, place(operator), call);
    if (joined) output[output.length - 1] = withSpace(place(operator, joined), left.spaced);
    else output.push(right);
  };
  /** Whether the operand on the left of a `##` was empty. */
  let leftIsEmpty = true;

  for (let i = 0; i < body.length; i++) {
    const operator = body[i];
    const pasting = operator.text === "##";
    const token = pasting ? body[++i] : operator;
    const operand =
      parameters && token.text === "#"
        ? [place(token, stringize(token, operandOf(body[++i], true), call))]
        : operandOf(token, pasting || body[i + 1]?.text === "##");
    const longTails = operand.reduce((sum, { text }) => sum + Math.max(0, text.length - SHORT_TOKEN), 0);
    call.spend(operand.length + 1, longTails);

    const [first] = operand;
    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma when there are no arguments.
    const afterComma = pasting && macro.variadic && operand === args.at(-1) && body[i - 2].text === ",";
    if (afterComma && !first) output.pop();
    else if (afterComma) output.push(first);
    else if (first && pasting && !leftIsEmpty) pasteOn(operator, first);
    else if (first) output.push(withSpace(first, token.spaced));
    for (let k = 1; k < operand.length; k++) output.push(operand[k]);
    leftIsEmpty = !first && (leftIsEmpty || !pasting || afterComma);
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
  const text = textOf(argument, ({ kind, text }) =>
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
