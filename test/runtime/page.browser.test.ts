import { expect, test } from "vitest";
import { sharedContext } from "../support/gpu.js";
import { expectFault, kernelOf } from "./support.js";

const context = await sharedContext();
const { queue } = context;
const PIXELS = [255, 0, 0, 255, 0, 200, 0, 255, 0, 0, 100, 255, 1, 2, 3, 255];
const FORMAT = { order: "RGBA", type: "UNORM_INT8", width: 2, height: 2 } as const;

function paintedCanvas() {
  const canvas = new OffscreenCanvas(2, 2);
  canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(PIXELS), 2), 0, 0);
  return canvas;
}

test("the library works in a Web Worker", async () => {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const message = await new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });
  worker.terminate();
  expect(message).toEqual([0, 1, 4, 9]);
});

test("an image is uploaded from a canvas or a bitmap", async () => {
  expect([...(await queue.readImage(context.createImage(FORMAT, paintedCanvas())))]).toEqual(PIXELS);
  const floats = context.createImage({ ...FORMAT, type: "FLOAT" });
  queue.writeImage(floats, await createImageBitmap(paintedCanvas()));
  expect([...(await queue.readImage(floats))].map((value) => Math.round(255 * value))).toEqual(PIXELS);
  await expectFault(() => context.createImage({ ...FORMAT, width: 3 }, paintedCanvas()), "CL_INVALID_VALUE", "3 x 2");
  await expectFault(
    () => context.createImage({ ...FORMAT, type: "SIGNED_INT8" }, paintedCanvas()),
    "CL_IMAGE_FORMAT_MISMATCH",
  );
});

test("a kernel's image is displayed with no readback", async () => {
  const kernel = await kernelOf(
    context,
    "kernel void dot1(write_only image2d_t out) { write_imagef(out, (int2)(1, 0), 1); }",
  );
  const image = context.createImage(FORMAT, Uint8Array.from(PIXELS));
  const canvas = new OffscreenCanvas(2, 2);
  const before = context.stats.bytesDownloaded;
  kernel.setArgs(image);
  queue.enqueueKernel(kernel, { global: 1 });
  queue.displayImage(image, canvas);

  const copy = new OffscreenCanvas(2, 2).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  expect([...copy.getImageData(0, 0, 2, 2).data]).toEqual([...PIXELS].fill(255, 4, 8));
  expect(context.stats.bytesDownloaded).toBe(before);
  await queue.finish();
  await expectFault(() => queue.displayImage(image, paintedCanvas()), "CL_INVALID_VALUE", "2D");
});

test("a canvas past the device's limit is refused at the call", async () => {
  const wide = new OffscreenCanvas(context.info.limits.maxImage2DSize + 1, 1);
  await expectFault(() => queue.displayImage(context.createImage(FORMAT), wide), "CL_INVALID_IMAGE_SIZE", "canvas");
});

test("a Float16Array fills an image of halves, and no other", async () => {
  const format = { order: "R", width: 1 } as const;
  const halves = context.createImage({ ...format, type: "HALF_FLOAT" }, Float16Array.of(1));
  expect([...(await queue.readImage(halves))]).toEqual([0x3c00]);
  const integers = () => context.createImage({ ...format, type: "UNORM_INT16" }, Float16Array.of(1));
  await expectFault(integers, "CL_INVALID_VALUE", "Uint16Array");
});
