// Which property names the build may shorten.

import { expect, test } from "vitest";
import { internalProperties } from "../../scripts/build/minify.js";

test("class members and camel-case fields may go, but no name that a string could look up", () => {
  const code = `
    class Builder { depth = 0; emit() {} dot() {} peek() {} }
    const table = { dot: 1, isequal: 2, inverseSqrt: 3 };
    const plan = { loopCount: 1, tripCount: 2, body: [] };
    use(b.depth, b.emit(), b.dot(), b.peek(), table.isequal, plan.loopCount, plan.tripCount, plan.body);
    use("tripCount" in plan, b[\`peek\`], table[word]);`;
  expect(internalProperties(code).sort()).toEqual(["depth", "emit", "loopCount"]);
});
