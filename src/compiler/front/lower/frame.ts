// One function being lowered: its instructions so far, where its variables live, and how places are read and written.

import type { Position } from "../../errors.js";
import { addressOf, Builder, u32 } from "../../ir/builder.js";
import type { Func, Instr, Label, Local, Value, Variable } from "../../ir/nodes.js";
import { type AddressSpace, BOOL, F32, laneBytes, laneOf, type Type } from "../../ir/types.js";
import { entry } from "../../maps.js";
import type { Reporter } from "../diagnostics.js";
import type { Globals } from "../globals.js";
import { positionOf, type Token } from "../token.js";
import type { CFunction, CObject, Exit, Goto, Held, Stmt } from "../tree.js";
import { alignAt, alignOf, C_BOOL, type CType, irType, isAggregate, sizeOf } from "../types.js";
import { type Memory, part, storedType } from "./aggregates.js";

export interface Lowered {
  readonly func: Func;
  /** These count the functions that it calls. */
  readonly hasBarrier: boolean;
  readonly usesGroups: boolean;
  readonly usesGlobals: boolean;
}

export interface LoweringSettings {
  readonly maxInstructions?: number;
  readonly globals?: Globals;
  /** A pointer takes 8 bytes in memory. */
  readonly hasLongAddresses?: boolean;
  /** A pointer into `__constant` may lead to text from the host. */
  readonly printsArguments?: boolean;
}

type Whole =
  | Memory
  | { readonly kind: "local"; readonly local: Local; readonly volatile?: boolean }
  | { readonly kind: "value"; readonly value: Value };

/** A lane past the vector's end reads as zero and is not written. */
interface Lanes {
  readonly kind: "lanes";
  readonly vector: Place;
  readonly type: CType;
  readonly lanes: readonly (number | Value)[];
}

export type Place = Whole | Lanes;

export class Frame extends Builder {
  readonly places = new Map<CObject, Whole>();
  readonly held = new Map<Held, Value>();
  readonly exits = new Map<Exit, Label>();
  /** The block that each `goto` leaves, and whether its label must then be sought. */
  readonly jumps = new Map<Goto, { readonly label: Label; readonly seeks: boolean }>();
  /** Each `break` that only ends a `switch` body that ends there anyway. */
  readonly needless = new Set<Stmt>();
  /** Holds the id of the label being sought, or 0. `jumps.ts` explains it. */
  seeking?: Local;
  /** Set inside a loop that a jump enters in the middle. */
  irreducible = false;
  /** The barriers, and the calls that reach one. */
  readonly barriers = new Set<Value>();
  /** The token behind each position in the IR, for warnings. */
  readonly tokens = new Map<Position | undefined, Token>();
  /** Where a struct is returned. */
  result?: Memory;
  usesGlobals = false;

  constructor(
    readonly reporter: Reporter,
    /** The functions that it calls, unless they have no definition. */
    readonly callees: ReadonlyMap<CFunction, Lowered>,
    readonly settings: LoweringSettings,
    private readonly countInstruction: () => void,
  ) {
    super();
  }

  override append(instr: Instr): Value {
    this.countInstruction();
    return super.append(instr);
  }

  position(token: Token): Position {
    const position = positionOf(token);
    this.tokens.set(position, token);
    return position;
  }

  temporary(name: string, type: CType, at: Token, space: AddressSpace = "private", least = 1): Memory {
    const align = Math.max(alignOf(type), least);
    return {
      kind: "memory",
      pointer: addressOf({ name, space, size: sizeOf(type), align, at: positionOf(at) }),
      align,
    };
  }

  placeOf(object: CObject): Whole {
    return object.storage
      ? this.lastingPlace(object, object.storage)
      : entry(this.places, object, () => this.newPlace(object));
  }

  private lastingPlace({ at, volatile }: CObject, storage: Variable): Memory {
    if (!storage.bytes) this.reporter.error(at, `'${storage.name}' is declared but never defined`);
    const { globals } = this.settings;
    const offset = globals?.offsets.get(storage);
    if (!globals || offset === undefined) {
      this.usesGlobals ||= !!globals && leadsTo(storage, globals.block);
      return { kind: "memory", pointer: addressOf(storage), align: storage.align };
    }
    this.usesGlobals = true;
    return { kind: "memory", pointer: this.offset(addressOf(globals.block), offset), align: storage.align, volatile };
  }

