/* Ripples on a pond: an ordinary OpenCL host program. index.html draws its buffer, with no copy.
   docs/c-api.md gives the command that builds it. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256 };

static const char *source =
    "kernel void spread(global const float *now, global float *before) {\n"
    "  int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0), at = y * side + x;\n"
    "  if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;\n"
    "  float around = now[at - 1] + now[at + 1] + now[at - side] + now[at + side];\n"
    "  before[at] = 0.995f * (around / 2 - before[at]);\n"
    "}\n"
    "kernel void drop(global float *now, global float *before, float2 place) {\n"
    "  int x = get_global_id(0), y = get_global_id(1), at = y * get_global_size(0) + x;\n"
    "  float2 away = (float2)(x, y) - place;\n"
    "  float bump = 3 * exp(-dot(away, away) / 20);\n"
    "  now[at] += bump;\n"
    "  before[at] += bump;\n"
    "}\n";

static cl_command_queue queue;
static cl_kernel spread, drop;
static cl_mem now, before;

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "An OpenCL call failed with %d\n", status);
  exit(1);
}

static void launch(cl_kernel kernel) {
  const size_t global[] = {SIDE, SIDE};
  check(clSetKernelArg(kernel, 0, sizeof now, &now));
  check(clSetKernelArg(kernel, 1, sizeof before, &before));
  check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL));
}

/* Drops a stone. Both coordinates run from 0 to 1. */
EMSCRIPTEN_KEEPALIVE void drop_at(float x, float y) {
  const cl_float2 place = {{x * SIDE, y * SIDE}};
  check(clSetKernelArg(drop, 2, sizeof place, &place));
  launch(drop);
}

/* Moves the water on, and gives the buffer that then holds its heights. */
EMSCRIPTEN_KEEPALIVE cl_mem advance(void) {
  launch(spread);
  cl_mem newest = before;
  before = now;
  now = newest;
  check(clFlush(queue));
  return now;
}

/* Building waits for the compiler, so the page calls this with `async`. */
EMSCRIPTEN_KEEPALIVE int set_up(void) {
  static const cl_float flat[SIDE * SIDE];
  cl_device_id device;
  cl_int status;
  check(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  spread = clCreateKernel(program, "spread", NULL);
  drop = clCreateKernel(program, "drop", NULL);
  now = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof flat, (void *)flat, &status);
  check(status);
  before = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof flat, (void *)flat, &status);
  check(status);
  return SIDE;
}
