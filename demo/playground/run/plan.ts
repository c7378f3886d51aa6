// What a run will do, with every text read and every default filled in. The panels, the session and the host program
// all work from it.

import type { ChannelOrder, ChannelType, SamplerSettings } from "cleat";
import { messageOf } from "../../ui/dom.js";
import type { ElementType } from "../data/elements.js";
import type { BufferSetup, StepSetup } from "../project/project.js";
import type { Parameter, Signature } from "../translate.js";

export interface BufferPlan {
  readonly name: string;
  readonly setup: BufferSetup;
  /** The first parameter that it is given to, which sets its type. */
  readonly parameter: Parameter;
  readonly element: ElementType;
  /** The playground lists images among the buffers. */
  readonly image?: { readonly order: ChannelOrder; readonly type: ChannelType };
  readonly size: readonly number[];
  /** The kernel whose launch gives the size, if nothing else does. */
  readonly sizedBy?: string;
  /** With neither `bytes` nor `expression`, it starts as zeros. So does what lies past the end of `bytes`. */
  readonly bytes?: Uint8Array<ArrayBuffer>;
  /** Whether `bytes` is one element, which fills the whole buffer. */
  readonly isPattern?: boolean;
  readonly expression?: string;
}

export type ArgumentPlan = { readonly parameter: Parameter; readonly defaultText: string } & (
  | { readonly buffer: string }
  | { readonly localBytes: number }
  | { readonly sampler: SamplerSettings }
  | { readonly value: Uint8Array }
);

export interface StepPlan {
  /** From 1. */
  readonly number: number;
  readonly setup: StepSetup;
  readonly kernel: Signature;
  readonly global: readonly number[];
  readonly local?: readonly number[];
  readonly repeat: number;
  readonly args: readonly ArgumentPlan[];
}

export interface Plan {
  readonly steps: readonly StepPlan[];
  readonly buffers: readonly BufferPlan[];
  readonly rounds: number;
  /** Entries that could not be read. The plan then holds defaults in their place, and must not run. */
  readonly problems: readonly string[];
}

export class Problems {
  readonly messages: string[] = [];

  /** Gives what `read` makes of a control's text. Gives nothing if that is empty, or if `read` throws. */
  read<T>(label: string, text: string | undefined, read: (text: string) => T): T | undefined {
    try {
      return text?.trim() ? read(text.trim()) : undefined;
    } catch (error) {
      this.messages.push(`${label}: ${messageOf(error)}`);
      return undefined;
    }
  }
}

export const isImage = ({ type }: Parameter): boolean => /^image\dd\w*_t$/.test(type);

export const takesBuffer = ({ addressSpace }: Parameter): boolean =>
  addressSpace === "global" || addressSpace === "constant";
