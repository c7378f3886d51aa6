// Whole host programs, in Chromium and in Node. Each must print what PoCL gave, which is in the .txt beside it.

import { describe, expect, test } from "vitest";
import { emcc, expectLines, output, read, shell, usePages, write } from "./toolchain.js";

const open = usePages();
/** cleat's own messages about the mistakes that the programs make on purpose. */
const MISTAKES = /cleat: cl(BuildProgram|LinkProgram|CreateKernel): CL_/;

test.for([
  ["keys.c", "-O0"],
  ["solver.c", "-O3"],
  ["transfers.c", "-O1 -sWASM_BIGINT"],
  ["events.c", "-O2"],
  ["images.c", "-O1 -sEXIT_RUNTIME"],
  ["programs.c", "-O1"],
  ["bindings.cpp", "-O1 -fexceptions"],
  ["threads.c", "-O1 -pthread -sEXIT_RUNTIME"],
])("%s, with %s", async ([source, flags]) => {
  const [name] = source.split(".");
  emcc(`${source} ${flags} -o ${name}.html`);
  await expectLines((await open(`${name}.html`, MISTAKES)).lines, `${name}.txt`);
  expect(output(`node ${name}.js`)).toBe(read(`${name}.txt`));
});

test.for(["threads", "events"])("%s.c runs with main on a thread, and no Asyncify", async (name) => {
  emcc(`${name}.c -O1 -o on-thread-${name}.html`, "--threads");
  await expectLines((await open(`on-thread-${name}.html`)).lines, `${name}.txt`);
});

// Earlier releases have only a draft of JSPI, which no browser runs now.
const [major, , patch] = (/(\d+)\.(\d+)\.(\d+)/.exec(output("emcc --version")) ?? []).slice(1).map(Number);
test.runIf(major > 3 || patch >= 61).for(["solver", "events"])("%s.c runs with JSPI", async (name) => {
  emcc(`${name}.c -O1 -o jspi-${name}.html`, "--jspi");
  await expectLines((await open(`jspi-${name}.html`)).lines, `${name}.txt`);
});

test("a CMake project that finds OpenCL builds unchanged", () => {
  write(
    "CMakeLists.txt",
    `cmake_minimum_required(VERSION 3.20)
    project(images C)
    find_package(OpenCL 1.2 REQUIRED)
    add_executable(images images.c)
    target_link_libraries(images OpenCL::OpenCL)`,
  );
  output('emcmake cmake -B build -DCMAKE_MODULE_PATH="$PWD/node_modules/cleat/dist/c-api" && cmake --build build');
  expect(output("node build/images.js")).toBe(read("images.txt"));
});

describe("a program in Node", () => {
  test("ends with its own status, and is told of a wait that nothing can end", () => {
    write(
      "ending.c",
      `#include "common.h"
      static void CL_CALLBACK leave(cl_event event, cl_int status, void *data) { exit(5); }
      int main(int count, char **words) {
        cl_event event;
        set_up(0);
        build("kernel void k() {}", "");
        if (words[1][0] == 'r') return 3;
        if (words[1][0] == 'e') exit(4);
        if (words[1][0] == 'c') {
          CHECK(clEnqueueMarker(queue, &event));
          CHECK(clSetEventCallback(event, CL_COMPLETE, leave, NULL));
        } else event = clCreateUserEvent(context, NULL);
        return printf("%d\\n", clWaitForEvents(1, &event)), 6;
      }`,
    );
    output("emcc -w -c ending.c $(node node_modules/cleat/dist/command.js emcc-flags --cflags)");
    emcc("ending.o -Werror -lOpenCL -o ending.js", "--libs");
    expect(shell("node ending.js return").status).toBe(3);
    expect(shell("node ending.js exit").status).toBe(4);
    expect(shell("node ending.js callback")).toMatchObject({ status: 5, stdout: "" });
    expect(shell("node ending.js wait")).toMatchObject({
      status: 6,
      stdout: "-14\n",
      stderr: expect.stringContaining("waiting for a user event"),
    });
  });

  test("runs as an ES module", () => {
    emcc("images.c -O1 -o module.mjs");
    write("main.mjs", 'import createModule from "./module.mjs"; await createModule();');
    expect(output("node main.mjs")).toBe(read("images.txt"));
  });
});
