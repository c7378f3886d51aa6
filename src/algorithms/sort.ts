// A stable radix sort, eight bits a pass, between the user's buffers and scratch ones.

import groupScan from "../../shaders/algorithms/group_scan.h?raw";
import text from "../../shaders/algorithms/sort.cl?raw";
import tileHeader from "../../shaders/algorithms/sort_tile.h?raw";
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
import { checkFlag, createChecked, SORT_FORM } from "./settings.js";

/** A tile sums up to this many rows of counts itself, and more take a launch. */
const MOST_ROWS = 32;
/** Most GPUs run at least this many items in step. */
const CREW_ITEMS = 32;
/** Enough for the larger tiles. The smaller fit the 16 KiB that every device has. */
const ROOMY_LOCAL_BYTES = 20 * 1024;

/** How a tile is sorted, which decides the speed and never the result. */
export interface SortMethod {
  /** A work-group has an item for each value of a digit. */
  readonly digitBits: number;
  /** Odd, so that the items' runs start in different memory banks. */
  readonly keysPerItem: number;
  /** How many items are expected to run in step. */
  readonly crewItems: number;
}

function chooseMethod({ info }: Context): SortMethod {
  const { subGroupSizes, localMemoryBytes } = info.limits;
  const runsInStep = !info.software && subGroupSizes.every((size) => size >= CREW_ITEMS);
  return {
    digitBits: 8,
    keysPerItem: localMemoryBytes >= ROOMY_LOCAL_BYTES ? 15 : 11,
    crewItems: runsInStep ? CREW_ITEMS : GROUP_ITEMS,
  };
}

export class RadixSort extends Algorithm implements Sort {
  private readonly table = this.scratch(Uint32Array);
  private readonly spareKeys = this.scratch(Uint8Array);
  private readonly spareValues = this.scratch(Uint8Array);
  private readonly countDigits: Kernel;
  private readonly sumRows: Kernel;
  private readonly moveByDigit: Kernel;

  constructor(
    context: Context,
    program: Program,
    private readonly method: SortMethod,
    private readonly key: ElementType,
    private readonly value: ElementType,
  ) {
    super(context);
    this.countDigits = program.createKernel("count_digits");
    this.sumRows = program.createKernel("sum_rows");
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
      if (count > 1) this.sortSegments(keys, values ?? null, count, count, 8 * this.key.bytes);
    });
  }

  /** Sorts each run of `segmentLength` among the first `count` keys by itself, on a multiple of 16 low bits. */
  sortSegments(
    keys: DeviceBuffer,
    values: DeviceBuffer | null,
    count: number,
    segmentLength: number,
    keyBits: number,
  ): void {
    const { digitBits, keysPerItem } = this.method;
    const items = 2 ** digitBits;
    const segments = Math.ceil(count / segmentLength);
    const segmentTiles = Math.ceil(Math.min(segmentLength, count) / (keysPerItem * items));
    const tiles = segments * segmentTiles;
    const sums: { groups: number; args: number[] }[] = [];
    let tableRows = tiles;
    for (let rows = segmentTiles; rows > MOST_ROWS; rows = Math.ceil(rows / MOST_ROWS)) {
      const groups = segments * Math.ceil(rows / MOST_ROWS);
      sums.push({ groups, args: [tableRows - segments * rows, rows, tableRows] });
      tableRows += groups;
    }
    const table = this.table.reserve(tableRows * items);

    let from = { keys, values };
    let to: typeof from = {
      keys: this.spareKeys.reserve(count * this.key.bytes),
      values: values && this.spareValues.reserve(count * this.value.bytes),
    };
    // The number of passes is even, so the last one writes the user's buffers.
    for (let shift = 0; shift < keyBits; shift += digitBits) {
      const pass = [count, segmentLength, segmentTiles, shift, from.keys, table];
      this.launchGroups(this.countDigits, tiles, pass, items);
      for (const { groups, args } of sums) this.launchGroups(this.sumRows, groups, [table, ...args], items);
      this.launchGroups(this.moveByDigit, tiles, [...pass, to.keys, from.values, to.values], items);
      [from, to] = [to, from];
    }
  }
}

export async function buildSort(
  context: Context,
  settings: SortSettings,
  method = chooseMethod(context),
): Promise<RadixSort> {
  const { keyType, descending, preamble = "" } = settings;
  const scalar = SCALARS.get(keyType);
  if (!scalar || scalar.bytes < 4) {
    throw invalid(`createSort: keyType is ${String(keyType)}. Use uint, int, float, ulong, long or double.`);
  }
  checkGroupItems(context, "createSort");
  const valueType = checkTypeName(settings.valueType ?? "uint", "createSort: valueType");
  const [{ name: resolved, bytes: valueBytes }] = await resolveTypes(context, preamble, valueType);
  const valuesAreWords = SCALARS.get(resolved)?.bytes === 4;
  const macros = {
    MOST_ROWS,
    KEEPS_LOOPS: context.info.software,
    DIGIT_BITS: method.digitBits,
    KEYS_PER_ITEM: method.keysPerItem,
    CREW_ITEMS: method.crewItems,
    KEY_WORDS: scalar.bytes / 4,
    FLOAT_KEYS: Number(isReal(scalar)),
    SIGNED_KEYS: Number(scalar.lowest !== "0"),
    DESCENDING: Number(checkFlag(descending, "createSort: descending")),
    WORD_VALUES: valuesAreWords,
    VALUE_TYPE: valuesAreWords ? "uint" : valueType,
  };
  const headers = { preamble, "group_scan.h": groupScan, "sort_tile.h": tileHeader };
  return new RadixSort(
    context,
    await build(context, "sort.cl", text, macros, headers),
    method,
    { name: keyType, bytes: scalar.bytes },
    { name: valueType, bytes: valueBytes },
  );
}

export function createSort(context: Context, settings: SortSettings): Promise<Sort> {
  return createChecked("createSort", SORT_FORM, [context, settings], buildSort, ["enqueue"]);
}
