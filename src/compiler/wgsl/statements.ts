// Prints one function's body.

import type { Body, Func, If, Instr, InstrOf, Loop, Storage, Switch } from "../ir/nodes.js";
import { isWord, VOID } from "../ir/types.js";
import { constantOf, contains, hasEffect, walk } from "../ir/walk.js";
import { Expressions } from "./expressions.js";
import { typeName } from "./literals.js";
import type { Namer } from "./names.js";
import { Plan } from "./plan.js";
import { arrayType, type Resources } from "./resources.js";

export function printFunction(func: Func, resources: Resources, namer: Namer): { params: string[]; lines: string[] } {
  const expressions = new Expressions(resources, namer);
  const params = func.params.map((param) => `${expressions.nameOf(param)}: ${typeName(param.type)}`);
  const printer = new Statements(new Plan(func.body), expressions);
  const arrays = new Set<Storage>();
  walk(func.body, (instr) => {
    if ("storage" in instr && instr.storage.kind === "function") arrays.add(instr.storage);
  });
  for (const array of arrays) printer.line(`var ${expressions.nameOf(array)}: ${arrayType(array)};`);
  const returns = func.body.at(-1)?.op === "return";
  printer.list(returns && func.result === VOID ? func.body.slice(0, -1) : func.body);
  if (!returns && func.result !== VOID) printer.line(`return ${typeName(func.result)}();`);
  return { params, lines: printer.lines };
}

class Statements {
  readonly lines: string[] = [];
  private indent = "  ";
  /** The `set` that the last line declared a local with. */
  private justDeclared?: InstrOf<"set">;

  constructor(
    private readonly plan: Plan,
    private readonly expressions: Expressions,
  ) {}

  line(text: string): void {
    this.lines.push(this.indent + text);
    this.justDeclared = undefined;
  }

  list(body: Body): void {
    for (const [at, instr] of body.entries()) {
      // Nothing may come between a counter's start and its loop, or the two would not make a `for`.
      const startsLoop = (first: number): boolean => body[first]?.op === "set" && body[first + 1]?.op === "loop";
      if (!startsLoop(at - 1)) this.declare(instr);
      if (startsLoop(at)) this.declare(body[at + 1]);
      if (!this.plan.isInlined(instr)) this.statement(instr);
    }
  }

  private declare(instr: Instr): void {
    for (const local of this.plan.declaredBefore.get(instr) ?? []) {
      this.line(`var ${this.expressions.nameOf(local)} = ${typeName(local.type)}();`);
    }
  }

  private nested(head: string, fill: () => void): void {
    this.line(`${head} {`);
    const { indent } = this;
    this.indent += "  ";
    fill();
    this.indent = indent;
    this.line("}");
  }

  private statement(instr: Instr): void {
    const { expressions } = this;
    const [first, second] = instr.args;
    switch (instr.op) {
      case "set":
        this.line(`${this.assignment(instr)};`);
        if (this.plan.declaring.has(instr)) this.justDeclared = instr;
        break;
      case "write": {
        const element = expressions.element(instr.storage, first);
        this.line(
          instr.storage.atomic
            ? `atomicStore(&${element}, ${expressions.argument(second)});`
            : `${element} = ${expressions.text(second)};`,
        );
        break;
      }
      case "barrier":
        if (instr.global) this.line("storageBarrier();");
        this.line("workgroupBarrier();");
        break;
      case "if":
        this.branch(instr);
        break;
      case "switch":
        this.choice(instr);
        break;
      case "block": {
        const [only] = instr.body;
        // The breaks of such a switch are its own: see passes/legalise/breaks.ts.
        if (instr.body.length === 1 && only.op === "switch") this.list(instr.body);
        else this.nested("switch 0", () => this.nested("default", () => this.list(instr.body)));
        break;
      }
      case "loop":
        this.loop(instr);
        break;
      case "break":
        this.line("break;");
        break;
      case "return":
        this.line(first ? `return ${expressions.text(first)};` : "return;");
        break;
      default: {
        const [text] = expressions.define(instr);
        if (this.plan.isUsed(instr)) this.line(`let ${expressions.nameOf(instr)} = ${text};`);
        else if (hasEffect(instr)) this.line(`${text};`);
      }
    }
  }

