// Khronos's C++ bindings, with exceptions. There are blocking calls in a static constructor, in a destructor as the
// stack unwinds, and inside a catch.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <cstdio>
#include <numeric>

struct Finisher {
  ~Finisher() {
    cl::finish();
    std::puts("finished while unwinding");
  }
};

static cl::Program program("kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }", true);

int main() {
  std::vector<int> values(100);
  std::iota(values.begin(), values.end(), 1);
  cl::Buffer buffer(values.begin(), values.end(), false);
  cl::KernelFunctor<cl::Buffer> square(program, "square");
  try {
    Finisher finisher;
    square(cl::EnqueueArgs(values.size()), buffer);
    cl::Kernel(program, "cube");
  } catch (const cl::Error &error) {
    cl::copy(buffer, values.begin(), values.end());
    std::printf("%s gave %d, and the sum is %d\n", error.what(), error.err(), std::accumulate(values.begin(), values.end(), 0));
  }
  std::puts("done");
}
