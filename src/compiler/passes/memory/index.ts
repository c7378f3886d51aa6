// Removes pointers. One that always points into the same variable becomes an offset into it, and any other an
// address, on which an access branches. Also here, because they need addresses: bounds checks and `printf`.

import { type Access, bufferShapeOf, chooseLayout, type Layout } from "../../analysis/layout.js";
import { analysePointers, onlyRoot, type PointsTo } from "../../analysis/points-to.js";
import { FALSE, u32 } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { LogRecord } from "../../ir/host-words.js";
import type { CompareOp, Func, Instr, InstrOf, Local, Storage, Value, Variable } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { accessBytes, I32, type ScalarKind, U32 } from "../../ir/types.js";
import { accessedType, contains, isAccess, walk } from "../../ir/walk.js";
import type { LaunchShape, Target } from "../../launch.js";
import { addTo, entry } from "../../maps.js";
import { atomicOn, loadFrom, storeTo } from "./access.js";
import { type Extent, fixedAddress, placeVariables } from "./address-space.js";
import { refuseForeignPointers } from "./foreign-pointers.js";
import { appendRecord } from "./log.js";
import { inBytes, type Offset, plus, ZERO } from "./offsets.js";

export interface MemorySettings {
  readonly target: Target;
  readonly checkBounds: boolean;
  /** Only for a kernel. */
  readonly launch?: LaunchShape;
}

export interface LoweredMemory {
  readonly func: Func;
  readonly writtenArguments: readonly number[];
  readonly addressedArguments: readonly number[];
}

export function lowerMemory(func: Func, settings: MemorySettings): LoweredMemory {
  if (!contains(func.body, (instr) => instr.op === "printf" || instr.args.some((arg) => arg.type.space))) {
    return { func, writtenArguments: [], addressedArguments: [] };
  }
  const rootsOf = analysePointers(func.body);
  refuseForeignPointers(func.body);
  const layout = chooseLayout(func.body, rootsOf, settings.launch, settings.target);
  const written = new Set<Variable>();
  const addressed = new Set<Variable>();
  walk(func.body, (instr) => {
    if (!isAccess(instr)) return;
    const roots = rootsOf(instr.args[0]);
    for (const root of roots) {
      if (root && instr.op !== "load") written.add(root);
      if (root && roots.size > 1) addressed.add(root);
    }
  });
  const lowering = new MemoryLowering(rootsOf, layout, settings);
  const body = lowering.collect(() => {
    lowering.extents = placeVariables(lowering, layout, settings.launch, addressed);
    lowering.inline(func.body);
  });
  const argumentsOf = (variables: Set<Variable>): number[] =>
    [...variables].flatMap((variable) =>
      bufferShapeOf(variable, settings.launch) ? [variable.argument as number] : [],
    );
  return {
    func: { ...func, body },
    writtenArguments: argumentsOf(written),
    addressedArguments: argumentsOf(addressed),
  };
}

class MemoryLowering extends Rewriter {
  extents = new Map<Variable, Extent>();
  /** For each old pointer: its offset in its only variable, or else its address. */
  private readonly offsets = new Map<Value, Offset>();
  private readonly locals = new Map<Local, Local>();

  constructor(
    private readonly rootsOf: PointsTo,
    private readonly layout: Layout,
    private readonly settings: MemorySettings,
  ) {
    super();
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
    if (instr.op === "printf") return this.printf(instr, args);
    if (instr.op === "sub" && first.op === "bitcast" && second.op === "bitcast" && first.args[0].type.space) {
      if (this.shareRoot(first.args[0], second.args[0]))
        return this.convert(this.distance(first.args[0], second.args[0]), instr.type);
    }
    if (!first?.type.space) return this.copy(instr, args);
    if (isCompare(instr)) return this.comparePointers(instr.op, first, second);
    if (instr.op !== "set") return this.bitcast(this.addressOf(first), instr.type);
    this.set(this.localFor(instr.local), this.heldAs(instr.local, first));
    return undefined;
  }

