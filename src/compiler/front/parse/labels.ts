// Named labels and those of a `switch`, and the binding of each `goto` to its label.

import { LIMITS } from "../../limits.js";
import { entry } from "../../maps.js";
import { integerValue } from "../check/constants.js";
import { convert, rvalue } from "../check/conversions.js";
import { suggestion } from "../diagnostics.js";
import { reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Block, Constant, Goto, JumpSite, JumpTarget } from "../tree.js";
import type { OpenFunction, OpenSwitch, Unit } from "../unit.js";
import { conditionalExpression } from "./expressions.js";
import { isName } from "./keywords.js";

/** Reads a label into `block`, if one stands here. */
export function label(unit: Unit, open: OpenFunction, block: Block): boolean {
  const at = unit.token;
  let target: JumpTarget;
  if (unit.is("case") || unit.is("default")) {
    const within = open.switch ?? reject(at, `'${at.text}' statement not in switch statement`);
    const last = block.statements.at(-1);
    const follows = last?.kind === "label" && !last.target.name;
    target = follows ? last.target : { name: "", id: 0, values: [] };
    caseValues(unit, within, target);
    if (follows) return true;
    within.cases.push(target);
  } else if (unit.peek(1).text === ":" && isName(at)) {
    target = namedTarget(open, unit.next());
    if (target.site) reject(at, `redefinition of label '${at.text}'`);
    unit.next();
  } else return false;
  target.id = ++open.targetCount;
  target.site = { block, index: block.statements.length };
  block.statements.push({ kind: "label", at, target });
  return true;
}

export const namedTarget = ({ labels }: OpenFunction, { text }: Token): JumpTarget =>
  entry(labels, text, () => ({ name: text, id: 0, values: [] }));

function caseValues(unit: Unit, { type, seen }: OpenSwitch, target: JumpTarget): void {
  const at = unit.next();
  const claim = (key: bigint | "default", message: string): void => {
    if (seen.has(key)) reject(at, message, { at: seen.get(key), message: "previous case defined here" });
    if (seen.size === LIMITS.caseValues) {
      unit.reporter.fatal(at, `this switch has more case values than the limit of ${LIMITS.caseValues}; use a table`);
    }
    seen.set(key, at);
  };
  const bound = (): bigint => {
    const value = rvalue(conditionalExpression(unit));
    integerValue(value, "a case's value");
    return BigInt((convert(value, type) as Constant).values[0]);
  };
  if (at.text === "default") {
    claim(at.text, "multiple default labels in one switch");
    target.isDefault = true;
  } else {
    const low = bound();
    const high = unit.accept("...") ? bound() : low;
    if (high > low) unit.imply(Number(high - low), at);
    for (let value = low; value <= high; value++) {
      claim(value, `duplicate case value '${value}'`);
      target.values.push(value);
    }
  }
  unit.expect(":");
}

/** Hands a `goto` to the innermost block that holds both it and its label. */
export function bind(unit: Unit, open: OpenFunction, jump: Goto): void {
  const { target } = jump;
  if (!target.site) {
    const defined = [...open.labels.values()].filter(({ site }) => site).map(({ name }) => name);
    unit.reporter.error(jump.at, `use of undeclared label '${target.name}'${suggestion(target.name, defined)}`);
    return;
  }
  const around = new Set<Block>();
  for (let site: JumpSite | undefined = jump.site; site; site = site.block.site) around.add(site.block);
  let { block } = target.site;
  for (; !around.has(block); block = (block.site as JumpSite).block) {
    if (block.inExpression) unit.reporter.error(jump.at, "cannot jump into a statement expression");
  }
  block.jumps.push(jump);
  open.definition.hasGoto = true;
}
