// Functions that move data: vector loads and stores, shuffles, atomics and copies by a whole work-group.

import { u32 } from "../ir/builder.js";
import type { AtomicOp, Value } from "../ir/nodes.js";
import { accessBytes, isFloat, laneBytes, type Type, typeOf, U32, unsignedOf, VOID, withKind } from "../ir/types.js";
import { GLOBAL_MEM_FENCE } from "../memory-orders.js";
import { roundToFloat } from "./conversions.js";
import { groupSize, linearLocalId } from "./groups.js";
import type { Expanders, Site } from "./site.js";

export function expandVectorAccess(site: Site, ...args: Value[]): Value {
  const { b, name, at } = site;
  const [index, base] = args.slice(-2);
  const stored = name.startsWith("vstore") ? args[0] : undefined;
  const type = stored?.type ?? site.type;
  const inMemory = name.includes("half") ? withKind(type, "f16") : type;
  const aligned = name.includes("a_half");
  const stride = laneBytes(inMemory) * (aligned && type.lanes === 3 ? 4 : type.lanes);
  const align = aligned ? stride : laneBytes(inMemory);
  const pointer = b.offset(base, index, stride);
  if (!stored) return b.convert(b.load(inMemory, pointer, align, at), type);
  const mode = /_rt.$/.exec(name)?.[0] ?? "";
  b.store(pointer, inMemory === type ? stored : roundToFloat(site, stored, inMemory, mode), align, at);
  return stored;
}

const RENAMED_ATOMICS: Record<string, AtomicOp | undefined> = {
  inc: "add",
  dec: "sub",
  xchg: "exchange",
  cmpxchg: "compareExchange",
};

export function expandAtomic({ b, name, type, at }: Site, pointer: Value, ...operands: Value[]): Value {
  const suffix = name.slice(name.indexOf("_") + 1);
  const word = isFloat(type) ? unsignedOf(type) : type;
  const words = operands.length ? operands.map((operand) => b.bitcast(operand, word)) : [b.constant(word, 1)];
  return b.bitcast(b.atomic(RENAMED_ATOMICS[suffix] ?? (suffix as AtomicOp), pointer, words, at), type);
}

function shuffle({ b }: Site, ...args: Value[]): Value {
  const [first, second] = args.slice(0, -1);
  const { lanes } = first.type;
  const picked = b.lanes(args[args.length - 1]).map((choice) => {
    const index = b.convert(choice, U32);
    const lane = b.binary("and", index, lanes - 1);
    const value = b.extract(first, lane);
    return second ? b.select(b.compare("eq", b.binary("and", index, lanes), 0), value, b.extract(second, lane)) : value;
  });
  return b.construct(picked);
}

const KINDS = { char: "i8", short: "i16", int: "i32", long: "i64", half: "f16", float: "f32", double: "f64" } as const;

/** From a signature that starts as in `local ushort3*`. A vector of three is copied with its padding. */
function copiedType(signature: string): Type {
  const [, unsigned, scalar, lanes] = / (u?)([a-z]+)(\d*)\*/.exec(signature) as string[];
  const type = typeOf(KINDS[scalar as keyof typeof KINDS], lanes === "3" ? 4 : Number(lanes || 1));
  return unsigned ? unsignedOf(type) : type;
}

/** The work-items share the elements out and copy them at once, so waiting for the event is only a barrier. */
function copyByGroup(site: Site, to: Value, from: Value, count: Value, stride: Value, event: Value): Value {
  const { b, signature, at } = site;
  const type = copiedType(signature);
  const bytes = accessBytes(type);
  const next = b.local("copied", linearLocalId(site));
  b.loop((exit) => {
    const index = b.get(next);
    b.if(b.compare("ge", index, count), () => b.break(exit));
    const [target, source] = [to, from].map((base) =>
      b.offset(base, base.type.space === "global" ? b.binary("mul", index, stride) : index, bytes),
    );
    b.store(target, b.load(type, source, bytes, at), bytes, at);
    b.set(next, b.binary("add", index, groupSize(site)));
  });
  return event;
}

export const MEMORY: Expanders = {
  shuffle,
  shuffle2: shuffle,
  async_work_group_copy: (site, to, from, count, event) => copyByGroup(site, to, from, count, u32(1), event),
  async_work_group_strided_copy: copyByGroup,
  wait_group_events: ({ call }) => call("barrier", [u32(GLOBAL_MEM_FENCE)], VOID),
  prefetch: (_site, pointer) => pointer,
};
