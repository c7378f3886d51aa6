// Reads hand-written WGSL: its entry points, their resources as kernel arguments, and its types' layouts.

import type { ArrayInfo, FunctionInfo, StructInfo, TemplateInfo, TypeInfo, VariableInfo } from "wgsl_reflect";
import { ResourceType, WgslReflect } from "wgsl_reflect/wgsl_reflect.module.js";
import type { ScalarKind } from "../../compiler/ir/types.js";
import type { ArgumentInfo, HostType } from "../../compiler/program.js";
import { roundUp } from "../../compiler/sizes.js";
import { READ_SLOT, type Slot, UNIFORM_SLOT, WRITE_SLOT } from "../engine/pipeline.js";
import { textureSlot } from "../images/formats.js";
import { withoutSizes } from "./workgroup-size.js";

interface WgslArgument extends ArgumentInfo {
  readonly slot: Slot;
  /** The least that a bound buffer must hold. */
  readonly leastBytes: number;
  /** A texture's channel kind, or a storage texture's format. */
  readonly texels?: string;
}

export interface EntryPoint {
  readonly name: string;
  readonly line: number;
  readonly args: readonly WgslArgument[];
  /** The source with no comments, and this entry point's resources numbered from 0 in group 0, as in `args`. */
  readonly code: string;
}

const SUFFIX_KINDS: Readonly<Record<string, ScalarKind>> = { f: "f32", h: "f16", i: "i32", u: "u32" };
const IMAGE_TYPES: Readonly<Record<string, string>> = {
  "2d": "image2d_t",
  "2d_array": "image2d_array_t",
  "3d": "image3d_t",
};

function layoutOf(type: TypeInfo): HostType {
  if (type.isStruct) {
    const { name, size, align, members } = type as StructInfo;
    const fields = members.map((member) => ({ name: member.name, offset: member.offset, type: layoutOf(member.type) }));
    return { kind: "struct", name, size, align, fields };
  }
  if (type.isArray) {
    const { format, count, stride } = type as ArrayInfo;
    const element = { ...layoutOf(format), size: stride };
    return { kind: "array", element, length: count, size: count * stride, align: element.align };
  }
  const [, columns, lanes, suffix] = /^(?:mat(\d)x|vec)(\d)(\w?)$/.exec(type.name) ?? [];
  const scalar = SUFFIX_KINDS[suffix] ?? (((type as TemplateInfo).format ?? type).name as ScalarKind);
  const bytes = scalar === "f16" ? 2 : 4;
  if (!lanes) return { kind: "scalar", scalar, size: bytes, align: bytes };
  const align = bytes * roundUp(Number(lanes), 2);
  const vector: HostType = { kind: "vector", scalar, lanes: Number(lanes), size: bytes * Number(lanes), align };
  if (!columns) return vector;
  return {
    kind: "array",
    element: { ...vector, size: align },
    length: Number(columns),
    size: align * Number(columns),
    align,
  };
}

/** A type's size, counting one element of an array with no fixed length. */
function leastBytesOf(type: HostType): number {
  if (type.kind === "array") return type.size || type.element.size;
  const last = type.kind === "struct" ? type.fields.at(-1) : undefined;
  return last ? roundUp(last.offset + leastBytesOf(last.type), type.align) : type.size;
}

function bufferArgument({ name, type, resourceType, access }: VariableInfo): WgslArgument {
  const layout = layoutOf(type);
  const common = { name, type: type.getTypeName(), leastBytes: leastBytesOf(layout) };
  if (resourceType === ResourceType.Uniform) {
    const value = { kind: "value", addressSpace: "constant", byteLength: layout.size, layout } as const;
    return { ...common, ...value, readOnly: true, slot: UNIFORM_SLOT };
  }
  const readOnly = access !== "read_write";
  const element = layout.kind === "array" ? layout.element : layout;
  const buffer = { kind: "buffer", addressSpace: "global", byteLength: 0, layout: element } as const;
  return { ...common, ...buffer, readOnly, slot: readOnly ? READ_SLOT : WRITE_SLOT };
}

function imageArgument({ name, type, resourceType }: VariableInfo): WgslArgument {
  const imageType = IMAGE_TYPES[type.name.replace(/^texture_(storage_)?/, "")];
  if (!imageType) {
    throw new Error(
      `'${name}' is a ${type.name}, which no kernel argument matches. Use buffers, and 2D or 3D textures with textureLoad.`,
    );
  }
  const { format, access } = type as TemplateInfo;
  const texels = format?.name;
  const readOnly = resourceType === ResourceType.Texture;
  const slot = textureSlot(`${type.name}<${texels}, ${access}>`);
  const image = { kind: "image", addressSpace: "global", byteLength: 0, leastBytes: 0 } as const;
  return { name, type: imageType, ...image, readOnly, slot, texels };
}

function argumentOf(variable: VariableInfo): WgslArgument {
  const isBuffer = variable.resourceType === ResourceType.Uniform || variable.resourceType === ResourceType.Storage;
  return isBuffer ? bufferArgument(variable) : imageArgument(variable);
}

const OUTSIDE_COMMENT = /\/\/.*|\/\*|\/|[^/]+/y;
const INSIDE_COMMENT = /\/\*|\*\/|[/*]|[^/*]+/y;

/** Keeps every line where it is. WGSL's block comments nest. */
function withoutComments(source: string): string {
  let depth = 0;
  let plain = "";
  // A line comment is one token only outside block comments, so the pattern depends on the depth.
  for (let at = 0; at < source.length; ) {
    const pattern = depth === 0 ? OUTSIDE_COMMENT : INSIDE_COMMENT;
    pattern.lastIndex = at;
    const [piece] = pattern.exec(source) as RegExpExecArray;
    if (piece === "/*") depth++;
    plain += depth > 0 || piece.startsWith("//") ? piece.replace(/./g, " ") : piece;
    if (piece === "*/") depth--;
    at += piece.length;
  }
  return plain;
}

function renumber(source: string, names: readonly string[]): string {
  let unused = names.length;
  return source.replace(
    /@\s*(?:group|binding)\b[^;]*?(\bvar\b\s*(?:<[^>]*>)?\s*([^\s:]+))/g,
    (_, declaration, name) => {
      return `@group(0) @binding(${names.includes(name) ? names.indexOf(name) : unused++}) ${declaration}`;
    },
  );
}

function entryPointOf(source: string, { name, startLine, resources }: FunctionInfo): EntryPoint {
  const args = resources.toSorted((a, b) => a.group - b.group || a.binding - b.binding).map(argumentOf);
  const names = args.map((arg) => arg.name);
  return { name, line: startLine, args, code: renumber(source, names) };
}

/** Takes valid WGSL. Throws a plain `Error` that says what in it a kernel cannot express. */
export function reflect(source: string): { entryPoints: EntryPoint[]; types: Map<string, HostType> } {
  const code = withoutComments(source);
  const { entry, structs } = new WgslReflect(withoutSizes(code));
  return {
    entryPoints: entry.compute.map((info) => entryPointOf(code, info)),
    types: new Map(structs.map((struct) => [struct.name, layoutOf(struct)])),
  };
}
