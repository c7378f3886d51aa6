// Program binaries. The envelope never changes, and holds the preprocessed source beside the IR, so any release can
// open any binary: it uses the IR if that is in its own version, and otherwise builds the source again.

import { BuildError, CLError } from "../errors.js";
import { compileProgram } from "../front/compile.js";
import type { Func } from "../ir/nodes.js";
import { walk } from "../ir/walk.js";
import type { CompiledProgram } from "../program.js";
import { checkProgram } from "./check.js";
import { bytes, type Codec, count, record, text } from "./codec.js";
import { irVersion, PROGRAM } from "./schema.js";
import { crc32, damaged, Reader, Writer } from "./stream.js";

const MAGIC = "CLEATBIN";
const FORMAT_VERSION = 1;
/** After the magic come the format's version and the checksum of the contents. */
const VERSION_OFFSET = 8;
const CHECKSUM_OFFSET = 12;
const HEADER_BYTES = 16;

export interface Envelope {
  readonly options: string;
  readonly source: string;
  readonly irVersion: number;
  readonly ir: Uint8Array;
}

const ENVELOPE = record<Envelope>({ options: text, source: text, irVersion: count, ir: bytes });

export function serializeProgram(program: CompiledProgram): Uint8Array {
  const types = [...program.types].map(([name, type]) => ({ name, type }));
  const ir = encode(PROGRAM, { ...program, funcs: calleesFirst(program), types });
  return seal({ options: program.origin.options, source: program.origin.preprocessed(), irVersion: irVersion(), ir });
}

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

export function seal(envelope: Envelope): Uint8Array {
  const contents = encode(ENVELOPE, envelope);
  const binary = new Uint8Array(HEADER_BYTES + contents.length);
  binary.set(new TextEncoder().encode(MAGIC));
  binary.set(contents, HEADER_BYTES);
  const header = new DataView(binary.buffer);
  header.setUint32(VERSION_OFFSET, FORMAT_VERSION, true);
  header.setUint32(CHECKSUM_OFFSET, crc32(contents), true);
  return binary;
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

function encode<T>(codec: Codec<T>, value: T): Uint8Array {
  const writer = new Writer();
  codec.write(writer, value);
  return writer.finish();
}

function decode<T>(codec: Codec<T>, encoded: Uint8Array): T {
  const reader = new Reader(encoded);
  const value = codec.read(reader);
  reader.finish();
  return value;
}

function calleesFirst(program: CompiledProgram): Func[] {
  const ordered = new Set<Func>();
  function add(func: Func): void {
    if (ordered.has(func)) return;
    const callees: Func[] = [];
    walk(func.body, (instr) => {
      if (instr.op === "call") callees.push(instr.callee);
    });
    for (const callee of callees) add(callee);
    ordered.add(func);
  }
  for (const kernel of program.kernels) add(kernel.func);
  return [...ordered];
}
