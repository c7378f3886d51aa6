/* Binaries, build logs, headers from the file system, separate compilation, argument info and a kernel's printf. */
#include "common.h"
#include <sys/stat.h>

static void run(const char *label, cl_program program) {
  cl_int result;
  cl_mem out = new_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
  cl_kernel kernel = new_kernel(program, "answer");
  CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
  CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
  printf("%s: %d\n", label, result);
  CHECK(clReleaseKernel(kernel));
}

static cl_program from_source(const char *source) {
  cl_program program;
  CREATE(program, clCreateProgramWithSource(context, 1, &source, NULL, &err));
  return program;
}

static cl_program reload(cl_program program) {
  size_t size;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *bytes = malloc(size);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
  CREATE(program, clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&bytes, NULL, &err));
  free(bytes);
  return program;
}

static cl_program compile(const char *source, const char *options) {
  const char *name = "lib/parts.h";
  cl_program header = from_source("int left(void); int right(void);"), program = from_source(source);
  CHECK(clCompileProgram(program, 0, NULL, options, 1, &header, &name, NULL, NULL));
  return program;
}

static void separate_compilation(void) {
  cl_program parts[] = {
      compile("static int own(void) { return N; } int left(void) { return own(); }", "-DN=300"),
      compile("static int own(void) { return N; } int right(void) { return own(); }", "-DN=21"),
  };
  cl_program inputs[2], linked;
  inputs[0] = reload(compile("#include \"lib/parts.h\"\nkernel void answer(global int *o) { *o = left() + right(); }", ""));
  CREATE(inputs[1], clLinkProgram(context, 0, NULL, "-create-library", 2, parts, NULL, NULL, &err));
  CREATE(linked, clLinkProgram(context, 0, NULL, "", 2, inputs, NULL, NULL, &err));
  run("linked", linked);
  cl_int status;
  clLinkProgram(context, 0, NULL, "", 1, inputs, NULL, NULL, &status);
  printf("an undefined function: %d\n", status);
}

static void argument_info(void) {
  cl_kernel kernel = new_kernel(build("typedef float real;\n"
                                      "kernel void k(global const real *restrict a, local volatile unsigned int *b,\n"
                                      "              write_only image2d_t c, int4 d) {}",
                                      "-cl-kernel-arg-info"), "k");
  for (cl_uint i = 0; i < 4; i++) {
    char name[16], type[16];
    cl_uint space, access;
    cl_ulong qualifiers;
    CHECK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
    CHECK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
    CHECK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
    CHECK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL));
    CHECK(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    printf("%s %s: %x %x %d\n", type, name, space, access, (int)qualifiers);
  }
}

int main(void) {
  set_up(0);
  mkdir("/tmp/programs-host", 0700);
  FILE *header = fopen("/tmp/programs-host/answer.h", "w");
  fputs("#define ANSWER (6 * FACTOR)\n", header);
  fclose(header);
  cl_program program = build("#include <answer.h>\nkernel void answer(global int *o) { *o = ANSWER; }",
                             "-I /tmp/programs-host -DFACTOR=7");
  run("with a header", program);
  program = reload(program);
  CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  run("from its binary", program);

  program = from_source("kernel void answer(global int *o) {\n  *o = missing_name;\n}");
  printf("a mistake: %d", clBuildProgram(program, 0, NULL, "", NULL, NULL));
  printf(", logged %d\n", strstr(build_log(program), ":2:8") && strstr(build_log(program), "missing_name"));

  separate_compilation();
  argument_info();
  fflush(stdout);
  run("and from the host", build("kernel void answer(global int *o) { printf(\"from the kernel: %d\\n\", *o = 5); }", ""));
  return tear_down();
}
