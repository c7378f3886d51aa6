// The grammar of statements.

import { assignable } from "../check/casts.js";
import { constantOf } from "../check/constants.js";
import { conditionOf, convert, promoted, rvalue, settle } from "../check/conversions.js";
import { checkLoopCondition } from "../check/endless-loops.js";
import { noteOrigin } from "../check/kept-addresses.js";
import { checkPassedSize } from "../check/size-warnings.js";
import { canComplete } from "../flow.js";
import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Arm, Block, CFunction, CObject, Expr, Goto, JumpTarget, Loop, Stmt } from "../tree.js";
import { C_VOID, INT, isInteger, type NumericType } from "../types.js";
import type { OpenFunction, Unit } from "../unit.js";
import { attributes } from "./attributes.js";
import { declaration } from "./declarations.js";
import { expression } from "./expressions.js";
import { hasRole, identifier } from "./keywords.js";
import { bind, label, namedTarget } from "./labels.js";
import { pragmas } from "./pragmas.js";
import { isUnknownType, startsType } from "./specifiers.js";

export function functionBody(unit: Unit, declared: CFunction, params: readonly CObject[]): void {
  const body: Block = { kind: "block", statements: [], jumps: [] };
  const definition = { params, body, calls: new Map(), usesGroups: false, hasGoto: false };
  const open: OpenFunction = {
    declared,
    definition,
    labels: new Map(),
    gotos: [],
    targetCount: 0,
    site: { block: body, index: 0 },
  };
  const { errorCount } = unit.reporter;
  declared.definition = definition;
  unit.function = open;
  try {
    new StatementReader(unit, open).braces(body);
  } finally {
    unit.function = undefined;
  }
  if (unit.reporter.errorCount > errorCount) return;
  for (const jump of open.gotos) bind(unit, open, jump);
  // A final `switch` often covers every value of an enum.
  if (declared.type.result.kind !== "void" && body.statements.at(-1)?.kind !== "switch" && canComplete(body)) {
    unit.reporter.warning(unit.peek(-1), "non-void function does not return a value in all control paths");
  }
}

/** `({ ... })`, whose value is that of its last statement. */
export function statementExpression(unit: Unit): Expr {
  const at = unit.token;
  const open = unit.function ?? reject(at, "statement expression not allowed at file scope");
  const body: Block = { kind: "block", statements: [], jumps: [], site: open.site, inExpression: true };
  const outer = open.switch;
  open.switch = undefined;
  unit.scoped(() => new StatementReader(unit, open).braces(body));
  open.switch = outer;
  const last = body.statements.at(-1);
  if (last?.kind !== "expression") return { kind: "statements", type: C_VOID, at, body };
  body.statements.pop();
  const result = settle(last.value);
  return { kind: "statements", type: result.type, at, body, result };
}

class StatementReader {
  constructor(
    private readonly unit: Unit,
    private readonly open: OpenFunction,
  ) {}

  braces(block: Block): void {
    const { unit } = this;
    const opener = unit.expect("{");
    const { contracts } = unit;
    while (!unit.is("}") && !unit.atEnd) this.statement(block);
    pragmas(unit);
    unit.contracts = contracts;
    unit.expect("}", opener);
  }

  /** A block for a part of the present statement. */
  private nested(fill: (block: Block) => void): Block {
    const block: Block = { kind: "block", statements: [], jumps: [], site: this.open.site };
    this.unit.scoped(() => fill(block));
    return block;
  }

  private body(): Block {
    return this.nested((block) => (this.unit.is("{") ? this.braces(block) : this.statement(block)));
  }

  /** Adds the next statement to `block`, after a marker for each of its labels. */
  private statement(block: Block): void {
    const { unit, open } = this;
    const { site, exit, next, switch: within } = open;
    unit.enter();
    unit.recover(() => {
      let unroll = pragmas(unit);
      for (; label(unit, open, block); unroll = pragmas(unit)) if (unit.is("}")) return;
      open.site = { block, index: block.statements.length };
      if (/^(asm|__asm|__asm__)$/.test(unit.token.text) && !unit.scope.find(unit.token.text)) {
        reject(unit.token, "inline assembly cannot run on WebGPU; write this in OpenCL C");
      }
      if (this.attributesLeadStatement()) unroll = attributes(unit, {}).unroll ?? unroll;
      if (this.startsDeclaration()) for (const made of declaration(unit)) block.statements.push(made);
      else if (!unit.accept(";")) block.statements.push(this.unlabelled(unroll));
    });
    unit.leave();
    Object.assign(open, { site, exit, next, switch: within });
  }

  private startsDeclaration(): boolean {
    const { unit } = this;
    return startsType(unit, unit.token) || unit.is("_Static_assert") || isUnknownType(unit);
  }

  /** Attributes may open a declaration or stand before a statement. */
  private attributesLeadStatement(): boolean {
    const { unit } = this;
    let distance = 0;
    while (hasRole(unit.peek(distance), "attribute")) distance = unit.pastGroup(distance + 1);
    return distance > 0 && !startsType(unit, unit.peek(distance));
  }

