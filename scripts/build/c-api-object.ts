// Writes the one compiled part of the binding: a WebAssembly object, in a static library. It needs no compiler.
//
// JSPI suspends the program at every call of an import that may wait, whether it does or not. So a call that may wait
// is a small function here. It calls a plain import, and the one suspending import only if that answers `PENDING`.
// The format is in github.com/WebAssembly/tool-conventions, under Linking.

import { PENDING, startName, YIELDING_CALLS } from "../../src/c-api/emscripten/protocol.ts";
import { ENTRY_POINTS, type EntryPoint } from "../../src/c-api/entry-points.ts";

type Bytes = number[];
/** An instruction's bytes, or the name of a function to call. */
type Code = (number | string)[];

interface Func {
  readonly name: string;
  /** As in the table of entry points. Every function gives 32 bits. */
  readonly parameters: string;
  readonly code?: Code;
}

const TYPES = { i: 0x7f, j: 0x7e, func: 0x60, void: 0x40 } as const;
const OP = { if: 0x04, end: 0x0b, return: 0x0f, call: 0x10, get: 0x20, tee: 0x22, const: 0x41, eqz: 0x45, eq: 0x46 };
const SECTIONS = { custom: 0, type: 1, import: 2, function: 3, code: 10 };
/** How many sections come before the code. */
const CODE_SECTION_INDEX = 3;
const LINKING_VERSION = 2;
const SYMBOL_TABLE = 8;
const FUNCTION_SYMBOL = 0;
const UNDEFINED_SYMBOL = 0x10;
const FUNCTION_INDEX_RELOCATION = 0;

/** LEB128. The linker patches a call in place, so its index is padded to five bytes. */
const number = (value: number, least = 1): Bytes =>
  value < 128 && least <= 1 ? [value] : [(value & 127) | 128, ...number(value >>> 7, least - 1)];
const sized = (bytes: Bytes): Bytes => [...number(bytes.length), ...bytes];
const list = (items: readonly Bytes[]): Bytes => [...number(items.length), ...items.flat()];
const ascii = (text: string): Bytes => [...new TextEncoder().encode(text)];
const named = (name: string): Bytes => sized(ascii(name));

const forward = (parameters: string, callee: string): Code => [
  ...[...parameters].flatMap((_, index) => [OP.get, index]),
  callee,
];
const returnIf = (condition: Code, result: Code): Code => [
  ...condition,
  OP.if,
  TYPES.void,
  ...result,
  OP.return,
  OP.end,
];

/** The call, and the import that starts it. `first` is code that runs before. */
function waiting(name: string, parameters: string, first: Code = []): Func[] {
  const result = parameters.length;
  const isPending = [...forward(parameters, startName(name)), OP.tee, result, OP.const, PENDING, OP.eq];
  const code = [...first, ...returnIf(isPending, ["cleat_wait"]), OP.get, result];
  return [
    { name, parameters, code },
    { name: startName(name), parameters },
  ];
}

function functions(): Func[] {
  const entryPoints = Object.entries<EntryPoint>(ENTRY_POINTS).filter(([, { waits }]) => waits);
  return [
    { name: "cleat_wait", parameters: "" },
    { name: "cleat_should_yield", parameters: "" },
    ...entryPoints.flatMap(([name, { parameters }]) => waiting(name, parameters)),
    ...Object.entries(YIELDING_CALLS).flatMap(([name, parameters]) => {
      const passOn = returnIf(["cleat_should_yield", OP.eqz], forward(parameters, `__real_${name}`));
      return [...waiting(`__wrap_${name}`, parameters, passOn), { name: `__real_${name}`, parameters }];
    }),
  ];
}

function codeSection(all: readonly Func[], defined: readonly Func[]): { contents: Bytes; relocations: Bytes[] } {
  const contents = number(defined.length);
  const relocations: Bytes[] = [];
  for (const { code = [] } of defined) {
    // One local holds the result. The size is padded, so that offsets are known before it is.
    const body = list([[1, TYPES.i]]);
    for (const item of [...code, OP.end]) {
      if (typeof item === "number") body.push(item);
      else {
        const callee = all.findIndex(({ name }) => name === item);
        body.push(OP.call);
        relocations.push([FUNCTION_INDEX_RELOCATION, ...number(contents.length + 5 + body.length), ...number(callee)]);
        body.push(...number(callee, 5));
      }
    }
    contents.push(...number(body.length, 5), ...body);
  }
  return { contents, relocations };
}

/** Each function's type and symbol have the same index as it has. */
function objectFile(): Bytes {
  const imported = functions().filter(({ code }) => !code);
  const defined = functions().filter(({ code }) => code);
  const all = [...imported, ...defined];
  const { contents, relocations } = codeSection(all, defined);
  const types = all.map(({ parameters }) => [
    TYPES.func,
    ...sized([...parameters].map((letter) => TYPES[letter as "i" | "j"])),
    ...sized([TYPES.i]),
  ]);
  const symbols = all.map(({ name, code }, index) =>
    code
      ? [FUNCTION_SYMBOL, 0, ...number(index), ...named(name)]
      : [FUNCTION_SYMBOL, UNDEFINED_SYMBOL, ...number(index)],
  );
  const sections: [number, Bytes][] = [
    [SECTIONS.type, list(types)],
    [SECTIONS.import, list(imported.map(({ name }, index) => [...named("env"), ...named(name), 0, ...number(index)]))],
    [SECTIONS.function, list(defined.map((_, index) => number(imported.length + index)))],
    [SECTIONS.code, contents],
    [SECTIONS.custom, [...named("linking"), LINKING_VERSION, SYMBOL_TABLE, ...sized(list(symbols))]],
    [SECTIONS.custom, [...named("reloc.CODE"), CODE_SECTION_INDEX, ...list(relocations)]],
  ];
  return [...ascii("\0asm\x01\0\0\0"), ...sections.flatMap(([id, bytes]) => [id, ...sized(bytes)])];
}

/** The object, as the one member of an `ar` archive. */
export function staticLibrary(): Uint8Array {
  const member = objectFile();
  // A name, a date, an owner, a group, a mode and a size, each in a field of fixed width.
  const widths = [16, 12, 6, 6, 8, 10];
  const header = ["cleat.o/", 0, 0, 0, 644, member.length].map((field, at) => `${field}`.padEnd(widths[at])).join("");
  return Uint8Array.from([...ascii(`!<arch>\n${header}\`\n`), ...member, ...ascii("\n".repeat(member.length % 2))]);
}
