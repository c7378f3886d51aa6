/* What the C API adds to a launch and to a small read, beside the same calls from JavaScript on the same context.
   docs/c-api.md gives the command. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAUNCHES = 20000, READS = 200, ROUNDS = 9 };

static const char *source = "kernel void add(global float *x, float amount) { x[get_global_id(0)] += amount; }";

/* Each of the four timing functions gives microseconds for one step. */

EM_ASYNC_JS(void, prepare_script, (const char *source), {
  const { context } = Module.cleat;
  const kernel = (await context.buildProgram(UTF8ToString(source))).createKernel("add");
  const buffer = context.createBuffer(Float32Array, 64);
  kernel.setArg(0, buffer);
  Module.script = { queue: context.queue, kernel, buffer };
});

EM_ASYNC_JS(double, script_launches, (int count), {
  const { queue, kernel } = Module.script;
  const range = { global: 64 };
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    kernel.setArg(1, i);
    queue.enqueueKernel(kernel, range);
  }
  const elapsed = performance.now() - start;
  await queue.finish();
  return (1000 * elapsed) / count;
});

EM_ASYNC_JS(double, script_reads, (int count), {
  const { queue, buffer } = Module.script;
  const start = performance.now();
  for (let i = 0; i < count; i++) await queue.readBuffer(buffer, 0, 1);
  return (1000 * (performance.now() - start)) / count;
});

static void check(cl_int status) {
  if (status != CL_SUCCESS) exit(1);
}

static double c_launches(cl_command_queue queue, cl_kernel kernel) {
  const size_t global = 64;
  const double start = emscripten_get_now();
  for (int i = 0; i < LAUNCHES; i++) {
    const float amount = i;
    check(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
  }
  const double elapsed = emscripten_get_now() - start;
  check(clFinish(queue));
  return 1000 * elapsed / LAUNCHES;
}

static double c_reads(cl_command_queue queue, cl_mem buffer) {
  const double start = emscripten_get_now();
  float value;
  for (int i = 0; i < READS; i++) check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL));
  return 1000 * (emscripten_get_now() - start) / READS;
}

static int ascending(const void *a, const void *b) { return *(const double *)a < *(const double *)b ? -1 : 1; }

static double median(double *times) {
  qsort(times, ROUNDS, sizeof *times, ascending);
  return times[ROUNDS / 2];
}

int main(void) {
  cl_device_id device;
  check(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "add", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64 * sizeof(float), NULL, NULL);
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  prepare_script(source);

  double times[4][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    times[0][round] = c_launches(queue, kernel);
    times[1][round] = script_launches(LAUNCHES);
    times[2][round] = c_reads(queue, buffer);
    times[3][round] = script_reads(READS);
  }
  printf("Microseconds, as the median of %d rounds, from C and from JavaScript\n", ROUNDS);
  printf("set an argument and launch: %.2f and %.2f\n", median(times[0]), median(times[1]));
  printf("read 4 bytes and wait:      %.1f and %.1f\n", median(times[2]), median(times[3]));
  return 0;
}
