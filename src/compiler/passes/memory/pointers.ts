// A pointer that always points into the same variable becomes an offset into it. Any other becomes an address, on
// which an access branches.

import { type Access, bufferShapeOf, type Layout } from "../../analysis/layout.js";
import { type Holder, mayBeIn, onlyRoot, type PointsTo, reachedBy } from "../../analysis/points-to.js";
import { type Builder, TRUE, u32 } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { LogRecord } from "../../ir/host-words.js";
import type { CompareOp, Func, Instr, InstrOf, Local, Storage, Value, Variable } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { accessBytes, I32, type ScalarKind, type Type, U32 } from "../../ir/types.js";
import { accessedType, isAccess } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import { addTo, entry } from "../../maps.js";
import type { Target } from "../../target.js";
import { atomicOn, loadFrom, storeTo } from "./access.js";
import { type Extent, fixedAddress } from "./address-space.js";
import { appendRecord } from "./log.js";
import { inBytes, inWholeUnits, type Offset, plus, ZERO } from "./offsets.js";

import { reportStray, type Suspect } from "./stray-accesses.js";

export interface MemorySettings {
  readonly target: Target;
  readonly checkBounds: boolean;
  /** Only for a kernel. */
  readonly launch?: LaunchShape;
  /** Whether a narrow store may join those of its neighbours in the subgroup. */
  readonly together?: boolean;
}

export class PointerLowering extends Rewriter {
  private extents = new Map<Variable, Extent>();
  /** For each old pointer: its offset in its only variable, or else its address. */
  private readonly offsets = new Map<Value, Offset>();
  private readonly locals = new Map<Local, Local>();

  constructor(
    private readonly func: Func,
    private readonly rootsOf: PointsTo,
    private readonly layout: Layout,
    private readonly settings: MemorySettings,
  ) {
    super();
  }

  /** `place` emits what says where each variable is. */
  lower(place: (b: Builder) => Map<Variable, Extent>): Func {
    const { func } = this;
    const params = func.params.map((old) => {
      if (!old.type.space || !func.procedure) return old;
      const word = { ...old, type: U32 };
      this.offsets.set(old, plus(ZERO, word));
      return word;
    });
    const body = this.collect(() => {
      this.extents = place(this);
      this.inline(func.body);
    });
    return { ...func, params, result: func.result.space ? U32 : func.result, body };
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const [first, second] = instr.args;
    if (instr.op === "offset") {
      this.offsets.set(instr, plus(this.offsetOf(first), args[1], instr.stride));
      return undefined;
    }
    if (instr.type.space) {
      this.offsets.set(instr, plus(ZERO, this.pointerValue(instr, args)));
      return undefined;
    }
    if (isAccess(instr)) return this.access(instr, args);
    if (instr.op === "call") return this.lowerCall(instr, args);
    if (instr.op === "position") return inWholeUnits(this, this.offsetOf(first), instr.unit);
    if (instr.op === "printf") return this.printf(instr, args);
    if (instr.op === "sub" && first.op === "bitcast" && second.op === "bitcast" && first.args[0].type.space) {
      if (this.shareRoot(first.args[0], second.args[0]))
        return this.convert(this.distance(first.args[0], second.args[0]), instr.type);
    }
    if (!first?.type.space) return this.copy(instr, args);
    if (isCompare(instr)) return this.comparePointers(instr.op, first, second);
    if (instr.op === "return") return this.copy(instr, [this.heldAs(this.func, first)]);
    if (instr.op !== "set") return this.bitcast(this.addressOf(first), instr.type);
    this.set(this.localFor(instr.local), this.heldAs(instr.local, first));
    return undefined;
  }

  private pointerValue(instr: Instr, args: readonly Value[]): Value {
    const [first, second, third] = instr.args;
    if (instr.op === "get") return this.get(this.localFor(instr.local));
    if (instr.op === "select") return this.select(args[0], this.heldAs(instr, second), this.heldAs(instr, third));
    if (instr.op === "load") return this.access(instr, args) as Value;
    if (instr.op === "call") return this.lowerCall(instr, args);
    if (instr.op === "convert") return this.select(this.isInSpace(first, instr.type), this.addressOf(first), 0);
    return first.type.space ? this.heldAs(instr, first) : this.bitcast(args[0], U32);
  }

  private lowerCall(call: InstrOf<"call">, args: readonly Value[]): Value {
    const words = call.args.map((old, at) => (old.type.space ? this.heldAs(call.callee.params[at], old) : args[at]));
    return this.emit({ ...call, type: call.type.space ? U32 : call.type, args: words });
  }

  private isInSpace(pointer: Value, type: Type): Value {
    const roots = [...this.rootsOf(pointer)];
    const inSpace = roots.filter(mayBeIn(type));
    if (inSpace.length === roots.length) return TRUE;
    const address = this.addressOf(pointer);
    const extents = inSpace.flatMap((root) => (root ? [this.extentOf(root)] : []));
    return this.any(
      extents.map(({ base, arrayBytes }) => this.compare("le", this.binary("sub", address, base), arrayBytes)),
    );
  }

  private localFor(old: Local): Local {
    return entry(this.locals, old, () => ({ name: old.name, type: U32 }));
  }

  private offsetOf(pointer: Value): Offset {
    return this.offsets.get(pointer) ?? ZERO;
  }

  private extentOf(variable: Variable): Extent {
    return this.extents.get(variable) as Extent;
  }

  /** The word that `holder` keeps for a pointer. */
  private heldAs(holder: Holder, pointer: Value): Value {
    return onlyRoot(this.rootsOf(holder)) ? inBytes(this, this.offsetOf(pointer)) : this.addressOf(pointer);
  }

