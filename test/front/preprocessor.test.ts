// The preprocessor: expansion, conditionals, includes, pragmas and positions.

import { describe, expect, test } from "vitest";
import { Reporter } from "../../src/compiler/front/diagnostics.js";
import { parseOptions } from "../../src/compiler/front/options.js";
import { printTokens } from "../../src/compiler/front/preprocess/output.js";
import { preprocess } from "../../src/compiler/front/preprocess/preprocessor.js";

function tokens(source, settings = {}) {
  const reporter = new Reporter();
  const result = preprocess(source, reporter, { ...settings, options: parseOptions(settings.options) });
  reporter.throwIfFailed();
  return result.slice(0, -1);
}
const expand = (source, settings) =>
  tokens(source, settings)
    .map((token) => token.text)
    .join(" ");
const places = (source, settings) => tokens(source, settings).map((t) => `${t.text}@${t.file}:${t.line}:${t.column}`);
const holds = (condition) => expand(`#if ${condition}\nyes\n#else\nno\n#endif`) === "yes";

describe("macros", () => {
  // The expected tokens are those of gcc's preprocessor.
  test.each([
    ["#define A 1 + A\nA", "1 + A"],
    ["#define A B\n#define B A\nA B", "A B"],
    ["#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"],
    ["#define F(x) [x]\nF F(F(1)) F\n(2)", "F [ [ 1 ] ] [ 2 ]"],
    ["#define F(x) x\n#define S F(S)\nF(F(S))", "S"],
    ["#define F() 1\nF() F( )", "1 1"],
    ["#define F (x) x\nF(1)", "( x ) x ( 1 )"],
    ["#define F(a, b) b a\nF((1, 2), [3)", "[ 3 ( 1 , 2 )"],
    ["#define J(a, b, c) a ## b ## c\nJ(1,2,3) J(,4,5) J(6,,7) J(8,9,) J(,,) J(<,<,=)", "123 45 67 89 <<="],
    ["#define J(a, b) x a ## b y\nJ(,) J(1 2, 3 4)", "x y x 1 23 4 y"],
    ["#define N 4\n#define J(a, b) a ## b\n#define K(a, b) J(a, b)\nJ(int, N) K(int, N)", "intN int4"],
    ["#define AB 1\n#define O A ## B\nO", "1"],
    ['#define S(x) #x\nS( a  +\n/**/b ) S("q\\n" \'"\') S()', String.raw`"a + b" "\"q\\n\" '\"'" ""`],
    ["#define E\n#define S(x) #x\n#define T(x) S(x)\nT(a E+b)", '"a +b"'],
    ["#define H # ## #\n#define S(x) #x\n#define T(x) S(x)\nT(a H b)", '"a ## b"'],
    ["#define V(a, ...) a(__VA_ARGS__) #__VA_ARGS__\nV(f, 1, 2) V(g)", 'f ( 1 , 2 ) "1, 2" g ( ) ""'],
    ["#define P(f, ...) p(f, ## __VA_ARGS__)\nP(1) P(1, 2, 3)", "p ( 1 ) p ( 1 , 2 , 3 )"],
    ["#define P(f, rest...) p(f, ## rest)\nP(1) P(1, 2)", "p ( 1 ) p ( 1 , 2 )"],
    ["#define F(x) x\nF(\n#ifdef F\n1\n#else\n2\n#endif\n)", "1"],
    ["#define A 1\n#undef A\nA __COUNTER__ __COUNTER__\n#define L __LINE__\nL", "A 0 1 5"],
    ["%:define A(x, y) x %:%: y <: :> <% %>\nA(a, b) ??( ??!??!", "ab [ ] { } [ ||"],
    ['#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', "A 1"],
    ["#define B\n#if 0\na\n#elifndef B\nb\n#elifdef B\nc\n#else\nd\n#endif", "c"],
    ["1.e+5f 0x1p-3 1..2 a.b a+++b .5", "1.e+5f 0x1p-3 1..2 a . b a ++ + b .5"],
  ])("%j", (source, expected) => expect(expand(source)).toBe(expected));

  test("predefined macros may be tested, redefined and undefined", () => {
    expect(holds("defined cl_khr_fp64 && __OPENCL_VERSION__ < CL_VERSION_2_0 && INT_MIN < 0")).toBe(true);
    expect(expand("#define M_PI 3\n#undef NAN\nM_PI NAN CLK_RGBA CLK_FLOAT")).toBe(`3 NAN ${0x10b5} ${0x10de}`);
    expect([true, false].map((subgroups) => expand("cl_khr_subgroups", { subgroups }))).toEqual([
      "1",
      "cl_khr_subgroups",
    ]);
  });

  test("an unknown name may be a macro of the library", () => {
    const findMacro = (name) => ({ TWICE: "#define TWICE(x) (TWO * x)", TWO: "#define TWO 2" })[name];
    expect(expand("TWICE(y)", { findMacro })).toBe("( 2 * y )");
  });
});

