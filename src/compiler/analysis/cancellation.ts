// Finds float sums whose terms a driver could cancel, as in `(a + b) - a`. A search that gives up says that it could.

import type { Body, Instr, Local, Value } from "../ir/nodes.js";
import { isConstant, walk } from "../ir/walk.js";
import { addTo } from "../maps.js";

const MOST_STEPS = 1000;
export const PLUS = 1;
export const MINUS = 2;
const BOTH = PLUS | MINUS;
/** Values that pass a float on, as far as a driver can tell. */
const CARRIERS = new Set<Instr["op"]>(["call", "extract", "construct", "select"]);

/** The terms of a sum, with the signs that each occurs with. All constants count as one term of both signs. */
type Terms = Map<Value | Local | "constant", number>;

export const isSum = ({ op }: Value): boolean => op === "add" || op === "sub";
export const isSingle = ({ type }: Value): boolean => type.kind === "f32";

export class Cancellation {
  private readonly assignments = new Map<Local, Value[]>();
  private readonly uses = new Map<Value, number>();

  constructor(body: Body) {
    walk(body, (instr) => {
      if (instr.op === "set" && isSingle(instr.args[0])) addTo(this.assignments, instr.local, instr.args[0]);
      for (const arg of instr.args) if (isSingle(arg)) this.uses.set(arg, (this.uses.get(arg) ?? 0) + 1);
    });
  }

  /** For `left + right` or `left - right`. */
  mayCancel(left: Value, right: Value, rightSign: number): boolean {
    const inRight = this.sharedTermsOf(right, rightSign);
    // This settles a long sum of products at once.
    if (inRight?.size === 0) return false;
    const inLeft = this.sharedTermsOf(left, PLUS);
    if (!inLeft || !inRight) return inLeft?.size !== 0;
    return [...inRight].some(([term, signs]) => inLeft.has(term) && ((inLeft.get(term) as number) | signs) === BOTH);
  }

  /** Those that could also be in another sum. `undefined` if there are too many to tell. */
  private sharedTermsOf(sum: Value, firstSign: number): Terms | undefined {
    const seen: Terms = new Map();
    const pending = [{ value: sum, sign: firstSign, isDirect: true }];
    for (const { value, sign, isDirect } of pending) {
      if (pending.length > MOST_STEPS) return undefined;
      if (isConstant(value)) {
        if (isDirect) seen.set("constant", BOTH);
        continue;
      }
      const key = value.op === "get" ? value.local : value;
      const before = seen.get(key) ?? 0;
      if (before & sign) continue;
      seen.set(key, before | sign);
      const [left, right] = value.args;
      if (isSum(value) || value.op === "neg")
        pending.push({ value: left, sign: value.op === "neg" ? BOTH - sign : sign, isDirect });
      if (isSum(value)) pending.push({ value: right, sign: value.op === "sub" ? BOTH - sign : sign, isDirect });
      const sources = value.op === "get" ? this.assignments.get(value.local) : CARRIERS.has(value.op) ? value.args : [];
      for (const source of sources ?? []) if (isSingle(source)) pending.push({ value: source, sign, isDirect: false });
    }
    const isShared = (term: Value | Local | "constant"): boolean => this.uses.get(term as Value) !== 1;
    return new Map([...seen].filter(([term]) => isShared(term)));
  }
}
