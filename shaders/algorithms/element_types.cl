// Never launched. The host reads the names and sizes of the user's types from this kernel's argument list.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "preamble"
#include "settings.h"

#define AS_VALUE(type, name) , type name##_arg

__kernel void element_types(ELEMENT_TYPE element INPUTS(AS_VALUE)) {}
