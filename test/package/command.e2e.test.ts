// The installed `cleat` command.

import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { version } from "../../package.json";
import { openBinary } from "../../src/compiler/index.js";
import { attempt, writeFiles } from "./shell.js";

const { app } = inject("installed");
const SCALE = `#include <factor.h>
#include "near.h"
kernel void scale(global float* x, local float* spare) {
  spare[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = spare[0] * FACTOR + NEAR;
}
kernel void other(global int* x) { *x = EXTRA; }
`;
const folder = writeFiles(join(app, "command"), {
  "src/scale.cl": SCALE,
  "src/near.h": "#define NEAR 7\n",
  "my headers/factor.h": "#define FACTOR 3\n",
  "bad.cl": "kernel void bad(global int* out) {\n  *out = missing;\n}\n",
  "src/warn.cl": "kernel void namesake() {}\n",
  "warn.cl": "#warning careful\nkernel void fine() {}\n",
});
symlinkSync("src/scale.cl", join(folder, "link.cl"));
const BUILDS = ["-I", "my headers", "-DEXTRA=40 + 2", "src/scale.cl"];
const command = join(app, "node_modules/.bin/cleat");
const cleat = (...args: string[]) => attempt(folder, [command, ...args]);

test("check is silent on a good file, with headers from -I and from beside it", async () => {
  expect(await cleat("check", ...BUILDS)).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("check reports as clang does, and goes on to the next file", async () => {
  const { status, stdout, stderr } = await cleat("check", "bad.cl", "warn.cl");
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^bad\.cl:2:10: error: .*'missing'.*\n {2}\*out = missing;\n {9}\^\n1 error generated\.\n/);
  expect(stderr).toMatch(/warn\.cl:1:\d+: warning: .*careful/);
});

test("warnings pass unless -Werror is given, and -w hides them", async () => {
  expect((await cleat("check", "warn.cl")).status).toBe(0);
  expect((await cleat("check", "-Werror", "warn.cl")).status).toBe(1);
  expect((await cleat("check", "-w", "warn.cl")).stderr).toBe("");
});

test("-D and -U apply in order", async () => {
  expect((await cleat("check", ...BUILDS, "-UEXTRA")).status).toBe(1);
  expect((await cleat("check", "-UEXTRA", ...BUILDS)).status).toBe(0);
});

test("build writes a binary that holds the program", async () => {
  expect((await cleat("build", ...BUILDS)).status).toBe(0);
  const program = openBinary(readFileSync(join(folder, "scale.clbin")));
  expect(program.kernels.map(({ name }) => name)).toEqual(["scale", "other"]);
  expect(program.wgsl("other")).toContain("42");
});

test("a failed build writes nothing", async () => {
  expect((await cleat("build", "bad.cl")).status).toBe(1);
  expect(existsSync(join(folder, "bad.clbin"))).toBe(false);
});

test("wgsl prints the chosen kernel for the given sizes", async () => {
  const { stdout } = await cleat("wgsl", "-k", "scale", "--local", "8,2", "--arg", "spare=96", ...BUILDS);
  expect(stdout).toMatch(/@workgroup_size\(8, ?2\b/);
  expect(stdout).toMatch(/var<workgroup> \w+ ?: array<\w+, ?24u?>/);
  expect(stdout.match(/@compute/g)).toHaveLength(1);
  expect((await cleat("wgsl", ...BUILDS)).stdout.match(/@compute/g)).toHaveLength(2);
});

test("ir prints a kernel after any pass that --passes lists", async () => {
  const passes = (await cleat("ir", "--passes")).stdout.trim().split("\n");
  expect([passes[0], passes[1]]).toEqual(["front-end", "link"]);
  const after = async (pass: string) => (await cleat("ir", "--kernel", "scale", "--after", pass, ...BUILDS)).stdout;
  expect(await after("front-end")).toMatch(/^fn scale\(.*builtin barrier/ms);
  expect(await after("link")).toMatch(/^(?!.*builtin).* load /s);
  expect(await after(passes.at(-1))).toMatch(/^(?!.* load ).*fn scale\(/s);
});

test("a kernel that calls a sub-group function, or includes the k-d tree, needs no device", async () => {
  const source = `#include "kd_tree.h"
    kernel void sum(global int* x) { *x = sub_group_reduce_add(*x); }`;
  expect((await attempt(folder, [command, "wgsl", "-DKD_DIMENSIONS=3", "-"], source)).stdout).toContain("@compute");
});

test("a missing header's advice names -I", async () => {
  expect((await cleat("check", "src/scale.cl")).stderr).toContain("'factor.h' file not found; add its folder with -I");
});

test.each([
  ["a Latin-1 comment", "latin1", "// \xe9t\xe9\nkernel void k() {}", /^$/],
  ["a Latin-1 string", "latin1", 'constant char s[] = "\xe9t\xe9";', /:1:\d+: error: .*UTF-8/],
  ["UTF-16", "utf16le", "\ufeffkernel void k() {}", /:1:1: error: .*UTF-16/],
  ["a byte order mark and CRLF", "utf8", "\ufeff#define A \\\r\n 1\r\nconstant int a = A;\r\n", /^$/],
])("a file saved with %s is taken, or refused for its encoding", async (name, encoding, text, said) => {
  writeFileSync(join(folder, `${name}.cl`), text, encoding);
  expect((await cleat("check", `${name}.cl`)).stderr).toMatch(said);
});

test("types writes declarations beside the source", async () => {
  expect((await cleat("types", ...BUILDS)).status).toBe(0);
  expect(readFileSync(join(folder, "src/scale.cl.d.ts"), "utf8")).toContain("spare: cleat.LocalMemory");
});

test("two sources of one name do not share an output", async () => {
  const { status, stderr } = await cleat("build", "-w", "src/warn.cl", "warn.cl");
  expect([status, stderr]).toEqual([1, "cleat: error: the output for 'warn.cl' would overwrite 'warn.clbin'\n"]);
  expect(openBinary(readFileSync(join(folder, "warn.clbin"))).kernels[0].name).toBe("namesake");
});

test("options that change nothing are accepted, with a warning for those of another command", async () => {
  expect(await cleat("check", "-O2", "-g", "-Wall", "--local", "8", ...BUILDS)).toMatchObject({
    status: 0,
    stderr: "cleat: warning: 'check' does not use --local\n",
  });
});

test("a vendor's option takes its value, and leaves a file's name alone", async () => {
  const vendors = ["-cl-nv-arch", "sm_35", "-mllvm", "-opt-limit=3", "-fno-inline", "-cl-nv-verbose"];
  expect(await cleat("check", "-w", ...vendors, "warn.cl")).toMatchObject({ status: 0, stderr: "" });
  expect((await cleat("check", ...vendors, "absent.cl")).stderr).toContain("no such file or directory: 'absent.cl'");
});

test("a reader that leaves early is no error", async () => {
  const { stderr } = await attempt(folder, ["sh", "-c", '"$0" wgsl "$@" | true', command, ...BUILDS]);
  expect(stderr).toBe("");
});

test("a dash reads standard input", async () => {
  expect((await attempt(folder, [command, "check", "-"], "int x = ;")).stderr).toMatch(/^<stdin>:1:\d+: error/);
});

test("--help and --version succeed", async () => {
  expect(await cleat("--help")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Usage: cleat/) });
  expect(await cleat("--version")).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test.each([
  [[], "no command"],
  [["biuld", "warn.cl"], "did you mean 'build'?"],
  [["check"], "no input files"],
  [["check", "absent.cl"], "absent.cl"],
  [["check", "src"], "'src' is a directory"],
  [["check", "--colour", "warn.cl"], "'--colour'; see 'cleat --help'"],
  [["check", "-cl-fast-math", "warn.cl"], "unknown option '-cl-fast-math'"],
  [["build", "-o", "x", "warn.cl", "bad.cl"], "several input files"],
  [["wgsl", "-o", "./src/scale.cl", ...BUILDS], "would overwrite"],
  [["wgsl", "-o", "src/near.h", ...BUILDS], "would overwrite"],
  [["wgsl", "-o", "link.cl", ...BUILDS], "would overwrite"],
  [["wgsl", "--local", "8x8", ...BUILDS], "such as 8,8, not '8x8'"],
  [["wgsl", "--arg", "spare", ...BUILDS], "NAME=BYTES"],
  [["wgsl", "-k", "scal", ...BUILDS], "did you mean 'scale'?"],
  [["ir", "--after", "lnk", ...BUILDS], "unknown pass 'lnk'; did you mean 'link'?"],
  [["wgsl", "--local", "0", ...BUILDS], "positive integers"],
  [["wgsl", "--arg", "spar=4", ...BUILDS], "no kernel has an argument named 'spar'"],
])("%j is refused in one line", async (args, message) => {
  const { status, stderr } = await cleat(...args);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^cleat: error: .*\n$/);
  expect(stderr).toContain(message);
  expect(readFileSync(join(folder, "src/scale.cl"), "utf8")).toBe(SCALE);
});
