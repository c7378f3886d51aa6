// Lowers statements to the IR's structured control flow. `jumps.ts` explains what `sought` labels are.

import { constant, u32 } from "../../ir/builder.js";
import type { Case, Label, Value } from "../../ir/nodes.js";
import { laneBytes, VOID } from "../../ir/types.js";
import { addTo } from "../../maps.js";
import { knownTruth } from "../check/constants.js";
import { canComplete, indexIn } from "../flow.js";
import type { Block, Exit, Expr, If, JumpTarget, Loop, Stmt, Switch } from "../tree.js";
import { lowerCondition, lowerEffects, lowerValue } from "./expressions.js";
import type { Frame } from "./frame.js";
import { isRunning, lowerBlock, reaches, seek } from "./jumps.js";
import { lowerInitializer, lowerInto } from "./places.js";

export function lowerStatement(frame: Frame, statement: Stmt, sought: readonly JumpTarget[]): void {
  switch (statement.kind) {
    case "block":
      lowerBlock(frame, statement, sought);
      break;
    case "expression":
      lowerEffects(frame, statement.value);
      break;
    case "initialize":
      lowerInitializer(frame, statement.object, statement.initializer);
      break;
    case "if":
      lowerIf(frame, sought.length ? statement : withoutDeadArms(statement), sought);
      break;
    case "loop":
      lowerLoop(frame, statement, sought);
      break;
    case "switch":
      lowerSwitch(frame, statement, sought);
      break;
    case "label":
      if (sought.length) seek(frame, 0);
      break;
    case "goto": {
      const jump = frame.jumps.get(statement);
      if (jump?.seeks) seek(frame, statement.target.id);
      frame.break(jump?.label as Label);
      break;
    }
    case "leave":
      if (!frame.needless.has(statement)) frame.break(frame.exits.get(statement.exit) as Label);
      break;
    case "return":
      lowerReturn(frame, statement.value);
  }
}

/** As on other drivers, what a constant condition rules out may use functions and tables that have no definition. */
function withoutDeadArms(statement: If): If {
  const arms = statement.arms.filter(({ condition }) => knownTruth(condition) !== false);
  const certain = arms.findIndex(({ condition }) => knownTruth(condition));
  return certain < 0
    ? { ...statement, arms }
    : { ...statement, arms: arms.slice(0, certain), otherwise: arms[certain].body };
}

function lowerReturn(frame: Frame, value: Expr | undefined): void {
  if (value && frame.result) lowerInto(frame, value, frame.result);
  else if (value?.type.kind === "void") lowerEffects(frame, value);
  else if (value) frame.return(lowerValue(frame, value));
  frame.return();
}

function lowerIf(frame: Frame, { arms, otherwise }: If, sought: readonly JumpTarget[]): void {
  const soughtIn = new Map<Block, JumpTarget[]>();
  for (const target of sought) {
    for (let { site } = target; site; site = site.block.site) addTo(soughtIn, site.block, target);
  }
  const branches = arms.map(({ condition, body }) => {
    const inside = soughtIn.get(body) ?? [];
    const test = (): Value => {
      if (!sought.length) return lowerCondition(frame, condition);
      const enters = frame.local("enters", reaches(frame, inside));
      frame.if(isRunning(frame), () => frame.set(enters, lowerCondition(frame, condition)));
      return frame.get(enters);
    };
    return { test, run: () => lowerBlock(frame, body, inside) };
  });
  frame.chain(branches, otherwise && (() => lowerBlock(frame, otherwise, soughtIn.get(otherwise) ?? [])));
}

/** Runs `fill` in a block for `exit` to leave, if anything does. */
function leavable(frame: Frame, name: string, exit: Exit, fill: () => void, uses = exit.uses): void {
  if (!uses) fill();
  else {
    frame.block(name, (label) => {
      frame.exits.set(exit, label);
      fill();
    });
  }
}

