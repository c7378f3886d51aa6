// Gives a fence on global memory as much effect as WGSL allows. It has no fence between work-groups, but a GPU cannot
// issue an access before its address is known. So each access before a fence is made to give a result, and the
// addresses after it are computed from those results. WGSL promises nothing of this, so the front end still warns.

import { memoryOf } from "../../analysis/layout.js";
import { analysePointers } from "../../analysis/points-to.js";
import { toWords } from "../../ir/bits.js";
import { addressOf, u32 } from "../../ir/builder.js";
import type { Atomic, Body, Func, Instr, Load, Local, Store, Value, Variable } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { accessBytes, U32 } from "../../ir/types.js";
import { isAccess, walk } from "../../ir/walk.js";
import type { LaunchShape } from "../../launch.js";
import type { Compilation } from "../pass.js";
import { after, disguised, usedValues } from "./dependencies.js";

const isFence = (instr: Instr): boolean => instr.op === "barrier" && !!instr.ordersOnly;
const isAtomicOrVolatile = (instr: Instr): boolean => isAccess(instr) && (instr.op === "atomic" || !!instr.volatile);

interface Plan {
  /** The accesses that must come after the fences before them. */
  readonly gated: ReadonlySet<Instr>;
  /** Those of them that a later fence must wait for, and the barriers that must. */
  readonly awaited: ReadonlySet<Instr>;
}

export function orderAccesses(func: Func, { launch }: Compilation): Func {
  return new Ordering(planOrder(func, launch)).order(func);
}

/**
 * Only a _channel_ can carry data between work-items: a buffer that is written before a fence, and read after a _signal_,
 * which is an atomic or volatile access to global memory. Other buffers are left as they are.
 */
function planOrder({ body }: Func, launch: LaunchShape): Plan {
  const rootsOf = analysePointers(body);
  const memoriesOf = (instr: Instr): (Variable | number)[] =>
    [...(isAccess(instr) ? rootsOf(instr.args[0]) : [])].flatMap((root) =>
      root?.space === "global" ? memoryOf(root, launch) : [],
    );
  const times = timesOf(body);
  const all = [...times.keys()];
  const timeOf = (instr: Instr | undefined): number => times.get(instr as Instr) ?? Number.POSITIVE_INFINITY;
  const isSignal = (instr: Instr): boolean => isAtomicOrVolatile(instr) && memoriesOf(instr).length > 0;
  const [firstSignal, lastFence] = [all.find(isSignal), all.findLast(isFence)].map(timeOf);
  const early = all.filter((instr) => timeOf(instr) <= lastFence);

  const used = usedValues(body);
  const read = new Set(all.filter((instr) => used.has(instr) && timeOf(instr) >= firstSignal).flatMap(memoriesOf));
  const written = early.filter((instr) => instr.op !== "load").flatMap(memoriesOf);
  const channels = new Set(written.filter((memory) => read.has(memory)));
  if (!channels.size) return { gated: new Set(), awaited: new Set() };

  const isOnChannel = (instr: Instr): boolean => memoriesOf(instr).some((memory) => channels.has(memory));
  const mustEnd = (instr: Instr): boolean =>
    isOnChannel(instr) || instr.op === "barrier" || (isSignal(instr) && used.has(instr));
  return {
    gated: new Set(all.filter((instr) => isOnChannel(instr) || isSignal(instr))),
    awaited: new Set(early.filter(mustEnd)),
  };
}

/** Every instruction in order, with its time. All of a loop is at one time, since any part of it may follow any other. */
function timesOf(body: Body): Map<Instr, number> {
  const times = new Map<Instr, number>();
  walk(body, (instr) => {
    if (times.has(instr)) return;
    const now = times.size;
    if (instr.op === "loop") walk([instr], (inner) => times.set(inner, now));
    else times.set(instr, now);
  });
  return times;
}

class Ordering extends Rewriter {
  /** Is known once every access so far has been performed. */
  private readonly performed: Local = { name: "performed", type: U32 };
  /** Zero, but not before all that came before the last fence has been performed. */
  private readonly gate: Local = { name: "gate", type: U32 };
  private readonly sink = addressOf({ name: "sink", space: "local", size: 4, align: 4 });

  constructor(private readonly plan: Plan) {
    super();
  }

  order(func: Func): Func {
    const body = this.collect(() => {
      for (const local of [this.performed, this.gate]) this.set(local, u32(0));
      this.inline(func.body);
    });
    return { ...func, body };
  }

  protected override visit(instr: Instr, args: readonly Value[]): Value | undefined {
    const isAwaited = this.plan.awaited.has(instr);
    if (instr.op === "barrier" && isAwaited) {
      const zero = after(this, this.get(this.performed));
      if (instr.ordersOnly) this.set(this.gate, zero);
      // Another work-item's fence covers what this one wrote before a barrier. The store never runs, but must be decided.
      else this.if(this.compare("ne", zero, 0), () => this.store(this.sink, zero, 4, undefined, true));
    }
    if (isFence(instr)) return undefined;
    if (!isAccess(instr) || !this.plan.gated.has(instr)) return this.copy(instr, args);
    const pointer = this.offset(args[0], this.get(this.gate), 16);
    if (instr.op === "store" && isAwaited) {
      for (const result of this.storeWithResults(instr, pointer, args[1])) this.await(result);
      return undefined;
    }
    const result = this.uncached(instr, [pointer, ...args.slice(1)]);
    if (isAwaited) this.await(result);
    return result;
  }

  /** A volatile access is an atomic in WGSL, and so passes the caches that work-groups do not share. */
  private uncached(instr: Load | Store | Atomic, args: readonly Value[]): Value {
    return this.emit(instr.op === "atomic" ? { ...instr, args } : { ...instr, args, volatile: true });
  }

  private storeWithResults(store: Store, pointer: Value, value: Value): Value[] {
    const { align, at } = store;
    const { type } = value;
    if (pointer.type.space === "global" && !type.space && align >= 4 && accessBytes(type) % 4 === 0)
      return toWords(this, value).map((word, i) => this.atomic("exchange", this.offset(pointer, i, 4), [word], at));
    this.uncached(store, [pointer, value]);
    return [this.load(type, disguised(this, pointer), align, at, true)];
  }

  private await(result: Value): void {
    for (const word of toWords(this, result))
      this.set(this.performed, this.binary("or", this.get(this.performed), word));
  }
}
