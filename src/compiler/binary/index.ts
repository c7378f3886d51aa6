// Program binaries. The envelope never changes, and holds the preprocessed source beside the IR, so a release can
// open any earlier binary: it uses the IR if it knows that version of it, and otherwise builds the source again.

import { calleesFirst } from "../ir/procedures.js";
import type { CompiledProgram } from "../program.js";
import { bytes, count, encode, record, text } from "./codec.js";
import { IR_VERSION, PROGRAM } from "./schema.js";
import { crc32 } from "./stream.js";

export const MAGIC = "CLEATBIN";
export const FORMAT_VERSION = 2;
/** After the magic come the format's version and the checksum of the contents. */
export const VERSION_OFFSET = 8;
export const CHECKSUM_OFFSET = 12;
export const HEADER_BYTES = 16;

export interface Envelope {
  readonly options: string;
  readonly source: string;
  readonly irVersion: number;
  readonly ir: Uint8Array;
}

export const ENVELOPE = record<Envelope>({ options: text, source: text, irVersion: count, ir: bytes });

export function serializeProgram(program: CompiledProgram): Uint8Array {
  const types = [...program.types].map(([name, type]) => ({ name, type }));
  const ir = encode(PROGRAM, { ...program, funcs: calleesFirst(program.kernels.map(({ func }) => func)), types });
  return seal({ options: program.origin.options, source: program.origin.preprocessed(), irVersion: IR_VERSION, ir });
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
