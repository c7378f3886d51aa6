// Common functions, for `float` and `double`.

lanetype sign(lanetype x) {
  lanetype size = x == 0 ? (lanetype)0 : (lanetype)1;
  return isnan(x) ? 0 : copysign(size, x);
}

lanetype smoothstep(lanetype edge0, lanetype edge1, lanetype x) {
  lanetype t = clamp((x - edge0) / (edge1 - edge0), 0, 1);
  return t * t * (3 - 2 * t);
}
