// Gives a procedure a clone for each set of variables that its pointer arguments point into. The clone names those
// variables itself, and takes an index into each. This is Tint's DirectVariableAccess, for pointers with arithmetic.
// A pointer that may point into several variables stays a parameter, and later becomes an address.

import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { analysePointers, onlyRoot } from "../../analysis/points-to.js";
import { addressOf, Builder, parameter } from "../../ir/builder.js";
import type { Func, Instr, InstrOf, Value, Variable } from "../../ir/nodes.js";
import { callsProcedure } from "../../ir/procedures.js";
import { Rewriter } from "../../ir/rewrite.js";
import { U32, VOID } from "../../ir/types.js";
import { isProcedureCall, sizeOfBody, uncast, walk } from "../../ir/walk.js";
import { LIMITS } from "../../limits.js";
import { entry, Numbering } from "../../maps.js";
import type { Target } from "../../target.js";
import { optimise } from "../optimise/index.js";
import { inlineCall, tooLarge } from "./inline.js";

type Call = InstrOf<"call">;

/** For each argument that is a pointer with one root: that root, and the bytes that its index counts in. */
type Signature = ({ readonly root: Variable; unit: number } | undefined)[];

export const cloneByRoots = (kernel: Func, target: Target): Func => new Cloner(kernel, target).cloneCallees(kernel);

class Cloner {
  private readonly clones = new Map<string, Func>();
  private readonly numbers = new Numbering<object>();
  private size = 0;

  constructor(
    private readonly kernel: Func,
    private readonly target: Target,
  ) {}

  cloneCallees(func: Func): Func {
    if (!callsProcedure(func)) return func;
    const signatures = this.signaturesIn(func);
    const shared = new Map<Variable, Variable>();
    for (const place of [...signatures.values()].flat()) {
      const root = place?.root;
      if (root?.space === "private" && !root.shared) entry(shared, root, () => ({ ...root, shared: true }));
    }
    const cloneFor = (call: Call, signature: Signature): Func =>
      this.clone(
        call.callee,
        signature.map((place) => place && { ...place, root: shared.get(place.root) ?? place.root }),
      );
    return optimise(new CallRewriter(signatures, shared, cloneFor).run(func), this.target);
  }

  /** Calls with the same roots share a signature, in the largest unit that suits them all. */
  private signaturesIn({ body }: Func): Map<Instr, Signature> {
    const rootsOf = analysePointers(body);
    const congruenceOf = analyseCongruences(body, () => 16);
    const byRoots = new Map<string, Signature>();
    const signatures = new Map<Instr, Signature>();
    walk(body, (instr) => {
      if (instr.op !== "call" || !isProcedureCall(instr)) return;
      const roots = instr.args.map((arg) => (arg.type.space ? onlyRoot(rootsOf(arg)) : undefined));
      const key = [instr.callee, ...roots].map((each) => each && this.numbers.of(each)).join();
      const signature = entry(byRoots, key, () => roots.map((root) => root && { root, unit: 16 }));
      for (const [index, place] of signature.entries()) {
        if (place) place.unit = Math.min(place.unit, alignmentOf(congruenceOf(uncast(instr.args[index]))));
      }
      signatures.set(instr, signature);
    });
    return signatures;
  }

  private clone(callee: Func, signature: Signature): Func {
    const places = signature.map((place) => place && `${this.numbers.of(place.root)}/${place.unit}`);
    return entry(this.clones, `${this.numbers.of(callee)} ${places}`, () => {
      this.size += sizeOfBody(callee.body);
      if (this.size > LIMITS.instructions) throw tooLarge(this.kernel);
      const params = callee.params.map(({ type, name = "" }, index) =>
        parameter(index, signature[index] ? U32 : type, name),
      );
      const b = new Builder();
      const body = b.collect(() => {
        const args = signature.map((place, index) =>
          place
            ? b.bitcast(b.offset(addressOf(place.root), params[index], place.unit), callee.params[index].type)
            : params[index],
        );
        const result = inlineCall(b, callee, args);
        if (callee.result !== VOID) b.return(result);
      });
      return this.cloneCallees(optimise({ ...callee, params, body }, this.target));
    });
  }
}

class CallRewriter extends Rewriter {
  constructor(
    private readonly signatures: ReadonlyMap<Instr, Signature>,
    private readonly shared: ReadonlyMap<Variable, Variable>,
    private readonly cloneFor: (call: Call, signature: Signature) => Func,
  ) {
    super();
  }

  override valueFor(old: Value): Value {
    const variable = old.op === "address" ? this.shared.get(old.variable) : undefined;
    return variable ? addressOf(variable) : super.valueFor(old);
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const signature = this.signatures.get(instr);
    if (!signature) return this.copy(instr, args);
    const indices = signature.map((place, index) =>
      place ? this.emit({ op: "position", type: U32, args: [uncast(args[index])], unit: place.unit }) : args[index],
    );
    return this.call(this.cloneFor(instr as Call, signature), indices);
  }
}
