// What a user sees of a kernel's parameter.

import type { ArgumentInfo } from "../../compiler/program.js";
import type { KernelArgInfo } from "../api/memory.js";

/** The details are getters, so that a list of parameters prints, copies and compares by the four main fields. */
export class Parameter implements KernelArgInfo {
  readonly name: string;
  readonly type: string;
  readonly addressSpace: string;
  readonly byteLength: number;
  readonly #info: ArgumentInfo;

  constructor(info: ArgumentInfo) {
    ({ name: this.name, type: this.type, addressSpace: this.addressSpace, byteLength: this.byteLength } = info);
    this.#info = info;
  }

  get kind(): KernelArgInfo["kind"] {
    return this.#info.kind;
  }

  get typeName(): string {
    return this.#info.typeName ?? this.type;
  }

  get qualifiers(): KernelArgInfo["qualifiers"] {
    return this.#info.qualifiers;
  }

  get access(): KernelArgInfo["access"] {
    return this.#info.access;
  }
}
