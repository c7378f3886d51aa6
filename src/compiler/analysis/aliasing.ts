// Which accesses may touch the same bytes, and what may read or change the bytes of one. Two accesses are apart if
// they are in different memories, a constant distance from each other, or in different fields of an array of structs.

import type { Func, Instr, Value, Variable } from "../ir/nodes.js";
import { accessBytes } from "../ir/types.js";
import {
  accessedType,
  baseOf,
  contains,
  hasEffect,
  isAccess,
  isCollective,
  isCompound,
  isExit,
  isProcedureCall,
  walk,
} from "../ir/walk.js";
import type { LaunchShape } from "../launch.js";
import { entry } from "../maps.js";
import { memoryOf } from "./layout.js";
import { linearForms } from "./linear.js";
import { analysePointers, type PointsTo } from "./points-to.js";

/** A variable, or the binding that several buffer arguments may share. */
type Memory = Variable | number;

/** The bytes that one access touches. */
export interface Footprint {
  /** Where it may be. Absent if that is not known. */
  readonly memories?: readonly Memory[];
  readonly isPrivate: boolean;
  /** Within one trip of any loop, accesses of one family count `start` and `end` from the same point. */
  readonly family: string;
  readonly start: number;
  readonly end: number;
  /** It starts `field` bytes after `base`, plus some multiple of `stride`. */
  readonly base: Value | Variable;
  readonly stride: number;
  readonly field: number;
}

/** Whether other work-items may see this one's stores from here on, or it theirs. Any unfamiliar effect counts. */
export function synchronises(instr: Instr): boolean {
  if (instr.op === "load" || instr.op === "store") return instr.volatile === true;
  if (instr.op === "set" || isCompound(instr) || isExit(instr)) return false;
  return hasEffect(instr) || isCollective(instr);
}

/** Whether the work-items that run it must get there together, or can tell which others did. */
export const isMeeting = (instr: Instr): boolean =>
  instr.op === "barrier" || instr.op === "collective" || isCollective(instr) || isProcedureCall(instr);

/** Whether `mayRead` or `mayWrite` can hold for an instruction. */
export const concernsMemory = (instr: Instr): boolean => isAccess(instr) || synchronises(instr);

export const mayShareMemory = ({ memories: a }: Footprint, { memories: b }: Footprint): boolean =>
  !a || !b || a.some((memory) => b.includes(memory));

export const isSamePlace = (a: Footprint, b: Footprint): boolean =>
  a.family === b.family && a.start === b.start && a.end === b.end;

export const covers = (outer: Footprint, inner: Footprint): boolean =>
  outer.family === inner.family && outer.start <= inner.start && inner.end <= outer.end;

const greatestDivisor = (a: number, b: number): number => (b ? greatestDivisor(b, a % b) : a);

export function mayOverlap(a: Footprint, b: Footprint): boolean {
  if (a.family === b.family) return a.start < b.end && b.start < a.end;
  if (!mayShareMemory(a, b)) return false;
  const stride = a.base === b.base ? greatestDivisor(a.stride, b.stride) : 0;
  if (!stride) return true;
  const distance = (((b.field - a.field) % stride) + stride) % stride;
  return distance < a.end - a.start || distance + b.end - b.start > stride;
}

export class Aliasing {
  private readonly formOf = linearForms();
  private readonly footprints = new Map<Instr, Footprint>();
  private isAlone: boolean | undefined;
  private pointers: PointsTo | undefined;
  private written: Set<Memory | undefined> | undefined;

  /** `func` is a kernel or one of its procedures, with the arguments bound for `launch`. */
  constructor(
    private readonly func: Func,
    private readonly launch: LaunchShape,
  ) {}

  footprintOf(access: Instr): Footprint {
    return entry(this.footprints, access, () => {
      const [pointer] = access.args;
      const { family, constant } = this.formOf(pointer);
      const base = baseOf(pointer);
      let [stride, field] = [0, 0];
      for (let step = pointer; step.op === "offset"; step = step.args[0]) {
        const index = step.args[1];
        if (index.op === "const") field += (Number(index.value) | 0) * step.stride;
        else stride = greatestDivisor(Math.abs(step.stride), stride);
      }
      return {
        memories: this.memoriesBehind(base),
        isPrivate: pointer.type.space === "private",
        family,
        start: constant,
        end: constant + accessBytes(accessedType(access)),
        base: base.op === "address" ? base.variable : base,
        stride,
        field,
      };
    });
  }

  /** Whether the bytes may differ after `instr`. It does not look inside a compound instruction. */
  mayWrite(instr: Instr, footprint: Footprint): boolean {
    if (synchronises(instr) && (!footprint.isPrivate || isProcedureCall(instr))) return !this.isReadOnly(footprint);
    return isAccess(instr) && instr.op !== "load" && mayOverlap(this.footprintOf(instr), footprint);
  }

  /** Whether `instr` may need the bytes to be up to date, for itself or for other work-items. */
  mayRead(instr: Instr, footprint: Footprint): boolean {
    if (synchronises(instr) && (!footprint.isPrivate || isProcedureCall(instr))) return true;
    return isAccess(instr) && instr.op !== "store" && mayOverlap(this.footprintOf(instr), footprint);
  }

  /** Whether no work-item of the launch stores to the memory. */
  private isReadOnly({ memories }: Footprint): boolean {
    if (!this.seesEverything()) return false;
    this.written ??= this.findWritten();
    const { written } = this;
    return !!memories && !written.has(undefined) && !memories.some((memory) => written.has(memory));
  }

  private seesEverything(): boolean {
    this.isAlone ??= !this.func.procedure && !contains(this.func.body, isProcedureCall);
    return this.isAlone;
  }

  private findWritten(): Set<Memory | undefined> {
    const written = new Set<Memory | undefined>();
    walk(this.func.body, (instr) => {
      // What `volatile` marks may be changed from outside the launch.
      const changes = isAccess(instr) && (instr.op !== "load" || instr.volatile);
      if (changes) for (const memory of this.footprintOf(instr).memories ?? [undefined]) written.add(memory);
    });
    return written;
  }

  private memoriesBehind(base: Value): Memory[] | undefined {
    if (base.op === "address") return [memoryOf(base.variable, this.launch)];
    this.pointers ??= analysePointers(this.func.body);
    const roots = this.pointers(base);
    // Such a pointer may have come from another function, which this one does not see.
    if (roots.has(null) && !this.seesEverything()) return undefined;
    const memories = [...roots].flatMap((root) => (root ? [memoryOf(root, this.launch)] : []));
    return memories.length ? memories : undefined;
  }
}