describe("conditionals", () => {
  test.each([
    "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1",
    "-1 > 0u && -1 < 0 && (1 ? -1 : 0u) > 0",
    "0x7fffffffffffffff + 0 > 1 << 62 && 18446744073709551615 == -1 && -8 >> 1u == -4",
    "1 || 1 / 0",
    "0 ? 1 / 0 : 010 == 8",
    String.raw`'a' == 97 && '\n' == 10 && '\377' < 0 && '\x41' == 65 && '\\' == 92`,
    String.raw`'\e' == 27 && L'\x100' == 256 && ~0u > 0 && -1u > 0 && -5 / 2u > 9 && (1 || 1 % 0)`,
    "!unknown && !defined(unknown) && true",
  ])("%s", (condition) => {
    expect(holds(condition)).toBe(true);
    expect(holds(`!(${condition})`)).toBe(false);
  });

  test("skipped text need not be valid, and later conditions are not evaluated", () => {
    expect(expand("#if 0\nit's\n#if (\n#else\n#bad\n#endif\n#elif 1\na\n#elif 1/0\nb\n#else\nc\n#endif")).toBe("a");
  });
});

describe("includes", () => {
  test("look beside the includer, then in -I folders, then by name", () => {
    const headers = { "lib/a.h": '#include "b.h"\n#include "../c.h"\n#include <d.h>', "./lib/b.h": "b", "b.h": "no" };
    Object.assign(headers, { "c.h": "c", "my inc/d.h": "d __FILE__" });
    const source =
      '#define NAME "lib/a.h"\n#include NAME\n#if __has_include(<c.h>) && !__has_include("z.h")\nz\n#endif';
    expect(expand(source, { headers, options: '-I "my inc"' })).toBe('b c d "my inc/d.h" z');
  });

  test("readHeader is asked once for each path", () => {
    const asked = [];
    const readHeader = (path) => (asked.push(path) && path === "/src/a.h" ? "a" : undefined);
    expect(expand('#include "a.h"\n#include "a.h"', { fileName: "/src/k.cl", readHeader })).toBe("a a");
    expect(asked).toEqual(["/src/a.h"]);
  });

  test.each([
    ["#pragma once\nx", "x"],
    ['_Pragma("once") x', "x"],
    ["#ifndef G\n#define G\nx\n#endif", "x x"],
    ["#ifndef G\n#define G\nx\n#else\ny\n#endif", "x y x"],
    ["#ifndef G\n#define G\nx\n#endif\ny", "x y y x y"],
  ])("repeating %j", (header, expected) => {
    const source = '#include "h"\n#include "./h"\n#undef G\n#include "h"';
    expect(expand(source, { headers: { h: header } })).toBe(expected);
  });
});

test("the parser's pragmas become single tokens, and others vanish", () => {
  const source = '#define N 4\n#pragma unroll N\n#pragma what "ever\n#define U _Pragma("pack(push,1)")\nU x';
  expect(tokens(source).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "pragma unroll 4",
    "pragma pack ( push , 1 )",
    "identifier x",
  ]);
});

test("positions survive a byte-order mark, CRLF, splices, comments, NUL and #line", () => {
  expect(
    places('\uFEFFa /* é\r\n */ b\\\r\nc d // \\\ne\r \\u00e9\n#line 40 "x.cl"\n  f\0', { fileName: "k" }),
  ).toEqual(["a@k:1:1", "bc@k:2:5", "d@k:3:3", "é@k:5:2", "f@x.cl:40:3"]);
});

