// Every overload that the type checker accepts must link into valid IR, down through the library.

import { expect, test } from "vitest";
import { indexDefinitions } from "../../scripts/build/library/definitions.js";
import { costOfFunc } from "../../src/compiler/analysis/cost.js";
import { expandBuiltin } from "../../src/compiler/builtins/link.js";
import { catalog } from "../../src/compiler/front/builtins/catalog.js";
import { instantiate } from "../../src/compiler/front/builtins/overloads.js";
import { resolveBuiltin } from "../../src/compiler/front/builtins/signatures.js";
import { irType, numeric, pointer } from "../../src/compiler/front/types.js";
import { Builder, parameter } from "../../src/compiler/ir/builder.js";
import { VOID } from "../../src/compiler/ir/types.js";
import { validateFunc } from "../../src/compiler/ir/validate.js";
import { bodiesOf } from "../../src/compiler/ir/walk.js";
import { installAllParts } from "../../src/compiler/parts/all.js";
import { CORE_TARGET, QUICK_BUILD_TUNING, withChanges } from "../../src/compiler/target.js";

installAllParts();

function linker(settings) {
  const seen = new Set();
  function follow(body) {
    for (const instr of body) {
      bodiesOf(instr).forEach(follow);
      if (instr.op === "builtin")
        link(
          instr,
          instr.args.map((arg) => arg.type),
        );
      if (instr.op !== "call" || seen.has(instr.callee)) continue;
      seen.add(instr.callee);
      validateFunc(instr.callee);
      follow(instr.callee.body);
    }
  }
  function link(call, types) {
    const name = `${call.fn}(${call.signature})`;
    if (seen.has(name)) return;
    seen.add(name);
    const b = new Builder();
    const params = types.map((type, i) => parameter(i, type, `p${i}`));
    const body = b.collect(() => {
      const result = expandBuiltin(b, call, params, settings);
      b.return(call.type === VOID ? undefined : result);
    });
    validateFunc({ name, params, result: call.type, body });
    follow(body);
  }
  return link;
}

function argumentFor(text, generic) {
  const name = text.split(" ").at(-1).replace("*", "");
  if (name.startsWith("image")) return { kind: "image", name, access: "read_write" };
  const type = instantiate(name, generic);
  if (!text.endsWith("*")) return type;
  return pointer(type, /global|local/.exec(text)?.[0] ?? "private");
}

function* everyCall() {
  for (const [fn, families] of catalog()) {
    for (const { params, scalars, lanes } of families) {
      const generics = scalars.flatMap((scalar) => lanes.map((count) => numeric(scalar, count)));
      for (const generic of generics) yield [fn, params.map((text) => argumentFor(text, generic))];
    }
  }
}

test.each([
  ["software", { tuning: QUICK_BUILD_TUNING }, {}],
  [
    "hardware with relaxed math",
    { capabilities: { fusedFma: true, exactHalves: true, minIgnoresNan: true } },
    { fastMath: true, exactDivideSqrt: true },
  ],
])("every overload links for %s", (_, target, options) => {
  const link = linker({ target: withChanges(CORE_TARGET, target), options, costOf: costOfFunc });
  const faults = new Set();
  for (const [fn, args] of everyCall()) {
    const { params, result, signature } = resolveBuiltin(fn, args, { library: false });
    expect(params.map(irType)).toEqual(args.map(irType));
    try {
      link({ op: "builtin", fn, signature, type: irType(result), args: [] }, params.map(irType));
    } catch (error) {
      faults.add(error.message);
    }
  }
  expect([...faults]).toEqual([]);
});

test("the library is cut into definitions by its braces, whatever its layout", () => {
  const text = `// a comment with a } and a ;
    #define LIMIT(x) { x; }
    typedef struct { int a; } pair;
    __constant int table[2] = { 1, 2 };
    __attribute__((always_inline)) int f(int x) {
    #pragma unroll 1
    for (;;) { return x; } }
    float f(float x) { return x; }`;
  const index = indexDefinitions([text]);
  expect([...index.keys()]).toEqual(["LIMIT", "pair", "table", "f"]);
  expect(index.get("table")).toEqual(["__constant int table[2] = { 1, 2 };"]);
  expect(index.get("f")[1]).toBe("float f(float x) { return x; }");
});

test("each of the library's own names is defined in one file, so that parts may be loaded in any order", () => {
  const files = import.meta.glob("../../shaders/builtins/**/*.cl", { query: "?raw", import: "default", eager: true });
  const names = Object.values(files).flatMap((source) => [...indexDefinitions([source]).keys()]);
  expect(names.filter((name, i) => name.startsWith("__") && names.indexOf(name) !== i)).toEqual([]);
});
