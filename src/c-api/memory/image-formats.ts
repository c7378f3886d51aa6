// `cl_image_format`: which ones exist, which the device has, and how large their pixels are.

import type { ImageFormat } from "../../index.js";
import { CHANNEL_ORDERS, CHANNEL_TYPES, CL, nameIn } from "../constants.js";
import { ApiContext } from "../context.js";
import { hex, invalid, refuse } from "../errors.js";
import { answerList } from "../queries.js";
import type { Session } from "../session.js";
import { checkFlags } from "./flags.js";

export type PixelFormat = Pick<ImageFormat, "order" | "type">;

const channelsIn = (order: string): number => (/^(INTENSITY|LUMINANCE|DEPTH)$/.test(order) ? 1 : order.length);

function channelBytes(type: string): number {
  if (type.endsWith("FLOAT")) return type === "FLOAT" ? 4 : 2;
  return Number(/\d+$/.exec(type)) / 8;
}

/** The types that pack all of a pixel's channels into one number, and its size. */
const PACKED_BYTES: Record<string, number | undefined> = {
  UNORM_SHORT_565: 2,
  UNORM_SHORT_555: 2,
  UNORM_INT_101010: 4,
};

export const pixelBytesOf = ({ order, type }: PixelFormat): number =>
  PACKED_BYTES[type] ?? channelsIn(order.replace(/^s/, "")) * channelBytes(type);

export const wordsOfFormat = ({ order, type }: PixelFormat): number[] => [CHANNEL_ORDERS[order], CHANNEL_TYPES[type]];

export function readFormat({ heap, gpu }: Session, pointer: number): PixelFormat {
  const code = "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR";
  if (pointer === 0) refuse(code, "The image format is NULL.");
  const words = heap.words(pointer, 2);
  const order = nameIn(CHANNEL_ORDERS, words[0]) ?? refuse(code, `${hex(words[0])} is no channel order.`);
  const type = nameIn(CHANNEL_TYPES, words[1]) ?? refuse(code, `${hex(words[1])} is no channel type.`);
  if (PACKED_BYTES[type] && order !== "RGB" && order !== "RGBx") refuse(code, `CL_${type} needs CL_RGB or CL_RGBx.`);
  return (
    gpu.info.imageFormats.find((format) => format.order === order && format.type === type) ??
    refuse("CL_IMAGE_FORMAT_NOT_SUPPORTED", `There is no CL_${order} with CL_${type}. Ask clGetSupportedImageFormats.`)
  );
}

export const isImageType = (type: number): boolean =>
  type >= CL.MEM_OBJECT_IMAGE2D && type <= CL.MEM_OBJECT_IMAGE1D_BUFFER;

export function clGetSupportedImageFormats(
  session: Session,
  context: number,
  flags: number,
  type: number,
  capacity: number,
  destination: number,
  countResult: number,
): void {
  session.objects.get(ApiContext, context);
  checkFlags(flags, CL.MEM_KERNEL_READ_AND_WRITE);
  if (!isImageType(type)) invalid(`${hex(type)} is no image type.`);
  answerList(session.heap, session.gpu.info.imageFormats.map(wordsOfFormat), capacity, destination, countResult);
}
