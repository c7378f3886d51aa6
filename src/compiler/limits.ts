// The compiler's stated limits. Each is far above real use, and input past it is refused quickly.

export const LIMITS = {
  /** Characters in the source and in every header read, together. */
  sourceLength: 8_000_000,
  /** Tokens that reach the parser. */
  tokens: 1_000_000,
  /** Tokens that macro expansion reads or makes, including those that it expands again. */
  expandedTokens: 4_000_000,
  /** Characters that macro expansion makes by `#`, by `##` and by copying long tokens. */
  madeCharacters: 8_000_000,
  /** Macro calls inside the arguments of macro calls. */
  macroDepth: 256,
  includeDepth: 200,
  /** `#include` directives followed. */
  includes: 20_000,
  /** Nested statements, brackets and prefix or postfix operators, together. Also nested types, and nested calls. */
  nesting: 256,
  /** Bytes in one array, struct or union type. */
  typeBytes: 2 ** 30,
  /** Bytes in one variable. */
  variableBytes: 2 ** 24,
  /** Bytes in all the `__constant`, program-scope and `static` variables of a program. */
  staticBytes: 2 ** 26,
  /** Values that ranges (`[a ... b] =`, `case a ... b`), initialiser strings and elided braces stand for, together. */
  impliedValues: 500_000,
  /** Case values in one `switch`. C asks for 1,023. */
  caseValues: 16_383,
  /** IR instructions in a program, before inlining. */
  instructions: 300_000,
  /** IR instructions in one function, after inlining. */
  inlinedInstructions: 150_000,
  /** Errors that one build reports before it stops. */
  errors: 20,
  /** Warnings that one build reports. */
  warnings: 100,
} as const;
