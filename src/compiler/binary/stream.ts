// Streams of bytes and variable-length integers, and the checksum that covers them.

/** Something in a binary that no release of the compiler writes. */
export function damaged(what: string): never {
  throw new Error(what);
}

export class Writer {
  /** For each codec that writes an object only once, the number of each that it has written. */
  readonly numbers = new Map<object, Map<unknown, number>>();
  /** Work left until the present value is written. */
  readonly postponed: (() => void)[] = [];
  private buffer = new Uint8Array(1024);
  private length = 0;

  /** Seven bits a byte, lowest first. */
  count(value: number): void {
    this.reserve(8);
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.buffer[this.length++] = 128 | (rest % 128);
    this.buffer[this.length++] = rest;
  }

  raw(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  finish(): Uint8Array {
    for (const work of this.postponed) work();
    return this.buffer.slice(0, this.length);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

export class Reader {
  /** For each codec that writes an object only once, those that it has read. */
  readonly objects = new Map<object, unknown[]>();
  readonly postponed: (() => void)[] = [];
  private position = 0;

  /** `version` is that of the format in which the bytes were written. */
  constructor(
    private readonly buffer: Uint8Array,
    readonly version: number,
  ) {}

  count(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 53; scale *= 128) {
      const byte = this.buffer[this.position++] ?? damaged("it ends early");
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return damaged("a number is too large");
  }

  /** A copy, since the caller may reuse its bytes. */
  raw(length: number): Uint8Array {
    const start = this.position;
    this.position += length;
    if (this.position > this.buffer.length) damaged("it ends early");
    return new Uint8Array(this.buffer.subarray(start, this.position));
  }

  finish(): void {
    for (const work of this.postponed) work();
    if (this.position !== this.buffer.length) damaged("it has bytes left over");
  }
}

const CRC_OF_BYTE = new Int32Array(256).map((_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  return crc;
});

/** The CRC-32 of zlib and PNG. */
export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ CRC_OF_BYTE[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}
