// Questions about the control flow of checked statements.

import { entry } from "../maps.js";
import { knownTruth } from "./check/constants.js";
import type { Block, JumpSite, Stmt } from "./tree.js";

/** The index of the statement of `block` that holds `start`, or -1. */
export function indexIn(block: Block, start: JumpSite | undefined): number {
  let site = start;
  while (site && site.block !== block) site = site.block.site;
  return site?.index ?? -1;
}

const answers = new WeakMap<Stmt, boolean>();

/** Whether control may run off the end of a statement. Where that is unclear, it may. */
export function canComplete(statement: Stmt): boolean {
  switch (statement.kind) {
    case "goto":
    case "leave":
    case "return":
      return false;
    case "block": {
      // Only the last statement counts, since dead code before it may hold a label.
      const last = statement.statements.at(-1);
      return entry(answers, statement, () => !last || canComplete(last));
    }
    case "if":
      return (
        !statement.otherwise || canComplete(statement.otherwise) || statement.arms.some(({ body }) => canComplete(body))
      );
    case "loop": {
      const { condition, exit, next, body, testsFirst } = statement;
      const endless = !condition || knownTruth(condition);
      return exit.uses > 0 || (!endless && (testsFirst || next.uses > 0 || canComplete(body)));
    }
    case "switch":
      return (
        statement.exit.uses > 0 || !statement.cases.some((target) => target.isDefault) || canComplete(statement.body)
      );
    default:
      return true;
  }
}
