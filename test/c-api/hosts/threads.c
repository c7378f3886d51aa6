/* Three threads build, launch and read at once, while the main thread waits for a condition and then joins them. */
#include "common.h"
#include <pthread.h>

enum { THREADS = 3, N = 64, STEPS = 20 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int built;

static void *work(void *slot) {
  cl_int amount = *(cl_int *)slot, values[N] = {0};
  const size_t global = N;
  cl_command_queue own;
  CREATE(own, clCreateCommandQueue(context, device, 0, &err));
  cl_kernel add = new_kernel(build("kernel void add(global int *x, int k) { x[get_global_id(0)] += k; }", ""), "add");
  pthread_mutex_lock(&mutex);
  built++;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&mutex);
  cl_mem buffer = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof values, values);
  CHECK(clSetKernelArg(add, 0, sizeof buffer, &buffer));
  for (int step = 0; step < STEPS; step++) {
    const cl_int k = amount + values[N - 1] % 5;
    CHECK(clSetKernelArg(add, 1, sizeof k, &k));
    CHECK(clEnqueueNDRangeKernel(own, add, 1, NULL, &global, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  }
  *(cl_int *)slot = values[0];
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  cl_int slots[THREADS] = {1, 12, 123};
  set_up(0);
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &slots[i]);
  pthread_mutex_lock(&mutex);
  while (built < THREADS) pthread_cond_wait(&changed, &mutex);
  pthread_mutex_unlock(&mutex);
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    printf("thread %d: %d\n", i, slots[i]);
  }
  return tear_down();
}
