/* Polling, user events, callbacks, markers, several queues, profiling, and transfers that depend on one another. */
#include "common.h"
#include <unistd.h>

enum { N = 256 };

static const char *source = "kernel void mix_in(global int *x, int k) { x[get_global_id(0)] = x[get_global_id(0)] * 3 + k; }";
static cl_kernel mix_in;
static cl_mem data;
static volatile int calls, last_status;

static void launch(cl_command_queue on, cl_int k, cl_event *after, cl_event *event) {
  const size_t global = N;
  CHECK(clSetKernelArg(mix_in, 0, sizeof data, &data));
  CHECK(clSetKernelArg(mix_in, 1, sizeof k, &k));
  CHECK(clEnqueueNDRangeKernel(on, mix_in, 1, NULL, &global, NULL, after != NULL, after, event));
}

static cl_int status_of(cl_event event) {
  cl_int status;
  CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

static cl_int first_value(void) {
  cl_int value;
  CHECK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
  return value;
}

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *step) {
  last_status = status + status_of(event);
  calls += *(int *)step;
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate) { CHECK(clSetUserEventStatus(gate, CL_COMPLETE)); }

static cl_event new_gate(void) {
  cl_event gate;
  CREATE(gate, clCreateUserEvent(context, &err));
  return gate;
}

static void polling_and_callbacks(void) {
  static int step = 7;
  cl_event event;
  launch(queue, 1, NULL, &event);
  CHECK(clFlush(queue));
  while (status_of(event) != CL_COMPLETE) continue;
  printf("polled: %d\n", first_value());

  launch(queue, 2, NULL, &event);
  CHECK(clSetEventCallback(event, CL_COMPLETE, count_call, &step));
  CHECK(clReleaseEvent(event));
  CHECK(clFlush(queue));
  while (!calls) usleep(1000);
  printf("slept until a callback: %d, status %d\n", calls, last_status);
}

static void user_events(cl_command_queue other) {
  cl_event gate = new_gate(), held, marker, unrelated;
  launch(queue, 10, &gate, &held);
  launch(queue, 20, NULL, NULL); /* it follows the held one, with the argument that it had here */
  CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
  CHECK(clEnqueueMarkerWithWaitList(other, 0, NULL, &unrelated));
  CHECK(clWaitForEvents(1, &unrelated));
  printf("held: %d, and the marker: %d\n", status_of(held) > CL_RUNNING, status_of(marker) > CL_RUNNING);
  launch(other, 30, &marker, &unrelated);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clWaitForEvents(1, &unrelated));
  printf("in order across queues: %d\n", first_value());

  /* A write reads the host's memory when its turn comes. A callback opens its gate during a blocking call. */
  cl_int late = 0;
  gate = new_gate();
  CHECK(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof late, &late, 1, &gate, NULL));
  late = 99;
  CHECK(clEnqueueMarkerWithWaitList(other, 0, NULL, &unrelated));
  CHECK(clSetEventCallback(unrelated, CL_COMPLETE, open_gate, gate));
  CHECK(clFlush(other));
  printf("written late: %d\n", first_value());
}

static void through_the_host(void) {
  cl_int relay[N] = {0}, result[N];
  cl_mem copy = new_buffer(0, sizeof relay, NULL);
  for (int k = 0; k < 3; k++) {
    launch(queue, k, NULL, NULL);
    CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, 0, sizeof relay, relay, 0, NULL, NULL));
  }
  CHECK(clEnqueueWriteBuffer(queue, copy, CL_FALSE, 0, sizeof relay, relay, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, sizeof result, result, 0, NULL, NULL));
  CHECK(clReleaseMemObject(copy));
  CHECK(clEnqueueWriteBuffer(queue, data, CL_TRUE, 4, 4, "abcd", 0, NULL, NULL));
  printf("relayed with no wait between: %d %d\n", result[0], result[N - 1]);
}

static void profiling(void) {
  cl_event events[3];
  cl_int zero = 0, value;
  CHECK(clEnqueueFillBuffer(queue, data, &zero, sizeof zero, 0, N * sizeof zero, 0, NULL, &events[0]));
  launch(queue, 5, NULL, &events[1]);
  CHECK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof value, &value, 0, NULL, &events[2]));
  cl_ulong previous_end = 0;
  for (int i = 0; i < 3; i++) {
    cl_ulong t[4];
    for (int j = 0; j < 4; j++) CHECK(clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_QUEUED + j, 8, &t[j], NULL));
    printf("times in order: %d\n", t[0] <= t[1] && t[1] <= t[2] && t[2] < t[3] && previous_end <= t[2] && t[3] - t[0] < 60e9);
    previous_end = t[3];
  }
}

int main(void) {
  static cl_int zeros[N];
  cl_command_queue other;
  set_up(CL_QUEUE_PROFILING_ENABLE);
  CREATE(other, clCreateCommandQueueWithProperties(context, device, NULL, &err));
  mix_in = new_kernel(build(source, NULL), "mix_in");
  data = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros);
  polling_and_callbacks();
  user_events(other);
  through_the_host();
  profiling();
  return tear_down();
}