  private addressOf(pointer: Value): Value {
    const root = onlyRoot(this.rootsOf(pointer));
    const bytes = inBytes(this, this.offsetOf(pointer));
    return root ? this.binary("add", this.startAddress(root), bytes) : bytes;
  }

  private startAddress(variable: Variable): Value {
    const { base, start } = this.extentOf(variable);
    return this.binary("add", base, inBytes(this, start));
  }

  private shareRoot(a: Value, b: Value): boolean {
    const root = b.type.space && onlyRoot(this.rootsOf(a));
    return !!root && root === onlyRoot(this.rootsOf(b));
  }

  private distance(a: Value, b: Value): Value {
    return this.convert(this.binary("sub", inBytes(this, this.offsetOf(a)), inBytes(this, this.offsetOf(b))), I32);
  }

  private comparePointers(op: CompareOp, a: Value, b: Value): Value {
    // Signed, because loops that run backwards stop one element before the start.
    if (this.shareRoot(a, b)) return this.compare(op, this.distance(a, b), 0);
    const isNull = (pointer: Value, other: Value): boolean => pointer.op === "const" && !this.rootsOf(other).has(null);
    if (isNull(a, b) || isNull(b, a)) return this.compare(op, u32(Number(isNull(b, a))), u32(Number(isNull(a, b))));
    return this.compare(op, this.addressOf(a), this.addressOf(b));
  }

  private access(instr: Access, args: readonly Value[]): Value | undefined {
    const pointer = instr.args[0];
    const accessed = accessedType(instr);
    const type = accessed.space ? U32 : accessed;
    const operands = instr.args.slice(1).map((old, index) => (old.type.space ? this.addressOf(old) : args[index + 1]));
    const known = this.layout.congruenceOf(instr);
    const perform = (storage: Storage, offset: Offset): Value | undefined => {
      const place = { storage, offset, known, together: this.settings.together };
      if (instr.op === "load") return loadFrom(this, place, type);
      if (instr.op === "atomic") return atomicOn(this, place, instr.fn, operands);
      storeTo(this, place, operands[0], instr.align);
      return undefined;
    };

    const only = onlyRoot(this.rootsOf(pointer));
    if (only && !this.isGuarded(only) && reachedBy(instr, this.rootsOf).length) {
      const offset = this.offsetOf(pointer);
      const { storage, start } = this.extentOf(only);
      return perform(storage, { terms: [...start.terms, ...offset.terms], constant: offset.constant });
    }

    const result = instr.op === "store" ? undefined : this.local("loaded", this.constant(type, 0));
    this.whereInside(instr, (storage, inArray) => {
      const value = perform(storage, inArray);
      if (result) this.set(result, value as Value);
    });
    return result && this.get(result);
  }

  /** Tests an access against each array that it may be in, and emits `perform` under each test. */
  private whereInside(instr: Access, perform: (storage: Storage, offset: Offset) => void): void {
    const [pointer] = instr.args;
    const roots = this.rootsOf(pointer);
    const only = onlyRoot(roots);
    const position = inBytes(this, this.offsetOf(pointer));
    const relativeTo = (root: Variable): Value =>
      only ? position : this.binary("sub", position, this.startAddress(root));
    const candidates = new Map<Storage, Variable[]>();
    for (const root of reachedBy(instr, this.rootsOf)) addTo(candidates, this.extentOf(root).storage, root);

    const tests = Array.from(candidates, ([storage, variables]) => {
      const { base, arrayBytes, start } = this.extentOf(variables[0]);
      const inArray = only ? this.binary("add", inBytes(this, start), position) : this.binary("sub", position, base);
      const inside = this.isGuarded(variables[0])
        ? this.any(variables.map((root) => this.fits(root, relativeTo(root), accessBytes(accessedType(instr)))))
        : this.compare("lt", inArray, arrayBytes);
      this.if(inside, () => perform(storage, plus(ZERO, inArray)));
      return inside;
    });
    if (!this.settings.checkBounds) return;
    this.if(this.not(this.any(tests)), () => {
      const suspects: Suspect[] = [...candidates.values()]
        .flat()
        .map((variable) => ({ variable, offset: relativeTo(variable), bytes: this.extentOf(variable).bytes }));
      if (!suspects.length || roots.has(null)) suspects.push({ offset: position });
      reportStray(this, instr, suspects);
    });
  }

  private isGuarded(variable: Variable): boolean {
    const { checkBounds, launch } = this.settings;
    const isImage = variable.argument !== undefined && launch?.args[variable.argument].kind === "image";
    return !isImage && (checkBounds || !!bufferShapeOf(variable, launch)?.packed);
  }

  private fits(variable: Variable, offset: Value, size: number): Value {
    const { bytes } = this.extentOf(variable);
    return this.binary(
      "and",
      this.compare("ge", bytes, size),
      this.compare("le", offset, this.binary("sub", bytes, size)),
    );
  }

  private printf(instr: InstrOf<"printf">, args: readonly Value[]): Value {
    const roots = new Set(instr.args.flatMap((arg) => (arg.type.space ? [...this.rootsOf(arg)] : [])));
    const record: LogRecord = {
      kind: "printf",
      format: instr.format,
      args: instr.args.map(({ type }) => ({ scalar: type.kind as ScalarKind | "pointer", lanes: type.lanes })),
      strings: [...roots].flatMap((root) =>
        root?.bytes && root.space === "constant"
          ? [{ address: fixedAddress(this.extentOf(root)), bytes: root.bytes }]
          : [],
      ),
    };
    const values = instr.args.map((old, index) => {
      if (old.type.space) return this.addressOf(old);
      return old.type.kind === "bool" ? this.convert(args[index], U32) : args[index];
    });
    return this.select(appendRecord(this, record, values), this.constant(I32, 0), -1);
  }
}
