/* Images with row and slice pitches: creation, sampling, reads, writes, fills, copies and maps. */
#include "common.h"

enum { W = 5, H = 4, D = 3, ROW = 32, SLICE = 160 };

static const char *source =
    "kernel void shift(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  write_imageui(out, at, read_imageui(in, s, at + (int2)(2, -1)));\n"
    "}\n";
static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
static const size_t zero[3] = {0, 0, 0};

static cl_mem new_image(cl_mem_flags flags, cl_image_desc desc, void *host) {
  cl_mem image;
  CREATE(image, clCreateImage(context, flags, &format, &desc, host, &err));
  return image;
}

static void show(const char *label, cl_mem image, size_t height, size_t depth, size_t row, size_t slice) {
  static cl_uchar pixels[D * SLICE];
  const size_t region[3] = {W, height, depth};
  memset(pixels, 0xEE, sizeof pixels);
  CHECK(clEnqueueReadImage(queue, image, CL_TRUE, zero, region, row, slice, pixels, 0, NULL, NULL));
  printf("%s: %08x\n", label, checksum(pixels, sizeof pixels));
}

int main(void) {
  static cl_uchar host[D * SLICE];
  for (int i = 0; i < D * SLICE; i++) host[i] = (cl_uchar)(i * 11 + i / 256);
  set_up(0);

  cl_mem flat = new_image(CL_MEM_COPY_HOST_PTR, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, W, H, 0, 0, ROW}, host);
  cl_mem shifted = new_image(0, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, W, H}, NULL);
  show("created with a pitch", flat, H, 1, 0, 0);
  cl_sampler sampler;
  CREATE(sampler, clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &err));
  cl_kernel shift = new_kernel(build(source, NULL), "shift");
  CHECK(clSetKernelArg(shift, 0, sizeof flat, &flat));
  CHECK(clSetKernelArg(shift, 1, sizeof sampler, &sampler));
  CHECK(clSetKernelArg(shift, 2, sizeof shifted, &shifted));
  CHECK(clEnqueueNDRangeKernel(queue, shift, 2, NULL, (size_t[]){W, H}, NULL, 0, NULL, NULL));
  show("sampled, and read with a pitch", shifted, H, 1, 24, 0);

  cl_mem volume = new_image(CL_MEM_USE_HOST_PTR, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, W, H, D, 0, ROW, SLICE}, host);
  const size_t inner[3] = {1, 1, 1}, part[3] = {3, 2, 2}, face[3] = {3, 2, 1};
  CHECK(clEnqueueFillImage(queue, volume, (cl_uint[]){1, 2, 3, 4}, inner, part, 0, NULL, NULL));
  CHECK(clEnqueueCopyImage(queue, shifted, volume, zero, (size_t[]){2, 2, 0}, face, 0, NULL, NULL));
  show("filled and copied to", volume, H, D, 28, 140);
  size_t row, slice;
  cl_uchar *mapped;
  CREATE(mapped, clEnqueueMapImage(queue, volume, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, inner, part, &row, &slice, 0, NULL, NULL, &err));
  printf("mapped at %d, pitches %zu and %zu, last channel %d\n", (int)(mapped - host), row, slice, mapped[slice + row + 11]);
  mapped[row] = 200;
  CHECK(clEnqueueUnmapMemObject(queue, volume, mapped, 0, NULL, NULL));
  show("written through a map", volume, H, D, 0, 0);

  cl_mem bytes = new_buffer(0, 100, NULL);
  cl_mem rows = new_image(0, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, W, 0, 0, H}, NULL);
  CHECK(clEnqueueCopyImageToBuffer(queue, flat, bytes, zero, (size_t[]){W, H, 1}, 12, 0, NULL, NULL));
  CHECK(clEnqueueCopyBufferToImage(queue, bytes, rows, 12, zero, (size_t[]){W, H, 1}, 0, NULL, NULL));
  show("through a buffer to a 1D array", rows, H, 1, 0, 0);
  CHECK(clEnqueueWriteImage(queue, flat, CL_TRUE, (size_t[]){1, 1, 0}, face, ROW, 0, host + 200, 0, NULL, NULL));
  show("written with a pitch", flat, H, 1, 0, 0);
  return tear_down();
}
