// A stable radix sort, eight bits a pass, between the user's buffers and scratch ones.

import groupScan from "../../shaders/algorithms/group_scan.h?raw";
import text from "../../shaders/algorithms/sort.cl?raw";
import { checkSurplus } from "../compiler/usage.js";
import type { Context, DeviceBuffer, Kernel, Program } from "../index.js";
import { Algorithm, checkGroupItems, GROUP_ITEMS } from "./algorithm.js";
import type { Sort, SortSettings } from "./api.js";
import { build, resolveTypes } from "./build.js";
import {
  checkApart,
  checkElements,
  checkTypeName,
  countElements,
  type ElementType,
  invalid,
  isReal,
  SCALARS,
} from "./checks.js";
import { buildScan, type PrefixScan } from "./scan.js";
import { checkFlag, createChecked, SORT_FORM } from "./settings.js";

const DIGIT_BITS = 8;
/** Odd, and small enough for 16 KiB of local memory. */
const KEYS_PER_ITEM = 9;

export class RadixSort extends Algorithm implements Sort {
  private readonly table = this.scratch(Uint32Array);
  private readonly spareKeys = this.scratch(Uint8Array);
  private readonly spareValues = this.scratch(Uint8Array);
  private readonly countDigits: Kernel;
  private readonly moveByDigit: Kernel;

  constructor(
    context: Context,
    program: Program,
    private readonly scan: PrefixScan,
    private readonly key: ElementType,
    private readonly value: ElementType,
  ) {
    super(context);
    this.own(scan);
    this.countDigits = program.createKernel("count_digits");
    this.moveByDigit = program.createKernel("move_by_digit");
  }

  enqueue(keys: DeviceBuffer, values?: DeviceBuffer, ...surplus: unknown[]): void {
    checkSurplus(surplus, "sort.enqueue(keys, values), with a subBuffer to sort a part");
    this.call("Sort", () => {
      const count = checkElements(keys, this.key, "Sort: the buffer of keys");
      if (values) {
        const valueCount = countElements(values, this.value, "Sort: the buffer of values");
        if (valueCount !== count) {
          throw invalid(
            `Sort: there are ${count} keys but ${valueCount} values of ${this.value.name}. Check valueType.`,
          );
        }
        checkApart(keys, values, "Sort: the keys and the values");
      }
      if (count > 1) this.sortSegments(keys, values ?? null, count, count);
    });
  }

  /** Sorts each run of `segmentLength` among the first `count` keys by itself. */
  sortSegments(keys: DeviceBuffer, values: DeviceBuffer | null, count: number, segmentLength: number): void {
    const segmentTiles = Math.ceil(Math.min(segmentLength, count) / (KEYS_PER_ITEM * GROUP_ITEMS));
    const tiles = Math.ceil(count / segmentLength) * segmentTiles;
    // Scanning whole tiles saves a launch, and what follows the table does not affect it.
    const { tileLength } = this.scan.operator;
    const cells = Math.ceil((tiles * 2 ** DIGIT_BITS) / tileLength) * tileLength;
    const table = this.table.reserve(cells);

    let from = { keys, values };
    let to: typeof from = {
      keys: this.spareKeys.reserve(count * this.key.bytes),
      values: values && this.spareValues.reserve(count * this.value.bytes),
    };
    // The number of passes is even, so the last one writes the user's buffers.
    for (let shift = 0; shift < 8 * this.key.bytes; shift += DIGIT_BITS) {
      const pass = [count, segmentLength, segmentTiles, shift, table, from.keys];
      this.launchGroups(this.countDigits, tiles, pass);
      this.scan.scanStart(table, cells);
      this.launchGroups(this.moveByDigit, tiles, [...pass, to.keys, from.values, to.values]);
      [from, to] = [to, from];
    }
  }
}

export async function buildSort(context: Context, settings: SortSettings): Promise<RadixSort> {
  const { keyType, descending, preamble = "" } = settings;
  const scalar = SCALARS.get(keyType);
  if (!scalar || scalar.bytes < 4) {
    throw invalid(`createSort: keyType is ${String(keyType)}. Use uint, int, float, ulong, long or double.`);
  }
  checkGroupItems(context, "createSort");
  const valueType = checkTypeName(settings.valueType ?? "uint", "createSort: valueType");
  const [{ bytes: valueBytes }] = await resolveTypes(context, preamble, valueType);
  const macros = {
    GROUP_ITEMS,
    KEYS_PER_ITEM,
    KEY_WORDS: scalar.bytes / 4,
    FLOAT_KEYS: Number(isReal(scalar)),
    SIGNED_KEYS: Number(scalar.lowest !== "0"),
    DESCENDING: Number(checkFlag(descending, "createSort: descending")),
    VALUE_TYPE: valueType,
  };
  const program = await build(context, "sort.cl", text, macros, { preamble, "group_scan.h": groupScan });
  const scan = await buildScan(context, { type: "uint", op: "sum", exclusive: true });
  return new RadixSort(
    context,
    program,
    scan,
    { name: keyType, bytes: scalar.bytes },
    { name: valueType, bytes: valueBytes },
  );
}

export function createSort(context: Context, settings: SortSettings): Promise<Sort> {
  return createChecked("createSort", SORT_FORM, [context, settings], buildSort, ["enqueue"]);
}
