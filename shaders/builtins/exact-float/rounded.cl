// Correctly rounded `float` arithmetic that a device may lack, finished in integers.

// The linker uses the device's own where that is fused.
float fma(float a, float b, float c) {
  // Both terms end below bit 62, so their sum has room for a sign.
  ulong product = (ulong)(__significand(a) << 7) * (__significand(b) << 7), addend = (ulong)__significand(c) << 38;
  int product_power = __unit_power(a) + __unit_power(b) - 14, addend_power = __unit_power(c) - 38;
  uint product_sign = as_uint(a) ^ as_uint(b), gap = min(abs(product_power - addend_power), 63u);
  bool product_leads = product_power > addend_power;
  ulong lead = product_leads ? product : addend, other = product_leads ? addend : product;
  ulong aligned = other >> gap;
  aligned |= aligned << gap != other;
  long sum = (int)(product_sign ^ as_uint(c)) < 0 ? lead - aligned : lead + aligned;

  ulong size = sum < 0 ? -sum : sum;
  int zeros = clz((uint)(size >> 32));
  size <<= zeros;
  int power = max(product_power, addend_power) + 32 - zeros;
  float result = __nearest_float((uint)(size >> 32) | ((uint)size != 0), power);
  result = __flip(result, sum == 0 ? 0 : (product_leads ? product_sign : as_uint(c)) ^ (uint)(sum >> 32));
  // Once it has inlined this, a driver would fold a literal zero without regard for NaN or signs.
  float special = __fence(a) * __fence(b) + __fence(c);
  return !__is_regular(a) || !__is_regular(b) ? special : __size(c) >= __INFINITY_BITS_F ? c : result;
}

float __divide_exact(float x, float y) {
  int x_power, y_power;
  float a = fabs(frexp(x, &x_power)), b = fabs(frexp(y, &y_power)), estimate = a / b;
  // From just under the quotient, the remainder fits a word, so the products may wrap.
  uint divisor = __significand(b), guess = (uint)(estimate * 0x1p26f) - 48;
  uint rest = (__significand(a) << 26) - guess * divisor, more = rest / max(divisor, 1u);
  float size = __nearest_float(2 * (guess + more) + (rest != more * divisor), x_power - y_power - 27);
  return __flip(__is_regular(x) && __is_regular(y) ? size : estimate, as_uint(x) ^ as_uint(y));
}

float __exact_sqrt(float x) {
  int power;
  float a = frexp(x, &power);
  int odd = power & 1;
  uint guess = (uint)(__close_sqrt(odd ? 0.5f * a : a) * 0x1p25f) - 4;
  uint rest = (__significand(a) << (26 - odd)) - guess * guess;
  // Counting each step as a little too large can leave the root one short, never over.
  uint more = rest / (2 * guess + 16);
  rest -= more * (2 * guess + more);
  guess += more;
  bool short_by_one = rest > 2 * guess;
  uint root = 2 * (guess + short_by_one) + (rest != (short_by_one ? 2 * guess + 1 : 0));
  return __is_regular(x) && as_int(x) > 0 ? __nearest_float(root, ((power + odd) >> 1) - 26) : __wgsl_sqrt(a);
}
