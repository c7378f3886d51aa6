// Appends records to the log that carries `printf` and reports of stray accesses to the host.

import { read, update, write } from "../../ir/arrays.js";
import { toWords } from "../../ir/bits.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { LogRecord } from "../../ir/host-words.js";
import type { Storage, Value } from "../../ir/nodes.js";
import { isSigned, laneBytes, U32 } from "../../ir/types.js";

const LOG: Storage = { name: "log", kind: "log", element: U32, length: 0, atomic: true, writable: true };
/** Counting stops here, so that a flood cannot wrap the count around. */
const FULL = 2 ** 30;

/** Gives whether the record fitted. */
export function appendRecord(b: Builder, record: LogRecord, values: readonly Value[]): Value {
  const lanes = values.flatMap((value) => b.lanes(value));
  const words = lanes.flatMap((lane) =>
    isSigned(lane.type) && laneBytes(lane.type) < 4 ? [b.convert(lane, U32)] : toWords(b, lane),
  );
  words.unshift(b.emit({ op: "recordTag", type: U32, args: [], record }));
  const size = b.select(b.compare("lt", read(b, LOG, u32(0)), FULL), u32(words.length), 0);
  const start = update(b, LOG, "add", u32(0), size);
  const fits = b.compare("lt", b.binary("add", start, words.length), b.length(LOG));
  b.if(fits, () => {
    for (const [index, word] of words.entries()) write(b, LOG, b.binary("add", start, index + 1), word);
  });
  return fits;
}
