// Evaluates the expression of `#if`, in 64-bit integers, once its macros are expanded.

import { foldBinary, foldCompare } from "../../ir/scalars.js";
import { typeOf } from "../../ir/types.js";
import { LIMITS } from "../../limits.js";
import type { Reporter } from "../diagnostics.js";
import { characterOf, integerOf } from "../literal-values.js";
import { reject, reported } from "../rejection.js";
import { COMPARISONS, OPERATIONS, PRECEDENCE } from "../symbols.js";
import type { Token } from "../token.js";

interface Value {
  readonly bits: bigint;
  readonly unsigned: boolean;
}

const wrap = (bits: bigint, unsigned: boolean): Value => ({
  bits: unsigned ? BigInt.asUintN(64, bits) : BigInt.asIntN(64, bits),
  unsigned,
});
const truth = (holds: boolean): Value => wrap(BigInt(holds), false);

/** A malformed expression is reported and counts as false. */
export function evaluateCondition(tokens: readonly Token[], directive: Token, reporter: Reporter): boolean {
  let index = 0;
  let depth = 0;

  function fail(message: string): never {
    return reject(tokens[index] ?? tokens.at(-1) ?? directive, message);
  }

  function accept(text: string): boolean {
    const found = tokens[index]?.text === text;
    if (found) index++;
    return found;
  }

  function nested(parse: (live: boolean) => Value, live: boolean): Value {
    if (++depth > LIMITS.nesting) fail(`expression is nested more than ${LIMITS.nesting} deep`);
    const value = parse(live);
    depth--;
    return value;
  }

  // `live` is false in an operand that is not evaluated, where dividing by zero is no error.
  function expression(live: boolean): Value {
    let value = conditional(live);
    while (accept(",")) value = conditional(live);
    return value;
  }

  function conditional(live: boolean): Value {
    const condition = binary(1, live);
    if (!accept("?")) return condition;
    const holds = condition.bits !== 0n;
    const yes = nested(expression, live && holds);
    if (!accept(":")) fail("expected ':' in preprocessor expression");
    const no = nested(conditional, live && !holds);
    return wrap((holds ? yes : no).bits, yes.unsigned || no.unsigned);
  }

  function binary(lowest: number, live: boolean): Value {
    let left = unary(live);
    for (;;) {
      const operator = tokens[index];
      const level = PRECEDENCE.get(operator?.text) ?? 0;
      if (level < lowest) return left;
      index++;
      const decided = operator.text === (left.bits === 0n ? "&&" : "||");
      const right = binary(level + 1, live && !decided);
      const dividesByZero = right.bits === 0n && "/%".includes(operator.text);
      if (dividesByZero && live) reject(operator, "division by zero in preprocessor expression");
      left = apply(operator.text, left, right);
    }
  }

  function unary(live: boolean): Value {
    if (accept("(")) {
      const value = nested(expression, live);
      return accept(")") ? value : fail("expected ')' in preprocessor expression");
    }
    if (accept("+")) return nested(unary, live);
    if (accept("-")) return apply("-", truth(false), nested(unary, live));
    if (accept("~")) return apply("^", wrap(-1n, false), nested(unary, live));
    if (accept("!")) return truth(nested(unary, live).bits === 0n);
    const token = tokens[index];
    if (token?.kind === "identifier" && tokens[index + 1]?.text === "(") {
      fail(`function-like macro '${token.text}' is not defined`);
    }
    const value = (token && operand(token, reporter)) ?? fail("expected an integer in preprocessor expression");
    index++;
    return value;
  }

  return !!reported(reporter, () => {
    const { bits } = expression(true);
    if (index < tokens.length) fail("token is not a valid binary operator in a preprocessor expression");
    return bits !== 0n;
  });
}

function operand(token: Token, reporter: Reporter): Value | undefined {
  if (token.kind === "identifier") return truth(token.text === "true");
  if (token.kind === "character") return wrap(BigInt(characterOf(token, reporter)), false);
  const integer = integerOf(token);
  return integer && wrap(integer.value, integer.suffix.includes("u") || integer.value >= 2 ** 63);
}

function apply(symbol: string, left: Value, right: Value): Value {
  if (symbol === "&&") return truth(left.bits !== 0n && right.bits !== 0n);
  if (symbol === "||") return truth(left.bits !== 0n || right.bits !== 0n);
  if (symbol === "<<" || symbol === ">>") {
    const count = right.bits < 0n || right.bits > 64n ? 64n : right.bits;
    return wrap(symbol === "<<" ? left.bits << count : left.bits >> count, left.unsigned);
  }
  const unsigned = left.unsigned || right.unsigned;
  const [a, b] = [left, right].map(({ bits }) => wrap(bits, unsigned).bits);
  if (symbol in COMPARISONS) return truth(foldCompare(COMPARISONS[symbol], a, b));
  return wrap(BigInt(foldBinary(OPERATIONS[symbol], typeOf("i64"), a, b) ?? 0), unsigned);
}
