// Opens program binaries. It stands apart so that only pages that load one download it.

import { BuildError, CLError } from "../errors.js";
import { compileProgram } from "../front/compile.js";
import type { CompiledProgram } from "../program.js";
import { checkProgram } from "./check.js";
import type { Codec } from "./codec.js";
import {
  CHECKSUM_OFFSET,
  ENVELOPE,
  type Envelope,
  FORMAT_VERSION,
  HEADER_BYTES,
  MAGIC,
  VERSION_OFFSET,
} from "./index.js";
import { irVersion, PROGRAM } from "./schema.js";
import { crc32, damaged, Reader } from "./stream.js";

/** Throws `CL_INVALID_BINARY` for anything but an intact binary. */
export function deserializeProgram(binary: Uint8Array): CompiledProgram {
  try {
    const { options, source, ir, irVersion: version } = unseal(binary);
    if (version !== irVersion()) return compileProgram(source, { options, subgroups: true });
    const stored = decode(PROGRAM, ir);
    checkProgram(stored);
    const { funcs: _, types, ...rest } = stored;
    const origin = { options, preprocessed: () => source };
    return { ...rest, types: new Map(types.map(({ name, type }) => [name, type])), origin };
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
  if (version !== FORMAT_VERSION) damaged(`its format is version ${version}, and this release reads ${FORMAT_VERSION}`);
  const contents = binary.subarray(HEADER_BYTES);
  if (header.getUint32(CHECKSUM_OFFSET, true) !== crc32(contents)) damaged("it is damaged or cut short");
  return decode(ENVELOPE, contents);
}

function decode<T>(codec: Codec<T>, encoded: Uint8Array): T {
  const reader = new Reader(encoded);
  const value = codec.read(reader);
  reader.finish();
  return value;
}
