// Makes branches, loops, `switch` and `goto`. Every loop is bounded by a counter that nothing else can change.

import { times } from "../random.js";
import { condition, expression } from "./expressions.js";
import { index } from "./places.js";
import { readOnly, type Scope, within, withPlace } from "./scope.js";
import { block } from "./statements.js";
import { code, type Part, statement } from "./tree.js";
import { INT, numeric } from "./types.js";

const MAX_LOOP_DEPTH = 3;

export function control(scope: Scope): Part {
  const { random, unit } = scope;
  const mayLoop = scope.loops < MAX_LOOP_DEPTH;
  const mayJump = unit.has("goto") && !scope.synchronises;
  return random.choose<Part>([
    [3, () => code`if (${condition(scope, 2)}) ${block(scope)}`],
    [
      2,
      () =>
        code`if (${condition(scope, 2)}) ${block(scope)} else ${random.chance(0.3) ? control(within(scope)) : block(scope)}`,
    ],
    [unit.has("loops") && mayLoop && 5, () => loop(scope)],
    [unit.has("switch") && 2.5, () => switchStatement(scope)],
    [unit.has("switch") && mayLoop && 0.6, () => switchIntoLoop(scope)],
    [mayJump && 2, () => jumpForward(scope)],
    [mayJump && 1, () => jumpIntoBranch(scope)],
    [mayJump && mayLoop && 1, () => jumpIntoLoop(scope)],
    [mayJump && mayLoop && 1.5, () => jumpAnywhere(scope)],
  ]);
}

const leave = (): Part => "break;";
const repeat = (): Part => "continue;";

function withExits(scope: Scope, ...exits: (() => Part)[]): Scope {
  return { ...scope, exits: [...scope.exits.filter((exit) => !exits.includes(exit)), ...exits] };
}

export const inLoop = (scope: Scope): Scope => ({ ...withExits(scope, leave, repeat), loops: scope.loops + 1 });
const short = (scope: Scope): Part => statement(block(scope, scope.random.between(1, 2)));

function loop(scope: Scope): Part {
  const { random, unit } = scope;
  const i = unit.name("i");
  const most = random.pick(scope.loops === 0 ? [2, 3, 4, 5, 8, 13, 20] : [2, 3, 4]);
  const limit = random.chance(0.5) ? most : index(scope, most + 1, 2);
  const type = numeric(random.pick(["int", "int", "int", "uint", "uint", "uchar", "short", "long"]));
  const body = block(withPlace(inLoop(scope), readOnly(i, type, { bound: most })));
  const pragma = random.chance(0.1) ? `#pragma unroll${random.pick(["", " 1", " 2"])}\n` : "";
  const start = `${type.name} ${i}`;
  return random.choose<Part>([
    [
      5,
      () =>
        code`{\n${pragma}for (${start} = 0; ${i} < ${limit}; ${random.pick([`${i}++`, `++${i}`, `${i} += 2`, `${i} += 3`])}) ${body}\n}`,
    ],
    [1, () => code`for (${start} = ${random.below(2)}; ${i} <= ${most - 1} && ${condition(scope, 1)}; ${i}++) ${body}`],
    [1, () => code`for (${start} = 1; ${i} < ${limit}; ${i} *= 2) ${body}`],
    [type.name[0] !== "u" && 1.5, () => code`for (${start} = (int)${limit} - 1; ${i} >= 0; ${i}--) ${body}`],
    [1.5, () => code`{\n${start} = ${limit};\nwhile (${i}-- > 0) ${body}\n}`],
    [1.5, () => code`{\n${start} = 0;\ndo ${body} while (++${i} < ${limit});\n}`],
    [1, () => code`for (${start} = 0;; ${i}++) {\nif (${i} >= ${limit}) break;\n${body}\n}`],
  ]);
}

function switchStatement(scope: Scope): Part {
  const { random, unit } = scope;
  const inner = withExits(within(scope), leave);
  const labels = ["default", ...times(7, (value) => `case ${value - 1}`)];
  const takeLabel = (): string => `${labels.splice(random.below(labels.length), 1)[0]}:\n`;
  const groups = times(
    random.between(2, 4),
    () =>
      code`${times(random.between(1, 2), takeLabel)}${short(inner)}${random.chance(0.6) ? statement("break;") : ""};\n`,
  );
  const type = unit.integer();
  return code`switch (${type.name.includes("long") ? "(long)" : "(int)"}(${expression(scope, type, 2)} & 7) - 1) {\n${groups}}`;
}

/** Case labels inside a loop and inside a branch. */
function switchIntoLoop(scope: Scope): Part {
  const n = scope.unit.name("n");
  const body = inLoop(scope);
  return code`{\nint ${n} = ${index(scope, 3, 2)};\nswitch (${index(scope, 4, 2)}) {\ncase 0:\ndo {\n${short(body)}case 1:
if (${condition(scope, 1)}) {\n${short(body)}case 2:;\n${short(body)}}\n} while (${n}-- > 0);\n}\n}`;
}

function jumpForward(scope: Scope): Part {
  const label = scope.unit.name("skip");
  const jump = (): Part => `goto ${label};`;
  const inner = withExits(scope, jump);
  return code`{\n${short(inner)}if (${condition(scope, 1)}) ${jump()}\n${short(inner)}${label}:;\n}`;
}

function jumpIntoBranch(scope: Scope): Part {
  const label = scope.unit.name("inside");
  const inner = withExits(scope, () => `goto ${label};`);
  return code`if (${condition(scope, 1)}) {\n${short(inner)}if (${condition(scope, 1)}) goto ${label};\n} else {
${short(scope)}${label}:;\n${short(scope)}}`;
}

function jumpIntoLoop(scope: Scope): Part {
  const [i, label] = [scope.unit.name("i"), scope.unit.name("inside")];
  const body = withPlace(inLoop(scope), readOnly(i, INT, { bound: 3 }));
  return code`{\nint ${i} = 0;\nif (${condition(scope, 1)}) goto ${label};\nfor (; ${i} < 3; ${i}++) {\n${short(body)}${label}:;
${short(body)}}\n}`;
}

/** Jumps in any direction between a few labels, while fuel lasts. */
function jumpAnywhere(scope: Scope): Part {
  const { random, unit } = scope;
  const fuel = unit.name("fuel");
  const labels = times(random.between(1, 3), () => unit.name("state"));
  const jump = (): Part => `{ if (${fuel}-- > 0) goto ${random.pick(labels)}; }`;
  const inner = withPlace({ ...withExits(scope, jump), loops: scope.loops + 1 }, readOnly(fuel, INT));
  const maybeJump = (): Part => statement(code`if (${condition(inner, 1)}) ${jump()}`);
  return code`{\nint ${fuel} = 4;\n${maybeJump()}${labels.map((label) => code`${label}:;\n${short(inner)}${maybeJump()}`)}}`;
}
