// The answers of `__has_builtin` and its kin. Each is true only of what works here.

import { isClangBuiltin } from "./check/clang-builtins.js";
import { isKnownAttribute } from "./parse/attributes.js";
import { isTypeOperator } from "./parse/type-operators.js";

/** clang's names for the parts of C11, and the extensions of C, that the parser takes. */
const FEATURES = [
  "c_alignas",
  "c_alignof",
  "c_generic_selections",
  "c_static_assert",
  "c_fixed_enum",
  "attribute_overloadable",
  "attribute_ext_vector_type",
  "enumerator_attributes",
];

export function answerQuery(query: string, name: string): boolean {
  switch (query) {
    case "__has_builtin":
      return name.startsWith("__builtin_") && (isClangBuiltin(name) || isTypeOperator(name));
    case "__has_attribute":
      return isKnownAttribute(name);
    case "__has_feature":
    case "__has_extension":
      return FEATURES.includes(name.replace(/^__(.+)__$/, "$1"));
    default:
      return false;
  }
}
