// Common functions, for `float` and `double`.

lanetype sign(lanetype x) {
  lanetype size = x == 0 ? (lanetype)0 : (lanetype)1;
  return isnan(x) ? 0 : copysign(size, x);
}

lanetype smoothstep(lanetype edge0, lanetype edge1, lanetype x) {
  lanetype t = clamp((x - edge0) / (edge1 - edge0), 0, 1);
  return t * t * (3 - 2 * t);
}

// For -cl-fast-relaxed-math. The hardware's power takes neither a negative base nor zero to the power of zero.
float __fast_pow(float x, float y) {
  float size = native_powr(fabs(x), y);
  bool odd = __wgsl_fract(y * 0.5f) == 0.5f;
  return y == 0.0f ? 1.0f : odd ? copysign(size, x) : size;
}
