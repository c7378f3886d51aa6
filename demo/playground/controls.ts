// Makes the controls for a kernel's arguments from its signature, and reads arguments back from them.

import { type Context, type DeviceBuffer, type DeviceImage, type KernelArg, localMemory } from "cleat";
import type { ArgumentDescription, KernelDescription, WgslSettings } from "cleat/compiler";
import { element } from "../ui/dom.js";
import { type ElementType, elementType, FILLS, filled, SCALARS, testPattern } from "./elements.js";

/** The text of a control, by its name. An empty one stands for its placeholder. */
export type Setup = Map<string, string>;

/** Keeps a slip of the finger from exhausting the tab's memory. */
const MAX_ELEMENTS = 2 ** 24;
const DEFAULT_LOCAL_BYTES = 1024;

export type Memory =
  | { readonly buffer: DeviceBuffer; readonly element: ElementType }
  | { readonly image: DeviceImage; readonly element: ElementType };

export const holdsOutput = ({ addressSpace }: ArgumentDescription): boolean =>
  addressSpace === "global" || addressSpace === "constant";

const defaultValue = (type: string): string => {
  const known = elementType(type);
  return known ? Array(known.lanes).fill(1).join(", ") : "";
};

export function argumentRow({ name, type, addressSpace }: ArgumentDescription, setup: Setup): HTMLElement {
  const common = (part: string) => ({ name: `${name}.${part}`, ariaLabel: `${name} ${part}`, title: part });
  const text = (part: string, placeholder: string): HTMLElement =>
    element("input", { ...common(part), type: "text", placeholder, value: setup.get(`${name}.${part}`) ?? "" });
  const menu = (part: string, choices: readonly string[]): HTMLElement => {
    const options = choices.map((choice) => new Option(choice, choice, false, choice === setup.get(`${name}.${part}`)));
    return element("select", common(part), ...options);
  };
  function controls(): HTMLElement[] {
    if (type === "sampler_t") return [menu("filter", ["LINEAR", "NEAREST"])];
    if (type.startsWith("image")) return [text("size", "as the global size")];
    if (addressSpace === "local") return [text("bytes", `${DEFAULT_LOCAL_BYTES} bytes`)];
    if (addressSpace === "private") return [text("value", defaultValue(type) || "zeros, or JSON")];
    return [
      text("length", "one per work-item"),
      ...(elementType(type) ? [] : [menu("type", SCALARS)]),
      menu("fill", FILLS),
    ];
  }
  const label = element("code", {}, name, element("small", {}, addressSpace === "local" ? `local ${type}` : type));
  return element("div", { className: "field" }, label, element("span", {}, ...controls()));
}

export function parseSizes(text: string, label: string): number[] {
  const sizes = text
    .split(/[\s,x×]+/)
    .filter(Boolean)
    .map(Number);
  if (sizes.length > 0 && sizes.length <= 3 && sizes.every((size) => Number.isInteger(size) && size > 0)) return sizes;
  throw new Error(`${label} must be one to three positive whole numbers, not "${text}".`);
}

/** The sizes in a control, unless it is empty. */
export function givenSizes(form: FormData, control: string, label: string): number[] | undefined {
  const text = String(form.get(control) ?? "").trim();
  return text ? parseSizes(text, label) : undefined;
}

const localBytes = (form: FormData, name: string): number =>
  givenSizes(form, `${name}.bytes`, `The bytes of ${name}`)?.[0] ?? DEFAULT_LOCAL_BYTES;

export function wgslSettings({ args }: KernelDescription, form: FormData): WgslSettings {
  const locals = args.filter(({ addressSpace }) => addressSpace === "local");
  return {
    local: givenSizes(form, "local", "The local size"),
    localBytes: Object.fromEntries(locals.map(({ name }) => [name, localBytes(form, name)])),
  };
}

function elementCount(sizes: readonly number[], name: string): number {
  const count = sizes.reduce((a, b) => a * b);
  if (count <= MAX_ELEMENTS) return count;
  throw new Error(`${name} would hold ${count} elements. The playground makes at most ${MAX_ELEMENTS}.`);
}

function parseValue({ name, type, byteLength }: ArgumentDescription, typed: string): KernelArg {
  const text = typed || defaultValue(type);
  if (!text) return new Uint8Array(byteLength);
  try {
    if (/^[{[]/.test(text)) return JSON.parse(text);
    const lanes = text.split(",").map((word) => (/^u?long/.test(type) ? BigInt(word) : Number(word)));
    if (!lanes.some(Number.isNaN) || /nan/i.test(text)) return lanes.length > 1 ? lanes : lanes[0];
  } catch {
    // Reported below, with the argument's name.
  }
  throw new Error(`${name} must be a number, numbers with commas between, or JSON, not "${text}".`);
}

/** Adds any buffer or image that it makes to `memories`. */
export function createArgument(
  context: Context,
  arg: ArgumentDescription,
  form: FormData,
  global: readonly number[],
  memories: Map<string, Memory>,
): KernelArg {
  const { name, type, addressSpace } = arg;
  const part = (key: string): string => String(form.get(`${name}.${key}`) ?? "").trim();
  const sizes = (key: string): readonly number[] =>
    givenSizes(form, `${name}.${key}`, `The ${key} of ${name}`) ?? global;
  if (type === "sampler_t") {
    const filter = part("filter") === "LINEAR" ? "LINEAR" : "NEAREST";
    return context.createSampler({ normalizedCoords: false, addressing: "CLAMP_TO_EDGE", filter });
  }
  if (addressSpace === "local") return localMemory(localBytes(form, name));
  if (addressSpace === "private") return parseValue(arg, part("value"));
  if (type.startsWith("image")) {
    if (type !== "image2d_t") throw new Error(`The playground makes only 2D images, and ${name} is an ${type}.`);
    const [width, height = 1] = sizes("size");
    elementCount([width, height], name);
    const format = { order: "RGBA", type: "FLOAT", width, height } as const;
    const image = context.createImage(format, arg.readOnly ? testPattern(width, height) : undefined);
    memories.set(name, { image, element: elementType("float4") as ElementType });
    return image;
  }
  const element = (elementType(type) ?? elementType(part("type"))) as ElementType;
  const buffer = context.createBuffer(filled(element, elementCount(sizes("length"), name), part("fill")));
  memories.set(name, { buffer, element });
  return buffer;
}
