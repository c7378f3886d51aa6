// Handles and reference counts. A handle is a number in a table, so a stale or made-up one reaches no object.

import { type ErrorName, hex, refuse } from "./errors.js";

/** Far from small integers and from the usual stack and heap, which are what a wrong handle tends to be. */
const FIRST_HANDLE = 0x3c1e_0000;
const LAST_HANDLE = 0xbc1e_0000;
const HANDLE_STEP = 8;

export const PLATFORM = FIRST_HANDLE - 2 * HANDLE_STEP;
export const DEVICE = FIRST_HANDLE - HANDLE_STEP;

export interface ObjectClass<T extends ApiObject> {
  readonly noun: string;
  readonly invalid: ErrorName;
  readonly prototype: T;
  [Symbol.hasInstance](value: unknown): boolean;
}

export class ObjectTable {
  private readonly objects = new Map<number, ApiObject>();
  private last = LAST_HANDLE;

  /** A number comes round again only after 2^28 others. */
  add(object: ApiObject): number {
    do this.last = this.last < LAST_HANDLE ? this.last + HANDLE_STEP : FIRST_HANDLE;
    while (this.objects.has(this.last));
    this.objects.set(this.last, object);
    return this.last;
  }

  remove(handle: number): void {
    this.objects.delete(handle);
  }

  find(handle: number): ApiObject | undefined {
    return this.objects.get(handle);
  }

  all(): Iterable<ApiObject> {
    return this.objects.values();
  }

  get<T extends ApiObject>(kind: ObjectClass<T>, handle: number, code = kind.invalid): T {
    const object = this.objects.get(handle);
    if (object instanceof kind) return object as T;
    if (handle === 0) return refuse(code, `The ${kind.noun} is NULL.`);
    const found = object ? `It is a handle of another kind: ${object.noun}.` : "It was released, or never made.";
    return refuse(code, `${hex(handle)} is no ${kind.noun}. ${found}`);
  }
}

export abstract class ApiObject {
  readonly handle: number;
  /** The program's own count. */
  references = 1;
  /** Objects that were made from this one. A query may give its handle, so that stays valid while they live. */
  private children = 0;
  /** Commands that still need it. They keep its resources, but not its handle. */
  private pins = 0;
  /** They run in reverse order, after the object has freed its resources. */
  private destructors: (() => void)[] | undefined;

  constructor(
    private readonly table: ObjectTable,
    readonly parent?: ApiObject,
  ) {
    this.handle = table.add(this);
    parent?.hold();
  }

  get noun(): string {
    return this.kind.noun;
  }

  /** The context, for every object but a context itself. */
  get root(): ApiObject {
    return this.parent?.root ?? this;
  }

  private get kind(): ObjectClass<this> {
    return this.constructor as unknown as ObjectClass<this>;
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (this.references === 0) refuse(this.kind.invalid, `The ${this.noun} has been released once too often.`);
    this.references--;
    this.collect();
  }

  /** Keeps the handle valid until `drop`. */
  hold(): void {
    this.children++;
  }

  drop(): void {
    this.children--;
    this.collect();
  }

  pin(): void {
    this.pins++;
  }

  unpin(): void {
    this.pins--;
    this.collect();
  }

  onDestroyed(destructor: () => void): void {
    this.destructors ??= [];
    this.destructors.unshift(destructor);
  }

  protected destroy(): void {}

  private collect(): void {
    if (this.references > 0 || this.children > 0) return;
    this.table.remove(this.handle);
    if (this.pins > 0) return;
    this.destroy();
    for (const destructor of this.destructors ?? []) destructor();
    this.parent?.drop();
  }
}

export function checkSameContext(first: ApiObject, second: ApiObject): void {
  if (first.root === second.root) return;
  refuse("CL_INVALID_CONTEXT", `The ${first.noun} and the ${second.noun} belong to different contexts.`);
}