  private newPlace(object: CObject): Whole {
    const { type, space, volatile, at } = object;
    const name = object.name || "literal";
    if (inMemory(object)) return { ...this.temporary(name, type, at, space, object.align), volatile };
    return { kind: "local", local: { name, type: irType(type) }, volatile };
  }

  read(place: Place, type: CType): Value {
    switch (place.kind) {
      case "value":
        return place.value;
      case "local": {
        const value = this.get(place.local);
        // Programs use `volatile` to keep a compiler from simplifying float arithmetic.
        return place.volatile && laneOf(value.type) === F32 ? this.fence(value) : value;
      }
      case "memory": {
        const value = this.load(storedType(type), place.pointer, place.align, place.at, place.volatile);
        return irType(type) === BOOL ? this.truth(value) : value;
      }
      case "lanes": {
        const { vector, lanes } = place;
        const whole = irType(place.type);
        if (vector.kind === "memory" && lanes.length === 1 && exists(lanes[0], whole)) {
          return this.read(this.laneIn(vector, lanes[0], whole), type);
        }
        const value = this.read(vector, place.type);
        return this.construct(
          lanes.map((lane) => (exists(lane, whole) ? this.extract(value, lane) : this.constant(laneOf(whole), 0))),
        );
      }
    }
  }

  write(place: Place, value: Value): void {
    if (place.kind === "local") this.set(place.local, value);
    else if (place.kind === "memory") {
      const stored = value.type === BOOL ? this.convert(value, storedType(C_BOOL)) : value;
      this.store(place.pointer, stored, place.align, place.at, place.volatile);
      if (value.type.space && this.settings.hasLongAddresses) this.write(part(this, place, 4), u32(0));
    } else if (place.kind === "lanes") this.writeLanes(place, value);
  }

  private writeLanes({ vector, type, lanes }: Lanes, value: Value): void {
    const whole = irType(type);
    const written = [...lanes.entries()].filter(([, lane]) => exists(lane, whole));
    if (vector.kind === "memory") {
      // The other lanes may be another work-item's.
      for (const [i, lane] of written) this.write(this.laneIn(vector, lane, whole), this.extract(value, i));
      return;
    }
    let merged = this.read(vector, type);
    for (const [i, lane] of written) merged = this.insert(merged, lane, this.extract(value, i));
    this.write(vector, merged);
  }

  private laneIn(vector: Memory, lane: number | Value, type: Type): Memory {
    const bytes = laneBytes(type);
    const pointer = lane === 0 ? vector.pointer : this.offset(vector.pointer, lane, bytes);
    return { ...vector, pointer, align: alignAt(vector.align, typeof lane === "number" ? lane * bytes : bytes) };
  }

  /** A `bool` for each lane: whether it is not zero. */
  truth(value: Value): Value {
    return value.type.kind === "bool" ? value : this.compare("ne", value, 0);
  }

  /** Runs the first arm whose test holds. A long chain stays flat, since WGSL nests only so deep. */
  chain(arms: readonly { test(): Value; run(): void }[], otherwise?: () => void): void {
    const nest = (i: number): void => {
      if (i < arms.length) this.if(arms[i].test(), arms[i].run, () => nest(i + 1));
      else otherwise?.();
    };
    if (arms.length <= MAX_NESTED_ARMS) nest(0);
    else {
      this.block("chain", (end) => {
        for (const { test, run } of arms) {
          this.if(test(), () => {
            run();
            this.break(end);
          });
        }
        otherwise?.();
      });
    }
  }

  meetBarrier(call: Value, at: Token): void {
    this.barriers.add(call);
    if (!this.irreducible) return;
    this.reporter.error(
      at,
      "a barrier cannot stand in a loop that a 'goto' or 'case' enters in the middle; enter the loop at its top",
    );
  }
}

const MAX_NESTED_ARMS = 6;

/** Whether the pointers in a table, or in the tables that they point to, reach `goal`. */
function leadsTo(table: Variable, goal: Variable): boolean {
  const reached = new Set([table]);
  for (const { pointers = [] } of reached) for (const { target } of pointers) reached.add(target);
  return reached.has(goal);
}

const exists = (lane: number | Value, vector: Type): boolean => typeof lane !== "number" || lane < vector.lanes;

export const inMemory = ({ type, space, addressTaken }: CObject): boolean =>
  !!addressTaken || space !== "private" || isAggregate(type);
