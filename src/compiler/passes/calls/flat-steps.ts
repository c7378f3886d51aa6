// Puts the loop that `state-machine.ts` makes into the form that SwiftShader builds fastest.

import { read, write } from "../../ir/arrays.js";
import { Builder, u32 } from "../../ir/builder.js";
import type { Body, Func, Instr, Local, Storage, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import type { Type } from "../../ir/types.js";
import { assignedLocals, bodiesOf, hasEffect, withBodies } from "../../ir/walk.js";
import { addTo } from "../../maps.js";
import { hostZero } from "../legalise/fences.js";

/** Runs each branch that changes only locals whether or not it is taken. SwiftShader would anyway, and builds it faster. */
export function withoutBranches(func: Func): Func {
  const isHarmless = (instr: Instr): boolean => instr.op === "set" || !hasEffect(instr);
  const b = new Builder();
  const flatten = (body: Body): Body =>
    b.collect(() => {
      for (const old of body) {
        const instr = withBodies(old, flatten);
        if (instr.op !== "if" || !bodiesOf(instr).flat().every(isHarmless)) {
          b.append(instr);
          continue;
        }
        for (const [side, branch] of bodiesOf(instr).entries()) {
          for (const each of branch) {
            const choices = each.op === "set" && [each.args[0], b.get(each.local)];
            if (choices)
              b.set(
                each.local,
                b.append({
                  op: "select",
                  type: each.local.type,
                  args: [instr.args[0], choices[side], choices[1 - side]],
                }),
              );
            else b.append(each);
          }
        }
      }
    });
  return { ...func, body: flatten(func.body) };
}

/**
 * SwiftShader's register allocator is slow over locals that live around a loop, so they move to arrays. One access at
 * an index that it cannot know keeps it from making them locals again.
 */
export function inMemory(func: Func, except: Local): Func {
  const byType = new Map<Type, Local[]>();
  for (const local of assignedLocals(func.body)) if (local !== except) addTo(byType, local.type, local);
  const places = new Map<Local, { storage: Storage; index: Value }>();
  const b = new Builder();
  const pins = b.collect(() => {
    for (const [element, locals] of byType) {
      const storage = {
        name: "held",
        kind: "function",
        element,
        length: locals.length,
        atomic: false,
        writable: true,
      } as const;
      for (const [index, local] of locals.entries()) places.set(local, { storage, index: u32(index) });
      write(b, storage, hostZero(b), b.constant(element, 0));
    }
  });
  const { body } = rewrite(func, (inner, instr, [value]) => {
    const place = "local" in instr ? places.get(instr.local) : undefined;
    if (!place) return undefined;
    if (instr.op === "get") return read(inner, place.storage, place.index);
    write(inner, place.storage, place.index, value);
    return null;
  });
  return { ...func, body: [...pins, ...body] };
}
