// Never launched. The host reads the sizes of the user's types from this kernel's argument list.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "settings.h"
#include "preamble"

#define AS_VALUE(type, name) , type name##_arg

__kernel void element_sizes(ELEMENT_TYPE element INPUTS(AS_VALUE)) {}
