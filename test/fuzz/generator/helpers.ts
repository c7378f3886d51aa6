// Makes helper functions where they are first called, so that their parameters suit what the caller has.

import { times } from "../random.js";
import { adapt, value } from "./expressions.js";
import { anyShape, pointerPlace, pointerTo } from "./places.js";
import { type Helper, type Place, pointerType, type Scope, type Shape, variable } from "./scope.js";
import { statements } from "./statements.js";
import { code, commas, type Part } from "./tree.js";
import { isInteger, type Named, sameType, UINT } from "./types.js";

const MAX_CALL_DEPTH = 3;

/** A pure call changes nothing, so it may stand in any expression. */
export function callHelper(scope: Scope, result: Named, pure: boolean): Part | undefined {
  const { unit, random } = scope;
  if (scope.calls >= MAX_CALL_DEPTH || unit.budget <= 0) return undefined;
  const known = unit.helpers.filter((helper) => sameType(helper.result, result) && (helper.pure || !pure));
  const reused = known.length > 0 && random.chance(0.7) ? random.pick(known) : undefined;
  unit.budget -= 1 + (reused?.cost ?? 0) / 2;
  const params =
    reused?.params ??
    times(random.between(1, 3), () => (random.chance(pure ? 0.3 : 0.7) && anyShape(scope, !pure)) || unit.named());
  const args = params.map((param) => ("kind" in param ? value(scope, param, 1) : pointerTo(scope, param, 1)));
  if (!args.every((arg) => arg !== undefined)) return undefined;
  return code`${(reused ?? defineHelper(scope, params, result, pure)).name}(${commas(args)})`;
}

function defineHelper(caller: Scope, params: readonly (Named | Shape)[], result: Named, pure: boolean): Helper {
  const { unit, random } = caller;
  const budget = unit.budget;
  const places = params.map(
    (param, i): Place => ("kind" in param ? variable(`a${i}`, param, 0) : pointerPlace(`a${i}`, param, 0)),
  );
  const scope = functionScope(caller, places);
  const finish = (at: Scope): Part => {
    const mixesHash = result.kind === "numeric" && isInteger(result);
    return code`return ${value(at, result, 1)}${mixesHash ? [" ^ ", adapt(at, "h", UINT, result)] : ""};`;
  };
  const body = statements({ ...scope, exits: [() => finish(scope)] }, random.between(0, 4), finish);
  const list = params.map((param, i) => `${"kind" in param ? param.name : pointerType(param)} a${i}`).join(", ");
  const name = unit.define(
    unit.name("f"),
    (name) =>
      code`${random.pick(["", "", "static ", "static inline "])}${result.name} ${name}(${list}) {\nuint h = 1;\n${body}\n}`,
  );
  const helper = { name, params, result, pure, cost: budget - unit.budget };
  unit.helpers.push(helper);
  return helper;
}

export function functionScope(caller: Scope, params: readonly Place[]): Scope {
  const places = [...caller.unit.tables, ...params];
  return { ...caller, places, depth: 1, exits: [], calls: caller.calls + 1, synchronises: false, counters: [] };
}
