// A kernel's parameters, with the arguments and the input data that the host gives them.

import type { Case } from "../../cases/case.js";
import type { Random } from "../random.js";
import { pointerType, type Shape } from "./scope.js";
import { isDense, leavesOf, type Named, type Numeric, sizeOf, type Type } from "./types.js";

/** Defined by a host that passes each alias as a view at its shift. A native driver cannot, so the kernel adds it. */
export const SHIFTED_BY_HOST = "SHIFTED_BY_HOST";

export class KernelParameters {
  readonly declarations: string[] = [];
  readonly args: Case["steps"][number]["args"][number][] = [];
  readonly inputs: Record<string, Uint8Array> = {};
  /** The alignment that the kernel assumes of each buffer. */
  readonly alignments: Record<string, number> = {};
  /** The bytes that an argument starts past its buffer's start, by its index. */
  readonly shifts: Record<number, number> = {};
  /** The buffers whose every byte has a defined final value. */
  readonly checked: string[] = [];

  constructor(private readonly random: Random) {}

  addBuffer(name: string, shape: Shape, align: number): void {
    this.add(`${pointerType(shape)} ${name}`, name);
    this.inputs[name] = this.data(shape.element, shape.length);
    this.alignments[name] = align;
    if (shape.writable && isDense(shape.element)) this.checked.push(name);
  }

  /** A second pointer into `buffer`, `shift` elements in. Gives the code that must run before it is used. */
  addAlias(name: string, shape: Shape, buffer: string, shift: number): string {
    this.shifts[this.args.length] = shift * sizeOf(shape.element);
    this.add(`${pointerType(shape)} ${name}`, buffer);
    return `#ifndef ${SHIFTED_BY_HOST}\n${name} += ${shift};\n#endif\n`;
  }

  addLocal(name: string, element: Named, length: number): void {
    this.add(`local ${element.name}* ${name}`, { local: sizeOf(element) * length });
  }

  addValue(name: string, type: Named): void {
    this.add(`${type.name} ${name}`, { bytes: Buffer.from(this.data(type, 1)).toString("hex") });
  }

  /** An integer with the value given. */
  addCount(name: string, type: Numeric, value: number): void {
    const bytes = Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, sizeOf(type));
    this.add(`${type.name} ${name}`, { bytes: bytes.toString("hex") });
  }

  private add(declaration: string, arg: KernelParameters["args"][number]): void {
    this.declarations.push(declaration);
    this.args.push(arg);
  }

  /** Edge values in every width, and small integers in every float. */
  private data(type: Type, count: number): Uint8Array {
    const { random } = this;
    const size = sizeOf(type);
    const bytes = new Uint8Array(size * count);
    for (let at = 0; at < bytes.length; ) {
      const end = at + random.pick([1, 2, 4, 8]);
      if (random.chance(0.25)) bytes.fill(random.pick([0, 0, 0xff, 0xff, 0x80, 0x7f, 1]), at, end);
      else for (let i = at; i < end; i++) bytes[i] = random.word();
      at = end;
    }
    const view = new DataView(bytes.buffer);
    for (const leaf of leavesOf(type).filter((each) => each.type.scalar === "float")) {
      for (let i = 0; i < count * leaf.type.lanes; i++) {
        view.setFloat32((i % count) * size + leaf.offset + 4 * Math.floor(i / count), random.between(-128, 127), true);
      }
    }
    return bytes;
  }
}
