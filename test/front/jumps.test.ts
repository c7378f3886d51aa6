// Random tangles of loops, switches and gotos. The IR must visit the same statements as a machine with plain jumps.

import { expect, test } from "vitest";
import { compileProgram } from "../../src/compiler/front/compile.js";
import { foldBinary, foldCompare, foldConvert, foldUnary } from "../../src/compiler/ir/scalars.js";
import { validateFunc } from "../../src/compiler/ir/validate.js";
import { Random } from "../fuzz/random.js";

/** Writes each statement twice: as source, and as steps for `runSteps`. Every condition reads `*in++`. */
class Tangle {
  steps = [];
  labels = [];
  gotos = [];

  constructor(random) {
    this.random = random;
    const body = this.list(3, {}, 3 + random.below(random.below(8) ? 6 : 60));
    this.labels.push(this.mark({}));
    for (const step of this.gotos) step.to = random.pick(this.labels);
    const bound = body.replace(/@(\d+)/g, (_, i) => `l${this.labels.indexOf(this.gotos[i].to)}`);
    this.source = `kernel void k(global int* in, global int* out) { ${bound} l${this.labels.length - 1}: ; }`;
  }

  mark(label) {
    return Object.assign(label, { at: this.steps.length });
  }

  list(depth, around, count = 1 + this.random.below(3)) {
    return Array.from({ length: count }, () => this.label(around) + this.statement(depth, around)).join(" ");
  }

  label({ cases }) {
    if (!this.random.below(3)) return `l${this.labels.push(this.mark({})) - 1}: `;
    const value = this.random.pick([0, 1, 2, 3, "default"]);
    if (!cases || cases.has(value) || !this.random.below(4)) return "";
    cases.set(value, this.mark({}));
    return value === "default" ? "default: " : `case ${value}: `;
  }

  jump(to, text) {
    const step = { to, when: this.random.below(4) ? true : undefined };
    this.steps.push(step);
    const written = text ?? `goto @${this.gotos.push(step) - 1};`;
    return step.when ? `if (*in++ & 1) ${written}` : written;
  }

  statement(depth, around) {
    const { steps, random } = this;
    const [exit, next] = [{}, {}];
    const body = (inner) => `{ ${this.list(depth - 1, { ...around, ...inner })} }`;
    const choice = random.below(depth ? 10 : 5);
    let text: string;
    if (choice === 0) return this.jump();
    if (choice === 1 && around.exit) return this.jump(around.exit, "break;");
    if (choice === 2 && around.next) return this.jump(around.next, "continue;");
    if (choice < 5) return `*out = ${steps.push({ visit: steps.length + 1 })};`;
    if (choice < 7) {
      const arms = Array.from({ length: random.pick([1, 1, 2, depth === 1 ? 8 : 2]) }, () => {
        const skip = {};
        steps.push({ to: skip, when: false });
        const arm = `if (*in++ & 1) ${body()} else `;
        steps.push({ to: exit });
        return this.mark(skip) && arm;
      });
      text = arms.join("") + body();
    } else if (choice === 7) {
      const cases = new Map();
      steps.push({ cases, to: exit });
      text = `switch (*in++) { ${this.list(depth - 1, { ...around, cases, exit }, 5)} }`;
    } else if (choice === 8) {
      const top = this.mark({});
      steps.push({ to: exit, when: false });
      const inner = body({ exit, next });
      this.mark(next);
      text = `for (; *in++ & 1; *out = ${steps.push({ visit: steps.length + 1 })}) ${inner}`;
      steps.push({ to: top });
    } else {
      const top = this.mark({});
      text = `do ${body({ exit, next })} while (*in++ & 1);`;
      this.mark(next);
      steps.push({ to: top, when: true });
    }
    this.mark(exit);
    return text;
  }
}

/** Gives nothing if the program does not end soon. */
function runSteps(steps, inputs) {
  const visits = [];
  for (let at = 0, read = 0, fuel = inputs.length; at < steps.length; ) {
    if (!fuel--) return undefined;
    const { visit, cases, to, when } = steps[at++];
    if (visit) visits.push(visit);
    else if (cases) at = (cases.get(inputs[read++]) ?? cases.get("default") ?? to).at;
    else if (when === undefined || when === !!(inputs[read++] & 1)) at = to.at;
  }
  return visits;
}

function runIr(func, inputs) {
  const visits = [];
  const values = new Map();
  const of = (value) => (value.op === "const" ? value.value : (values.get(value) ?? 0));
  let fuel = 1e6;
  const compute = ({ op, type, args, local }, [a, b, c] = args.map(of)) => {
    if (op === "get") return values.get(local);
    if (op === "set") return values.set(local, a);
    if (op === "load") return inputs[a];
    if (op === "store") return visits.push(b);
    if (op === "offset") return a + b;
    if (op === "select") return a ? b : c;
    if (op === "convert") return foldConvert(args[0].type, type, a);
    if (op === "not") return foldUnary(op, type, a);
    return foldBinary(op, type, a, b) ?? Number(foldCompare(op, a, b));
  };
  /** Gives the label that is being left. */
  const run = (body) => {
    for (const instr of body) {
      if (!fuel--) throw new Error("the IR does not end");
      const first = instr.args[0] && of(instr.args[0]);
      let left: unknown;
      if (instr.op === "break") return instr.target;
      if (instr.op === "if") left = run(first ? instr.whenTrue : instr.whenFalse);
      else if (instr.op === "switch")
        left = run(instr.cases.find((one) => one.values.includes(first))?.body ?? instr.otherwise);
      else if (instr.op === "block") left = run(instr.body);
      else if (instr.op === "loop") while (!left) left = run(instr.body);
      else values.set(instr, compute(instr));
      if (left && left !== instr.label) return left;
    }
  };
  run(func.body);
  return visits;
}

test("every kind of jump goes where C says", () => {
  let compared = 0;
  for (let seed = 1; seed <= 150; seed++) {
    const random = new Random(seed);
    const { source, steps } = new Tangle(random);
    const { func } = compileProgram(source).kernels[0];
    validateFunc(func);
    for (let round = 0; round < 8; round++) {
      const inputs = Array.from({ length: 300 }, () => random.below(5));
      const visits = runSteps(steps, inputs);
      if (!visits) continue;
      expect(runIr(func, inputs), source).toEqual(visits);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(500);
});
