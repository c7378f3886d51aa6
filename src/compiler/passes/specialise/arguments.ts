// Specialises a kernel for a launch: its parameters become addresses, constants or words from the host, and the
// sizes that the launch fixes become constants. Image parameters stay.

import { fromWords } from "../../ir/bits.js";
import { addressOf, type Builder, u32 } from "../../ir/builder.js";
import type { Func, InstrOf, Param, Value } from "../../ir/nodes.js";
import { mapWithProcedures } from "../../ir/procedures.js";
import { Rewriter } from "../../ir/rewrite.js";
import { accessBytes, laneBytes, laneOf, type Type, U32 } from "../../ir/types.js";
import type { ArgumentShape, LaunchShape } from "../../launch.js";
import type { ArgumentInfo, KernelInfo } from "../../program.js";

export function bindArguments(func: Func, kernel: KernelInfo, launch: LaunchShape): Func {
  const binder = new FixedQueries(launch);
  const body = binder.collect(() => {
    for (const [index, param] of func.params.entries()) {
      binder.replace(param, argumentValue(binder, param, kernel.args[index], launch.args[index]));
    }
    binder.inline(func.body);
  });
  return mapWithProcedures({ ...func, body }, (each) => (each.procedure ? new FixedQueries(launch).run(each) : each));
}

class FixedQueries extends Rewriter {
  constructor(private readonly launch: LaunchShape) {
    super();
  }

  protected override visit(instr: Value, args: readonly Value[]): Value | undefined {
    const known = instr.op === "workItem" ? fixedAnswer(instr, this.launch) : undefined;
    return known === undefined ? this.copy(instr, args) : u32(known);
  }
}

function fixedAnswer({ query, dimension }: InstrOf<"workItem">, launch: LaunchShape): number | undefined {
  const unused = dimension >= launch.workDim;
  const localSize = launch.localSize[dimension];
  const enqueued = launch.enqueuedLocalSize?.[dimension] ?? localSize;
  switch (query) {
    case "workDim":
      return launch.workDim;
    case "localSize":
      return localSize;
    case "enqueuedLocalSize":
      return enqueued;
    case "globalSize":
    case "numGroups":
      return unused ? 1 : undefined;
    case "globalOffset":
      return unused || !launch.hasOffset ? 0 : undefined;
    case "localId":
      return localSize === 1 ? 0 : undefined;
    case "globalId":
    case "groupId":
      return unused ? 0 : undefined;
  }
}

function argumentValue(b: Builder, param: Param, info: ArgumentInfo, shape: ArgumentShape): Value {
  const { name } = info;
  const { type, index } = param;
  switch (shape.kind) {
    case "image":
      return param;
    case "null":
      return b.constant(type, 0);
    case "sampler":
      return u32(shape.bits);
    case "buffer":
    case "local": {
      const size = shape.kind === "local" ? shape.bytes : 0;
      return addressOf({ name, space: info.addressSpace, size, align: 16, argument: index });
    }
    case "value": {
      const size = type.space ? info.byteLength : accessBytes(type);
      const wordType = !type.space && laneBytes(type) === 4 ? laneOf(type) : U32;
      const words = valueWords(b, index, name, Math.ceil(size / 4), wordType);
      if (!type.space) return fromWords(b, words, type);
      const copy = addressOf({ name, space: "private", size: 4 * words.length, align: 16 });
      for (const [at, word] of words.entries()) b.store(b.offset(copy, 4 * at), word, 4);
      return copy;
    }
  }
}

function valueWords(b: Builder, index: number, name: string, count: number, type: Type): Value[] {
  return Array.from({ length: count }, (_, at) => {
    const word = b.paramWord({ kind: "argument", index, byteOffset: 4 * at }, count > 1 ? `${name}_${at}` : name, type);
    return b.bitcast(word, U32);
  });
}
