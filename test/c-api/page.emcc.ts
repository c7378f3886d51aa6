// A page and a C program that share the GPU.

import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { emcc, usePages, write } from "./toolchain.js";

const open = usePages();

test("the example draws ripples where a stone falls", async () => {
  emcc("ripples/ripples.c -O2 --no-entry -sEXPORTED_RUNTIME_METHODS=ccall -o ripples/ripples.mjs");
  const { page } = await open("ripples/index.html");
  await page.getByText("Click the water").waitFor();
  const canvas = page.locator("canvas");
  const shades = async (): Promise<number> => {
    const { data, width, height } = PNG.sync.read(await canvas.screenshot());
    const middleRow = data.subarray(4 * width * (height >> 1)).subarray(8, 4 * width - 8);
    return new Set(middleRow.filter((_, index) => index % 4 === 2)).size;
  };
  expect(await shades()).toBe(1);
  await canvas.click();
  await expect.poll(shades, { timeout: 60_000 }).toBeGreaterThan(5);
});

test("a page hands over its own context, and its kernels work on the program's buffer", async () => {
  write(
    "shared.c",
    `#include "common.h"
    #include <emscripten.h>
    EMSCRIPTEN_KEEPALIVE cl_mem make(void) {
      set_up(0);
      return new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(cl_int){6});
    }
    EMSCRIPTEN_KEEPALIVE int fetch(cl_mem buffer) {
      cl_int value, status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL);
      return status ? status : value;
    }`,
  );
  emcc("shared.c -O1 --no-entry -sEXPORTED_RUNTIME_METHODS=ccall -o shared.mjs");
  write(
    "shared.html",
    `<script type="module">
      import { createContext } from "./node_modules/cleat/dist/index.js";
      import createModule from "./shared.mjs";
      const context = await createContext();
      const program = await createModule({ cleatContext: context });
      const handle = program._make();
      const kernel = (await context.buildProgram("kernel void k(global int* x) { *x *= 7; }")).createKernel("k");
      kernel.setArgs(program.cleat.buffer(handle));
      context.queue.enqueueKernel(kernel, { global: 1 });
      const first = program.ccall("fetch", "number", ["number"], [handle], { async: true });
      console.log(await first, program.cleat.context === context);
    </script>`,
  );
  const { lines } = await open("shared.html");
  await expect.poll(() => lines, { timeout: 60_000 }).toEqual(["42 true"]);
});
