// The sweep is only as good as its references and its judging, and the library only as current as its coefficients.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as math from "../../scripts/coefficients/functions.js";
import { real } from "../../scripts/coefficients/real.js";
import { FLOAT } from "./formats.js";
import { functionsOf, sweep } from "./sweep.js";

test.each(Object.entries(math).filter(([name, value]) => name in Math && value.length === 1))(
  "%s agrees with JavaScript's",
  (name, precise) => {
    const inputs = [1e-300, -0.3, 0.7, 1.5, -3.3, 700, 1e300].filter((x) => Number.isFinite(Math[name](x)));
    for (const x of inputs) expect(precise(real(x)).toNumber() / Math[name](x)).toBeCloseTo(1, 15);
  },
);

test("independent series agree to 150 bits", () => {
  const half = real(0.5);
  const pairs = [
    [math.exp(math.log(real(12345))), real(12345)],
    [math.atan(real(1)).scale(2), math.PI],
    [math.sin(math.PI.div(6)), half],
    [math.tgamma(half), math.sqrt(math.PI)],
    [math.tgamma(real(21)), real(2432902008176640000n)],
    [math.erfc(real(7)), math.erfc(real(7).sub(2 ** -170))],
  ];
  for (const [a, b] of pairs) expect(a.div(b).sub(1).magnitude).toBeLessThan(-150);
});

test("the sweep reports an error in ulps, and a wrong special value", async () => {
  const atan = functionsOf(FLOAT).find(({ name }) => name === "atan");
  const worstOf = async (device) => (await sweep(atan, FLOAT, 500, async (_, [xs]) => xs.set(xs.map(device)))).ulps;
  expect(await worstOf(Math.atan)).toBeLessThanOrEqual(0.5);
  expect(await worstOf((x) => Math.atan(x) * (1 + 2 ** -20))).toBeCloseTo(16, -0.5);
  expect(await worstOf((x) => Math.atan(x) + 0)).toBe(Infinity);
  expect(await worstOf((x) => Math.atan(Number.isNaN(x) ? 0 : x))).toBe(Infinity);
});

test.each(["float", "double"])("the %s coefficients are the ones that the script derives", async (precision) => {
  const { definitions } = await import(`../../scripts/coefficients/fits/${precision}.ts`);
  expect(readFileSync(`shaders/builtins/${precision}/coefficients.cl`, "utf8")).toContain(definitions.join("\n\n"));
});