  private pointerValue(instr: Instr, args: readonly Value[]): Value {
    const [first, second, third] = instr.args;
    if (instr.op === "get") return this.get(this.localFor(instr.local));
    if (instr.op === "select") return this.select(args[0], this.heldAs(instr, second), this.heldAs(instr, third));
    if (instr.op === "load") return this.access(instr, args) as Value;
    return first.type.space ? this.heldAs(instr, first) : this.bitcast(args[0], U32);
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
  private heldAs(holder: Value | Local, pointer: Value): Value {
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
      const place = { storage, offset, known };
      if (instr.op === "load") return loadFrom(this, place, type);
      if (instr.op === "atomic") return atomicOn(this, place, instr.fn, operands);
      storeTo(this, place, operands[0], instr.align);
      return undefined;
    };

    const roots = this.rootsOf(pointer);
    const only = onlyRoot(roots);
    const offset = this.offsetOf(pointer);
    if (only && !this.isGuarded(only)) {
      const { storage, start } = this.extentOf(only);
      return perform(storage, { terms: [...start.terms, ...offset.terms], constant: offset.constant });
    }

    const candidates = new Map<Storage, Variable[]>();
    for (const root of roots) if (root) addTo(candidates, this.extentOf(root).storage, root);
    const result = instr.op === "store" ? undefined : this.local("loaded", this.constant(type, 0));
    const position = inBytes(this, offset);
    const relativeTo = (root: Variable): Value =>
      only ? position : this.binary("sub", position, this.startAddress(root));
    let found: Value = FALSE;
    for (const [storage, variables] of candidates) {
      const { base, arrayBytes, start } = this.extentOf(variables[0]);
      const inArray = only ? this.binary("add", inBytes(this, start), position) : this.binary("sub", position, base);
      const inside = this.isGuarded(variables[0])
        ? variables.reduce<Value>(
            (any, root) => this.binary("or", any, this.fits(root, relativeTo(root), accessBytes(type))),
            FALSE,
          )
        : this.compare("lt", inArray, arrayBytes);
      found = this.binary("or", found, inside);
      this.if(inside, () => {
        const value = perform(storage, plus(ZERO, inArray));
        if (result) this.set(result, value as Value);
      });
    }
    if (this.settings.checkBounds)
      this.if(this.not(found), () => this.reportStray(instr, [...candidates.values()].flat(), position, relativeTo));
    return result && this.get(result);
  }

  private isGuarded(variable: Variable): boolean {
    const { checkBounds, launch } = this.settings;
    const shape = variable.argument === undefined ? undefined : launch?.args[variable.argument];
    return shape?.kind !== "image" && (checkBounds || (shape?.kind === "buffer" && !!shape.packed));
  }

  private fits(variable: Variable, offset: Value, size: number): Value {
    const { bytes } = this.extentOf(variable);
    return this.binary(
      "and",
      this.compare("ge", bytes, size),
      this.compare("le", offset, this.binary("sub", bytes, size)),
    );
  }

  /** Blames the variable that the address is nearest to. */
  private reportStray(
    instr: Access,
    roots: readonly Variable[],
    position: Value,
    relativeTo: (root: Variable) => Value,
  ): void {
    const report = (root: Variable | undefined, offset: Value): void => {
      const record: LogRecord = {
        kind: "outOfBounds",
        object: root?.name ?? "a null pointer",
        argument: root?.argument,
        access: instr.op === "load" ? "read" : "write",
        accessBytes: accessBytes(accessedType(instr)),
        at: instr.at,
      };
      appendRecord(this, record, [offset, ...[0, 1, 2].map((dimension) => this.workItem("globalId", dimension))]);
    };
    const suspects = roots.map((root) => {
      const offset = relativeTo(root);
      const pastEnd = this.binary("sub", offset, this.extentOf(root).bytes);
      return {
        root: root as Variable | undefined,
        offset,
        gap: this.intrinsic("min", [this.unary("neg", offset), pastEnd]),
      };
    });
    if (!roots.length || this.rootsOf(instr.args[0]).has(null))
      suspects.push({ root: undefined, offset: position, gap: position });
    const least = suspects.map(({ gap }) => gap).reduce((a, b) => this.intrinsic("min", [a, b]));
    this.block("report", (done) => {
      for (const { root, offset, gap } of suspects) {
        this.if(this.compare("eq", gap, least), () => {
          report(root, offset);
          this.break(done);
        });
      }
    });
  }

  private printf(instr: InstrOf<"printf">, args: readonly Value[]): Value {
    const roots = new Set(instr.args.flatMap((arg) => (arg.type.space ? [...this.rootsOf(arg)] : [])));
    const record: LogRecord = {
      kind: "printf",
      format: instr.format,
      args: instr.args.map(({ type }) => ({ scalar: type.kind as ScalarKind | "pointer", lanes: type.lanes })),
      strings: [...roots].flatMap((root) =>
        root?.bytes ? [{ address: fixedAddress(this.extentOf(root)), bytes: root.bytes }] : [],
      ),
    };
    const values = instr.args.map((old, index) => {
      if (old.type.space) return this.addressOf(old);
      return old.type.kind === "bool" ? this.convert(args[index], U32) : args[index];
    });
    return this.select(appendRecord(this, record, values), this.constant(I32, 0), -1);
  }
}
