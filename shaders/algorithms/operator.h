// Turns the user's expressions into functions. Each input element becomes a Subtotal, apply_operator joins two
// of those, and result_of gives what is stored.
//
// INPUTS(F) and PARAMETERS(F) expand to F(type, name) for each argument. The expressions are included as files, so
// that a diagnostic names the setting and the column at fault.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// A driver could fuse a map into the operator in one shader variant and not in the next, and change the result's bits.
#pragma OPENCL FP_CONTRACT OFF
#include "preamble"
#include "settings.h"

#define AS_NAMED(type, name) , type name
#define AS_BUFFER(type, name) , __global const type* name##_arg
#define AS_VALUE(type, name) , type name##_arg
#define PASS_ON(type, name) , name##_arg
#define PASS_ELEMENT(type, name) , name##_arg[i]

#define DECLARE_NAMES INPUTS(AS_NAMED) PARAMETERS(AS_NAMED)
#define DECLARE_VALUES INPUTS(AS_VALUE) PARAMETERS(AS_VALUE)
#define DECLARE_ARGUMENTS INPUTS(AS_BUFFER) PARAMETERS(AS_VALUE)
#define ARGUMENTS INPUTS(PASS_ON) PARAMETERS(PASS_ON)
#define ELEMENTS INPUTS(PASS_ELEMENT) PARAMETERS(PASS_ON)

ELEMENT_TYPE apply_map(uint i DECLARE_NAMES) {
  return (
#include "map"
  );
}

#ifdef FINDS_INDEX

typedef struct {
  ELEMENT_TYPE value;
  uint index;
} Subtotal;

Subtotal neutral_value(void) {
  Subtotal none;
  none.value =
#include "neutral"
      ;
  none.index = UINT_MAX;
  return none;
}

// Whether a is the better value.
bool apply_comparison(ELEMENT_TYPE a, ELEMENT_TYPE b) {
  return (
#include "op"
  );
}

Subtotal apply_operator(Subtotal a, Subtotal b) {
  return apply_comparison(b.value, a.value) || (b.value == a.value && b.index < a.index) ? b : a;
}

Subtotal term_of(uint i DECLARE_VALUES) {
  Subtotal term = {apply_map(i ARGUMENTS), i};
  return term.value == term.value ? term : neutral_value();
}

RESULT_TYPE result_of(Subtotal total) { return total.index; }

#else

typedef RESULT_TYPE Subtotal;

Subtotal neutral_value(void) {
  return (
#include "neutral"
  );
}

Subtotal apply_operator(Subtotal a, Subtotal b) {
  return (
#include "op"
  );
}

#ifdef COMPACTS
Subtotal term_of(uint i DECLARE_NAMES) {
  return (
#include "keep"
  ) ? 1 : 0;
}
#else
Subtotal term_of(uint i DECLARE_VALUES) { return apply_map(i ARGUMENTS); }
#endif

RESULT_TYPE result_of(Subtotal total) { return total; }

#endif

#define LOAD_QUAD(type, name) type##4 name##_lanes = vload4(quad, name##_arg);
#define PASS_X(type, name) , name##_lanes.x
#define PASS_Y(type, name) , name##_lanes.y
#define PASS_Z(type, name) , name##_lanes.z
#define PASS_W(type, name) , name##_lanes.w

// Joins the terms of four neighbouring elements: running[k] covers the first k + 1.
void accumulate_quad(uint quad, Subtotal* running DECLARE_ARGUMENTS) {
#ifdef SCALAR_INPUTS
  INPUTS(LOAD_QUAD)
  running[0] = term_of(4 * quad INPUTS(PASS_X) PARAMETERS(PASS_ON));
  running[1] = term_of(4 * quad + 1 INPUTS(PASS_Y) PARAMETERS(PASS_ON));
  running[2] = term_of(4 * quad + 2 INPUTS(PASS_Z) PARAMETERS(PASS_ON));
  running[3] = term_of(4 * quad + 3 INPUTS(PASS_W) PARAMETERS(PASS_ON));
#else
  for (uint k = 0; k < 4; k++) {
    uint i = 4 * quad + k;
    running[k] = term_of(i ELEMENTS);
  }
#endif
  for (uint k = 1; k < 4; k++) running[k] = apply_operator(running[k - 1], running[k]);
}
