// The host program that the playground writes is valid TypeScript, and computes what the playground does.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { softwareEnvironment } from "../support/chromium.js";
import { downloaded, drop, editor, inspect, linkTo, run } from "./playground.js";
import { useDemo } from "./site.js";

const visit = useDemo();

const SOURCE = `// \`quotes\`, \${this} and a \\ stay as they are.
  typedef struct { ulong id; float2 at; } Mark;
  kernel void paint(global Mark* marks, global const int* many, write_only image2d_t queue, Mark step, local int* tile) {
    int i = get_global_id(0);
    tile[get_local_id(0)] = many[1999];
    marks[i].id += step.id + tile[get_local_id(0)];
    write_imageui(queue, (int2)(i, 0), (uint4)(i + 5));
  }
  kernel void gather(read_only image2d_t queue, sampler_t sampler, global const short* some, global const float* scale,
                     global double* program) {
    int i = get_global_id(0);
    program[i] += (int)read_imageui(queue, sampler, (int2)(i, 0)).x * some[i] * scale[i];
  }`;

test("the host program has the steps, the data and the results of the playground's run", async () => {
  const setup = {
    steps: [
      { kernel: "paint", global: "2", "arg step": "9007199254740993, 1, 2" },
      { kernel: "gather", global: "2", repeat: "3" },
    ],
    buffers: [
      { name: "marks", contents: "{1, 0.5, 0}, {2, 0, 0.25}" },
      { name: "some", contents: "2, -3", size: "4" },
      { name: "program", contents: "i / 4.0" },
      { name: "scale", contents: "2" },
    ],
    rounds: "2",
  };
  const page = await visit(linkTo(SOURCE, setup));
  await drop(editor(page), { "many.csv": Array.from({ length: 2000 }, (_, i) => i).join("\n") });
  await page.getByText("many now starts as").waitFor();
  expect(await run(page)).toBe("120 -215.75");
  expect(await inspect(page, "marks")).toBe("18014398509485985 0.5 0 18014398509485986 0 0.25");

  const folder = mkdtempSync(join(tmpdir(), "cleat-host-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const host = String(await downloaded(page, "Download host.ts"));
  const imports = `import "${resolve("test/support/dawn.js")}";\n`;
  writeFileSync(join(folder, "host.mts"), host);
  writeFileSync(
    join(folder, "run.ts"),
    `${imports}${host.replace('"cleat"', JSON.stringify(resolve("src/index.js")))}process.exit();`,
  );
  const compilerOptions = { typeRoots: [resolve("node_modules"), resolve("node_modules/@types")] };
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({
      extends: resolve("tsconfig.json"),
      compilerOptions,
      include: ["host.mts", resolve("src/**/*.d.ts")],
    }),
  );
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { encoding: "utf8", env: { ...process.env, ...softwareEnvironment() } });
  expect(node("node_modules/typescript/bin/tsc", "-p", folder)).toBe("");
  const printed = node("scripts/run.mjs", join(folder, "run.ts")).replace(/\s+/g, " ");
  expect(printed).toContain("program Float64Array(2) [ 120, -215.75 ]");
  expect(printed).toContain("{ id: 18014398509485986n, at: [ 0, 0.25 ] }");
});
