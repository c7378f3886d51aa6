// OpenCL's own type names and enumerators. As in clang they are no keywords, so a program's own name may hide one.

import { entry } from "../maps.js";
import { RELAXED_ORDER, SUB_GROUP_SCOPE, WORK_GROUP_SCOPE, WORK_ITEM_SCOPE } from "../memory-orders.js";
import { lex } from "./preprocess/lexer.js";
import type { Entity } from "./tree.js";
import {
  C_VOID,
  EVENT,
  type ImageName,
  INT,
  LONG,
  type NumericType,
  numericNamed,
  numericNames,
  type Qualified,
  SAMPLER,
  UINT,
  ULONG,
} from "./types.js";

const IMAGES: readonly ImageName[] = [
  "image1d_t",
  "image1d_array_t",
  "image1d_buffer_t",
  "image2d_t",
  "image2d_array_t",
  "image3d_t",
];

/** The numbers are clang's. */
const MEMORY_ORDERS = { relaxed: RELAXED_ORDER, acquire: 2, release: 3, acq_rel: 4, seq_cst: 5 } as const;
const MEMORY_SCOPES = {
  work_item: WORK_ITEM_SCOPE,
  work_group: WORK_GROUP_SCOPE,
  device: 2,
  all_svm_devices: 3,
  all_devices: 3,
  sub_group: SUB_GROUP_SCOPE,
} as const;

const ATOMIC_VALUES = "int uint long ulong half float double size_t ptrdiff_t intptr_t uintptr_t".split(" ");

function typesOfEveryVersion(addressBits: number): Map<string, Qualified> {
  const [unsigned, signed] = addressBits === 64 ? [ULONG, LONG] : [UINT, INT];
  const types = new Map<string, Qualified>();
  for (const name of numericNames()) types.set(name, { type: numericNamed(name) as NumericType });
  for (const name of IMAGES) types.set(name, { type: { kind: "image", name, access: "read_only" } });
  for (const type of [C_VOID, SAMPLER, EVENT]) types.set(type.name, { type });
  const addressSized = addressBits === 32;
  for (const name of ["ptrdiff_t", "intptr_t"]) types.set(name, { type: signed, addressSized });
  types.set("size_t", { type: unsigned, addressSized, sizeType: addressSized });
  types.set("uintptr_t", { type: unsigned, addressSized });
  return types.set("cl_mem_fence_flags", { type: UINT }).set("memory_scope", { type: UINT });
}

function makeNames(hasAtomicTypes: boolean, addressBits: number): Map<string, Entity> {
  const types = typesOfEveryVersion(addressBits);
  const names = new Map<string, Entity>();
  const [at] = lex("");
  const enumerate = (prefix: string, values: Readonly<Record<string, number>>): void => {
    for (const [name, value] of Object.entries(values)) {
      names.set(`${prefix}_${name}`, {
        kind: "enumerator",
        value: { kind: "constant", type: INT, at, values: [value] },
      });
    }
  };
  if (hasAtomicTypes) {
    for (const name of ATOMIC_VALUES) {
      types.set(`atomic_${name}`, { type: (types.get(name) as Qualified).type, atomic: true });
    }
    types.set("atomic_flag", { type: INT, atomic: true });
    types.set("memory_order", { type: UINT });
    enumerate("memory_order", MEMORY_ORDERS);
  }
  // The sub-group extensions use these before OpenCL C 2.0.
  enumerate("memory_scope", MEMORY_SCOPES);
  for (const [name, named] of types) names.set(name, { kind: "typedef", named });
  return names;
}

const made = new Map<string, Map<string, Entity>>();

export function predefinedNames(version = 120, addressBits = 32): ReadonlyMap<string, Entity> {
  return entry(made, `${version} ${addressBits}`, () => makeNames(version >= 200, addressBits));
}
