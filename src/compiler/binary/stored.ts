// Opens the IR in a program binary. It needs no parser, so a page that only loads binaries downloads none.

import { BuildError, CLError } from "../errors.js";
import type { ArgumentInfo, CompiledProgram } from "../program.js";
import { decode } from "./codec.js";
import {
  CHECKSUM_OFFSET,
  ENVELOPE,
  type Envelope,
  FORMAT_VERSION,
  HEADER_BYTES,
  MAGIC,
  VERSION_OFFSET,
} from "./index.js";
import { IR_OF_FORMAT_1, IR_VERSION, PROGRAM, type StoredProgram } from "./schema.js";
import { crc32, damaged } from "./stream.js";

/**
 * Gives nothing for a binary whose source must be built again. With no `check` it trusts the IR, which suits only a
 * binary that this release has just made or checked.
 */
export function decodeProgram(
  binary: Uint8Array,
  check?: (stored: StoredProgram) => void,
): CompiledProgram | undefined {
  return refusingDamage(() => {
    const envelope = unseal(binary);
    const stored = decodeIr(envelope);
    if (!stored) return undefined;
    check?.(stored);
    const { funcs: _, types, ...rest } = stored;
    const origin = { options: envelope.options, preprocessed: () => envelope.source };
    return { ...rest, types: new Map(types.map(({ name, type }) => [name, type])), origin };
  });
}

function decodeIr({ ir, irVersion: version, source }: Envelope): StoredProgram | undefined {
  if (version === IR_VERSION) return decode(PROGRAM, ir);
  // That IR does not say what sub-group size a kernel requires.
  if (version !== IR_OF_FORMAT_1 || source.includes("reqd_sub_group_size")) return undefined;
  const stored = decode(PROGRAM, ir, 1);
  const kernels = stored.kernels.map((kernel) => ({ ...kernel, args: kernel.args.map(withAccess) }));
  const readsWhatItWrites = source.includes("read_write") && kernels.some(({ args }) => args.some((arg) => arg.access));
  return readsWhatItWrites ? undefined : { ...stored, kernels };
}

const withAccess = (arg: ArgumentInfo): ArgumentInfo =>
  arg.kind === "image" ? { ...arg, access: arg.readOnly ? "read_only" : "write_only" } : arg;

export function refusingDamage<T>(attempt: () => T): T {
  try {
    return attempt();
  } catch (cause) {
    const why = cause instanceof BuildError ? "its source does not build" : (cause as Error).message;
    throw new CLError("CL_INVALID_BINARY", `Cannot load the program binary: ${why}. Build the program from source.`, {
      cause,
    });
  }
}

export function unseal(binary: Uint8Array): Envelope {
  if (!(binary instanceof Uint8Array)) damaged("it is not a Uint8Array");
  if (binary.length < HEADER_BYTES || String.fromCharCode(...binary.subarray(0, MAGIC.length)) !== MAGIC) {
    damaged("it was not made by Program.binary()");
  }
  const header = new DataView(binary.buffer, binary.byteOffset);
  const version = header.getUint32(VERSION_OFFSET, true);
  if (version < 1 || version > FORMAT_VERSION) {
    damaged(`its format is version ${version}, and this release reads 1 to ${FORMAT_VERSION}`);
  }
  const contents = binary.subarray(HEADER_BYTES);
  if (header.getUint32(CHECKSUM_OFFSET, true) !== crc32(contents)) damaged("it is damaged or cut short");
  return decode(ENVELOPE, contents);
}