test("printed tokens read back the same, on the same lines", () => {
  const source = '#include "h"\n#define M -\n#undef NULL\n-M-x NULL _Pragma("unroll") F(a,\nb)\n#line 900\nz';
  const first = tokens(source, { headers: { h: "#define F(x, y) y+x\nq" } });
  const describeAll = (list) => list.map(({ kind, text, file, line }) => [kind, text, file, line]);
  expect(describeAll(tokens(printTokens(first), { options: "-Dz=1" }))).toEqual(describeAll(first));
});

describe("options", () => {
  test("define and undefine macros in order", () => {
    const options = String.raw`-DA -D B=2 -DC= -D "D=1 + 2" -DS=\"s\" -DF(x)=x*x -DG -UG -cl-nv-verbose -cl-fast-relaxed-math`;
    expect(expand("A B C D S F(3) G __FAST_RELAXED_MATH__", { options })).toBe('1 2 1 + 2 "s" 3 * 3 G 1');
  });

  test.each([
    ["-cl-mad-enabled", "did you mean '-cl-mad-enable'?"],
    ["-D", "needs a value"],
    ["-D1x", "does not start with a macro name"],
    ['-DA="b', "not closed"],
    ["-cl-std=CL1.7", "names no OpenCL C version"],
  ])("%s is refused", (options, message) => {
    expect(() => parseOptions(options)).toThrow(
      expect.objectContaining({ code: "CL_INVALID_BUILD_OPTIONS", message: expect.stringContaining(message) }),
    );
  });
});

describe("diagnostics", () => {
  test("show the include chain, the line and each macro", () => {
    const headers = { "a.h": "#define INNER 1 @\n#define OUTER INNER\n\tx = OUTER;" };
    expect(() => tokens('\n#include "a.h"\n#defien X', { headers })).toThrow(
      [
        "In file included from program.cl:2:",
        "a.h:3:6: error: unexpected character '@'",
        "\tx = OUTER;",
        "\t    ^",
        "a.h:2:15: note: expanded from macro 'OUTER'",
        "#define OUTER INNER",
        "              ^",
        "a.h:1:17: note: expanded from macro 'INNER'",
        "#define INNER 1 @",
        "                ^",
        "program.cl:3:2: error: invalid preprocessing directive; did you mean 'define'?",
        "#defien X",
        " ^",
        "2 errors generated.",
      ].join("\n"),
    );
  });

  test.each([
    ["#if 1", "unterminated conditional directive"],
    ["#endif", "#endif without #if"],
    ["#if 0\n#else\n#elif 1\n#endif", "#elif after #else"],
    ["#if 1 / 0\n#endif", "division by zero"],
    ["#if 1.5\n#endif", "expected an integer"],
    ["#if defined(\n#endif", "incomplete operand"],
    ["#error stop  here", "error: stop here"],
    ["a /* b", "unterminated /* comment"],
    ['"abc', 'missing terminating " character'],
    ["#define F(a, a) a", "duplicate macro parameter"],
    ["#define F(a b) a", "missing ')'"],
    ["#define F(a) #b", "'#' is not followed by a macro parameter"],
    ["#define F(a) a\nF(1, 2)", "too many arguments"],
    ["#define F(a) a\nF(1", "unterminated call"],
    ["#define F(a) a ## /\nF(/)", "pasting formed '//'"],
    ['#include "constructor"', "'constructor' file not found"],
    ["@ ".repeat(50), "too many errors"],
  ])("%j", (source, message) => expect(() => tokens(source)).toThrow(message));

  test.each([
    ["report", ["warning", "note"]],
    ["ignore", []],
    ["error", ["error", "note"]],
  ])("warnings in mode %s", (mode, severities) => {
    const reporter = new Reporter(mode);
    preprocess("#define A 1\n#define A  1\n#define A 2", reporter);
    expect(reporter.diagnostics.map(({ severity }) => severity)).toEqual(severities);
  });
});
