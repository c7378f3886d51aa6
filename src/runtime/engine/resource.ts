// What a bind group can hold.

export interface Resource {
  readonly id: number;
  readonly binding: GPUBindingResource;
  /** Set while its allocation may yet turn out to have failed. */
  readonly unconfirmed?: boolean;
}

let resourceCount = 0;
export const newResourceId = (): number => ++resourceCount;