  private assignment(instr: InstrOf<"set">): string {
    const value = this.expressions.text(instr.args[0]);
    return `${this.plan.declaring.has(instr) ? "var " : ""}${this.expressions.nameOf(instr.local)} = ${value}`;
  }

  private branch({ args, whenTrue, whenFalse }: If): void {
    this.nested(`if (${this.expressions.text(args[0])})`, () => this.list(whenTrue));
    if (!whenFalse.length) return;
    this.lines.pop();
    this.nested("} else", () => this.list(whenFalse));
  }

  private choice({ args: [selector], cases, otherwise }: Switch): void {
    const spell = (value: number): number => (selector.type.kind === "u32" ? value >>> 0 : value | 0);
    this.nested(`switch (${this.expressions.text(selector)})`, () => {
      for (const { values, body } of cases) {
        if (values.length) this.nested(`case ${values.map(spell).join(", ")}`, () => this.list(body));
      }
      this.nested("default", () => this.list(otherwise));
    });
  }

  /** Tint guards every loop with a counter, which stops the driver from unrolling it, unless it is a plain `for`. */
  private loop(loop: Loop): void {
    const { plan, expressions } = this;
    const { body } = loop;
    const testAt = body.findIndex((instr) => !plan.isInlined(instr));
    const test = body[testAt];
    if (test?.op !== "if" || test.whenFalse.length || test.whenTrue[0]?.op !== "break") {
      this.nested("while (true)", () => this.list(body));
      return;
    }
    const condition = expressions.negation(test.args[0]);
    const step = body.at(-1) as Instr;
    const start = this.justDeclared;
    const rest = body.slice(testAt + 1, -1);
    const isCounter = (instr: Instr): boolean => instr.op === "set" && instr.local === start?.local;
    const stepText =
      start && step.op === "set" && isCounter(step) && !contains(rest, isCounter) ? this.step(step, body) : undefined;
    if (!start || !stepText) {
      this.nested(`while (${condition})`, () => this.list(body.slice(testAt + 1)));
      return;
    }
    const first = plan.isConfined(start.local, loop) ? (this.lines.pop() as string).trim() : ";";
    this.nested(`for (${first} ${condition}; ${stepText})`, () => this.list(rest));
  }

  /** A loop's last `set` as the step of a `for`, if it needs nothing that the body declares. */
  private step(step: InstrOf<"set">, body: Body): string | undefined {
    const unit = body.includes(step.args[0].args[0]) ? unitStep(step) : undefined;
    if (unit) return this.expressions.nameOf(step.local) + (unit > 0 ? "++" : "--");
    const declared = new Set(
      body.flatMap((instr) => (this.plan.declaring.has(instr) && instr.op === "set" ? [instr.local] : [])),
    );
    const isOutside = (value: Instr): boolean => {
      if (!body.includes(value)) return true;
      if (value.op === "get" && declared.has(value.local)) return false;
      return this.plan.isInlined(value) && value.args.every(isOutside);
    };
    return isOutside(step.args[0]) ? this.assignment(step) : undefined;
  }
}

/** `1` or `-1` if a `set` adds that to its own local. */
function unitStep({ args: [value], local }: InstrOf<"set">): number | undefined {
  const [counter, amount] = value.args;
  const isStep = (value.op === "add" || value.op === "sub") && counter.op === "get" && counter.local === local;
  const size = isStep && isWord(value.type) ? Number(constantOf(amount)) | 0 : 0;
  if (Math.abs(size) !== 1) return undefined;
  return value.op === "add" ? size : -size;
}