function lowerLoop(frame: Frame, loop: Loop, sought: readonly JumpTarget[]): void {
  const { condition, step, testsFirst, exit } = loop;
  const known = condition && knownTruth(condition);
  if (known === false && testsFirst && !sought.length) return;
  const body = (): void => leavable(frame, "next", loop.next, () => lowerBlock(frame, loop.body, sought));
  if (known === false && !testsFirst) {
    leavable(frame, "once", exit, body);
    return;
  }
  const { irreducible } = frame;
  frame.irreducible ||= sought.length > 0;
  frame.loop((label) => {
    frame.exits.set(exit, label);
    const test = (): void => {
      if (condition && !known) frame.if(frame.not(lowerCondition(frame, condition)), () => frame.break(label));
    };
    if (testsFirst && sought.length) frame.if(isRunning(frame), test);
    else if (testsFirst) test();
    body();
    if (step) lowerEffects(frame, step);
    if (!testsFirst) test();
  }, loop.unroll);
  frame.irreducible = irreducible;
}

interface Branch {
  readonly targets: readonly JumpTarget[];
  run(): void;
}

/** Runs the branch that has the selector's label, or else `missed`. */
function dispatch(frame: Frame, given: Value, branches: readonly Branch[], missed?: () => void): void {
  const wide = laneBytes(given.type) === 8;
  let selector = wide ? u32(0) : given;
  let otherwise = missed;
  const cases: Case[] = [];
  for (const { targets, run } of branches) {
    const values = targets.flatMap((target) => target.values);
    if (targets.some(({ isDefault }) => isDefault)) otherwise = run;
    else if (values.length) {
      // The IR switches on 32 bits, so a `long` is first turned into its case's number.
      for (const value of wide ? values : []) {
        selector = frame.select(
          frame.compare("eq", given, constant(given.type, value)),
          u32(cases.length + 1),
          selector,
        );
      }
      cases.push({ values: wide ? [cases.length + 1] : values.map(Number), body: frame.collect(run) });
    }
  }
  frame.emit({ op: "switch", type: VOID, args: [selector], cases, otherwise: frame.collect(() => otherwise?.()) });
}

/** `choose` is given a branch that seeks each of `targets`, and `fill` lowers the statements that hold them. */
function enterAtLabel(
  frame: Frame,
  choose: (branches: Branch[]) => void,
  targets: readonly JumpTarget[],
  fill: () => void,
): void {
  const { seeking } = frame;
  frame.seeking ??= frame.local("entry", u32(0));
  choose(targets.map((target) => ({ targets: [target], run: () => seek(frame, target.id) })));
  fill();
  frame.seeking = seeking;
}

function lowerSwitch(frame: Frame, statement: Switch, sought: readonly JumpTarget[]): void {
  const { body, cases, exit } = statement;
  if (!sought.length && !body.jumps.length && cases.every(({ site }) => site?.block === body)) {
    lowerPlainSwitch(frame, statement);
    return;
  }
  frame.block("switch", (end) => {
    frame.exits.set(exit, end);
    const choose = (branches: Branch[]): void => {
      const select = (): void =>
        dispatch(frame, lowerValue(frame, statement.selector), branches, () => frame.break(end));
      if (sought.length) frame.if(isRunning(frame), select);
      else select();
    };
    enterAtLabel(frame, choose, cases, () => lowerBlock(frame, body, [...cases, ...sought]));
  });
}

/** Each run of labels that fall through to one another is one case of the IR's `switch`. */
function lowerPlainSwitch(frame: Frame, { selector, body, cases, exit }: Switch): void {
  const { statements } = body;
  const runs: JumpTarget[][] = [];
  for (const target of cases) {
    const before = statements[indexIn(body, target.site) - 1];
    if (runs.length && canComplete(before)) runs[runs.length - 1].push(target);
    else runs.push([target]);
  }
  const starts = [...runs.map(([first]) => indexIn(body, first.site)), statements.length];
  let { uses } = exit;
  for (const end of starts.slice(1)) {
    let last: Stmt | undefined = statements[end - 1];
    while (last?.kind === "block") last = last.statements.at(-1);
    if (last?.kind !== "leave" || last.exit !== exit) continue;
    frame.needless.add(last);
    uses--;
  }
  const value = lowerValue(frame, selector);
  const branches = runs.map((targets, i): Branch => {
    const fill = (): void => lowerBlock(frame, body, targets.length > 1 ? targets : [], starts[i], starts[i + 1]);
    const choose = (entries: Branch[]): void => dispatch(frame, value, entries);
    return { targets, run: () => (targets.length > 1 ? enterAtLabel(frame, choose, targets, fill) : fill()) };
  });
  leavable(frame, "switch", exit, () => dispatch(frame, value, branches), uses);
}
