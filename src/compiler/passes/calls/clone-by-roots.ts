// Gives a procedure a clone for each set of variables that its pointer arguments point into. The clone names those
// variables itself, and takes an index into each. This is Tint's DirectVariableAccess, for pointers with arithmetic.
// A pointer that may point into several variables stays a parameter, and later becomes an address.

import { alignmentOf, analyseCongruences } from "../../analysis/congruence.js";
import { analysePointers, onlyRoot } from "../../analysis/points-to.js";
import { addressOf } from "../../ir/builder.js";
import type { Func, Instr, InstrOf, Value, Variable } from "../../ir/nodes.js";
import { callsProcedure } from "../../ir/procedures.js";
import { Rewriter } from "../../ir/rewrite.js";
import { U32 } from "../../ir/types.js";
import { fixedPlace, isProcedureCall, sizeOfBody, uncast, walk } from "../../ir/walk.js";
import { LIMITS } from "../../limits.js";
import { entry, Numbering } from "../../maps.js";
import type { Target } from "../../target.js";
import { optimise } from "../optimise/index.js";
import { cloneWithArguments, tooLarge } from "./inline.js";

type Call = InstrOf<"call">;

/** What is known of an argument that is a pointer with one root. */
interface Place {
  readonly root: Variable;
  /** The bytes that its index counts in. */
  unit: number;
  /** Its offset, if that is the same constant in every call. It then needs no index. */
  fixed?: number;
}

type Signature = (Place | undefined)[];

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
      const offsets = instr.args.map((arg) => fixedPlace(uncast(arg))?.offset);
      const signature = entry(byRoots, key, () =>
        roots.map((root, at) => root && { root, unit: 16, fixed: offsets[at] }),
      );
      for (const [at, place] of signature.entries()) {
        if (!place) continue;
        place.unit = Math.min(place.unit, alignmentOf(congruenceOf(uncast(instr.args[at]))));
        if (place.fixed !== offsets[at]) place.fixed = undefined;
      }
      signatures.set(instr, signature);
    });
    return signatures;
  }

  private clone(callee: Func, signature: Signature): Func {
    const places = signature.map((place) => place && `${this.numbers.of(place.root)}/${place.unit}/${place.fixed}`);
    return entry(this.clones, `${this.numbers.of(callee)} ${places}`, () => {
      this.size += sizeOfBody(callee.body);
      if (this.size > LIMITS.instructions) throw tooLarge(this.kernel);
      const clone = cloneWithArguments(callee, (b, { index, type }, addParam) => {
        const place = signature[index];
        if (!place) return addParam(type);
        const { root, fixed, unit } = place;
        const start = addressOf(root);
        return b.bitcast(fixed === undefined ? b.offset(start, addParam(U32), unit) : b.offset(start, fixed), type);
      });
      return this.cloneCallees(optimise(clone, this.target));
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
    const indices = signature.flatMap((place, at) => {
      if (!place) return [args[at]];
      const position = { op: "position", type: U32, args: [uncast(args[at])], unit: place.unit } as const;
      return place.fixed === undefined ? [this.emit(position)] : [];
    });
    return this.call(this.cloneFor(instr as Call, signature), indices);
  }
}