  private unlabelled(unroll: number | undefined): Stmt {
    const { unit } = this;
    const at = unit.token;
    switch (at.text) {
      case "{":
        return this.body();
      case "if":
        return this.if();
      case "switch":
        return this.switch();
      case "for":
        return this.nested((block) => this.for(block, unroll));
      case "while":
        unit.next();
        return this.loop({ at, condition: this.condition(), testsFirst: true, unroll });
      case "do": {
        unit.next();
        const loop = this.loop({ at, testsFirst: false, unroll });
        unit.expect("while");
        const condition = this.condition();
        checkLoopCondition(unit, condition);
        unit.expectSemicolon("do/while statement");
        return { ...loop, condition };
      }
      case "goto":
      case "break":
      case "continue":
      case "return": {
        const jump = this.jump();
        unit.expectSemicolon(`${at.text} statement`);
        return jump;
      }
    }
    const value = rvalue(expression(unit));
    unit.expectSemicolon("expression");
    return { kind: "expression", at, value };
  }

  /** Reads up to a `)`. After an error there, the rest of the statement is still checked. */
  private parenthesized(parse: () => Expr): Expr {
    const { unit } = this;
    const opener = unit.expect("(");
    const value = unit.recover(() => {
      const inner = parse();
      unit.expect(")", opener);
      return inner;
    }, ")");
    if (!value) unit.accept(")");
    return value ?? constantOf(INT, 0, opener);
  }

  private condition(): Expr {
    return this.parenthesized(() => conditionOf(expression(this.unit)));
  }

  private if(): Stmt {
    const { unit } = this;
    const at = unit.token;
    const arms: Arm[] = [];
    while (unit.accept("if")) {
      arms.push({ condition: this.condition(), body: this.body() });
      if (!unit.accept("else")) return { kind: "if", at, arms };
    }
    return { kind: "if", at, arms, otherwise: this.body() };
  }

  private switch(): Stmt {
    const { unit, open } = this;
    const at = unit.next();
    const selector = this.parenthesized(() => {
      const value = rvalue(expression(unit));
      if (!isInteger(value.type))
        reject(value.at, `statement requires expression of integer type (${quoted(value.type)} invalid)`);
      return convert(value, promoted(value.type as NumericType));
    });
    const exit = { uses: 0 };
    const cases: JumpTarget[] = [];
    Object.assign(open, { exit, switch: { type: selector.type, cases, seen: new Map() } });
    return { kind: "switch", at, selector, body: this.body(), cases, exit };
  }

  private for(block: Block, unroll: number | undefined): void {
    const { unit, open } = this;
    const at = unit.next();
    let condition: Expr | undefined;
    let step: Expr | undefined;
    open.site = { block, index: 0 };
    this.parenthesized(() => {
      if (this.startsDeclaration()) for (const made of declaration(unit)) block.statements.push(made);
      else {
        if (!unit.is(";")) block.statements.push({ kind: "expression", at, value: rvalue(expression(unit)) });
        unit.expect(";");
      }
      open.site = { block, index: block.statements.length };
      if (!unit.is(";")) condition = conditionOf(expression(unit));
      unit.expect(";");
      if (!unit.is(")")) step = rvalue(expression(unit));
      return constantOf(INT, 0, at);
    });
    block.statements.push(this.loop({ at, condition, step, testsFirst: true, unroll }));
  }

  private loop(header: Omit<Loop, "kind" | "body" | "exit" | "next">): Loop {
    const { open } = this;
    if (header.condition) checkLoopCondition(this.unit, header.condition);
    const outer = { exit: open.exit, next: open.next };
    const exits = { exit: { uses: 0 }, next: { uses: 0 } };
    Object.assign(open, exits);
    const body = this.body();
    Object.assign(open, outer);
    return { kind: "loop", ...header, body, ...exits };
  }

  private jump(): Stmt {
    const { unit, open } = this;
    const at = unit.next();
    if (at.text === "return") return this.return(at);
    if (at.text === "goto") {
      const name = identifier(unit);
      const jump: Goto = { kind: "goto", at: name, target: namedTarget(open, name), site: open.site };
      open.gotos.push(jump);
      return jump;
    }
    const exit = at.text === "break" ? open.exit : open.next;
    if (!exit) reject(at, `'${at.text}' statement not in loop${at.text === "break" ? " or switch" : ""} statement`);
    exit.uses++;
    return { kind: "leave", at, exit };
  }

  private return(at: Token): Stmt {
    const { unit } = this;
    const { name, type } = this.open.declared;
    const value = unit.is(";") ? undefined : rvalue(expression(unit));
    if (type.result.kind === "void") {
      if (value && value.type.kind !== "void") reject(at, `void function '${name}' should not return a value`);
      return { kind: "return", at, value };
    }
    if (!value) reject(at, `non-void function '${name}' should return a value`);
    const result = assignable(unit, value, type.result, "returning");
    noteOrigin(this.open.declared, result);
    if (type.sizeResult) checkPassedSize(unit, `the result of '${name}'`, result);
    return { kind: "return", at, value: result };
  }
}
