// C99's elementary functions for the type VX_REAL; this text is compiled once for each float type.
// GLSL's own are undefined at special values, coarse for floats, and absent for doubles. Nothing
// here relies on a fused multiply-add, and only vx_fmod has a loop, which lavapipe counts.

#define VX_IS_DOUBLE (VX_FRACTION_BITS == 52)
#define VX_OVER(integer) (VX_REAL(1) / VX_REAL(integer))
#define VX_PI VX_REAL(3.14159265358979323846lf)
#define VX_SIGN_BIT (~(~VX_WORD(0) >> 1))
#define VX_HIDDEN_BIT (VX_WORD(1) << VX_FRACTION_BITS)
#define VX_INFINITY_BITS (VX_WORD(2 * VX_EXPONENT_BIAS + 1) << VX_FRACTION_BITS)
#define VX_INFINITY VX_FROM_BITS(VX_INFINITY_BITS)
#define VX_NAN VX_FROM_BITS(VX_INFINITY_BITS | VX_HIDDEN_BIT >> 1)
#define VX_POWER_OF_TWO(exponent) \
  VX_FROM_BITS(VX_WORD((exponent) + VX_EXPONENT_BIAS) << VX_FRACTION_BITS)

bool vx_is_finite(VX_REAL x) { return (VX_BITS_OF(x) & ~VX_SIGN_BIT) < VX_INFINITY_BITS; }
bool vx_has_sign(VX_REAL x) { return (VX_BITS_OF(x) & VX_SIGN_BIT) != VX_WORD(0); }

VX_REAL vx_flip_sign(VX_REAL x, bool flips) {
  return VX_FROM_BITS(VX_BITS_OF(x) ^ (flips ? VX_SIGN_BIT : VX_WORD(0)));
}

// Keeps half of the bits, so that the product of two such numbers is exact.
VX_REAL vx_leading_half(VX_REAL x) {
  return VX_FROM_BITS(VX_BITS_OF(x) & ~VX_WORD(0) << (VX_FRACTION_BITS + 2) / 2);
}

// The integer for which |x| = integer * 2^exponent.
VX_WORD vx_significand(VX_REAL x, out int exponent) {
  VX_WORD bits = VX_BITS_OF(x) & ~VX_SIGN_BIT;
  int field = int(bits >> VX_FRACTION_BITS);
  exponent = max(field, 1) - VX_EXPONENT_BIAS - VX_FRACTION_BITS;
  return field == 0 ? bits : (bits & VX_HIDDEN_BIT - VX_WORD(1)) | VX_HIDDEN_BIT;
}

// x * 2^exponent, for up to twice the exponents that the type has.
VX_REAL vx_scale(VX_REAL x, int exponent) {
  return x * VX_POWER_OF_TWO(exponent >> 1) * VX_POWER_OF_TWO(exponent - (exponent >> 1));
}

// a + b x + c x^2 + d x^3. Longer polynomials nest in `d`.
VX_REAL vx_cubic(VX_REAL x, VX_REAL a, VX_REAL b, VX_REAL c, VX_REAL d) {
  return fma(fma(fma(d, x, c), x, b), x, a);
}

// 1/3 + x/5 + x^2/7 + ..., which serves atanh and, with a negative x, atan.
VX_REAL vx_odd_series(VX_REAL x, VX_REAL rest) {
#if VX_IS_DOUBLE
  rest = vx_cubic(x, VX_OVER(21), VX_OVER(23), VX_OVER(25), rest);
  rest = vx_cubic(x, VX_OVER(15), VX_OVER(17), VX_OVER(19), rest);
#endif
  rest = vx_cubic(x, VX_OVER(9), VX_OVER(11), VX_OVER(13), rest);
  return vx_cubic(x, VX_OVER(3), VX_OVER(5), VX_OVER(7), rest);
}

// exp(high + low), where `low` is small beside `high`.
VX_REAL vx_exp_of_sum(VX_REAL high, VX_REAL low) {
  VX_REAL twos = roundEven((high + low) * VX_REAL(1.4426950408889634lf));
  VX_REAL x = fma(-twos, VX_LN2_PARTS.x, high) + fma(-twos, VX_LN2_PARTS.y, low);
#if VX_IS_DOUBLE
  VX_REAL sum = fma(x, VX_OVER(6227020800l), VX_OVER(479001600));
  sum = vx_cubic(x, VX_OVER(362880), VX_OVER(3628800), VX_OVER(39916800), sum);
  sum = vx_cubic(x, VX_OVER(720), VX_OVER(5040), VX_OVER(40320), sum);
#else
  VX_REAL sum = fma(x, VX_OVER(5040), VX_OVER(720));
#endif
  sum = vx_cubic(x, VX_OVER(6), VX_OVER(24), VX_OVER(120), sum);
  sum = vx_cubic(x, VX_OVER(1), VX_OVER(1), VX_OVER(2), sum);
  if (abs(high) < VX_REAL(VX_EXPONENT_BIAS)) {
    return vx_scale(sum, int(twos));
  }
  return isnan(high) ? high : high > VX_REAL(0) ? VX_INFINITY : VX_REAL(0);
}

VX_REAL vx_exp(VX_REAL x) { return vx_exp_of_sum(x, VX_REAL(0)); }

// For a finite, positive x: the m near 1 for which x = m * 2^twos.
VX_REAL vx_near_one(VX_REAL x, out VX_REAL twos) {
  int lift = VX_BITS_OF(x) < VX_HIDDEN_BIT ? VX_FRACTION_BITS : 0;
  int exponent;
  VX_WORD bits = vx_significand(x * VX_POWER_OF_TWO(lift), exponent);
  VX_REAL m = VX_FROM_BITS((bits ^ VX_HIDDEN_BIT) | VX_BITS_OF(VX_REAL(1)));
  bool is_high = m > VX_REAL(1.4142135);
  twos = VX_REAL(exponent + VX_FRACTION_BITS - lift + (is_high ? 1 : 0));
  return is_high ? m * VX_OVER(2) : m;
}

// log(m) = 2 atanh(s), where s = (m - 1) / (m + 1). This is all of it but the first term, 2 s.
VX_REAL vx_log_tail(VX_REAL s) { return (s + s) * (s * s) * vx_odd_series(s * s, VX_REAL(0)); }

VX_REAL vx_log(VX_REAL x) {
  VX_REAL twos;
  VX_REAL m = vx_near_one(x, twos);
  VX_REAL s = (m - VX_REAL(1)) / (m + VX_REAL(1));
  VX_REAL result = fma(twos, VX_LN2_PARTS.x, (s + s) + fma(twos, VX_LN2_PARTS.y, vx_log_tail(s)));
  return x == VX_REAL(0) ? -VX_INFINITY : x < VX_REAL(0) ? VX_NAN : vx_is_finite(x) ? result : x;
}

// For a finite, positive x. The logarithm is kept as the sum of two numbers, because the
// exponential magnifies its error.
VX_REAL vx_positive_power(VX_REAL x, VX_REAL y) {
  VX_REAL twos;
  VX_REAL m = vx_near_one(x, twos);
  VX_REAL above = m - VX_REAL(1);
  VX_REAL below = m + VX_REAL(1);
  VX_REAL below_high = vx_leading_half(below);
  VX_REAL below_low = m - (below_high - VX_REAL(1));
  VX_REAL s_high = vx_leading_half(above / below);
  VX_REAL s_low = (above - s_high * below_high - s_high * below_low) / below;
  VX_REAL tail = fma(twos, VX_LN2_PARTS.y, (s_low + s_low) + vx_log_tail(s_high + s_low));
  VX_REAL log_high = vx_leading_half(twos * VX_LN2_PARTS.x + (s_high + s_high) + tail);
  VX_REAL log_low = twos * VX_LN2_PARTS.x - log_high + (s_high + s_high) + tail;
  VX_REAL y_high = vx_leading_half(y);
  return vx_exp_of_sum(y_high * log_high, fma(y - y_high, log_high, y * log_low));
}

// By squaring, which is exact whenever the result fits. `power` is below 16.
VX_REAL vx_small_power(VX_REAL x, int power) {
  VX_REAL result = (power & 1) != 0 ? x : VX_REAL(1);
  x *= x;
  result = (power & 2) != 0 ? result * x : result;
  x *= x;
  result = (power & 4) != 0 ? result * x : result;
  return (power & 8) != 0 ? result * (x * x) : result;
}

VX_REAL vx_pow(VX_REAL x, VX_REAL y) {
  bool is_whole = floor(y) == y;
  if (is_whole && y >= VX_REAL(0) && y < VX_REAL(16)) {
    return vx_small_power(x, int(y));
  }
  if (isnan(x) || isnan(y)) {
    return x == VX_REAL(1) ? x : VX_NAN;
  }
  if (x < VX_REAL(0) && vx_is_finite(x) && !is_whole) {
    return VX_NAN;
  }
  VX_REAL size = abs(x);
  if (size == VX_REAL(0) || !vx_is_finite(size) || !vx_is_finite(y)) {
    VX_REAL limit = (size > VX_REAL(1)) == (y > VX_REAL(0)) ? VX_INFINITY : VX_REAL(0);
    size = size == VX_REAL(1) ? size : limit;
  } else {
    size = vx_positive_power(size, y);
  }
  bool is_odd = is_whole && floor(y * VX_OVER(2)) != y * VX_OVER(2);
  return vx_flip_sign(size, is_odd && vx_has_sign(x));
}

// Takes whole quarter turns from a large, finite x. M. Payne and R. Hanek, "Radian reduction for
// trigonometric functions", 1983: only 192 bits of 2 / pi bear on the result.
VX_REAL vx_reduce_large_angle(VX_REAL x, out int quarters) {
  int exponent;
  uint64 whole = uint64(vx_significand(x, exponent));
  int word = (exponent + 126) >> 6;
  int shift = (exponent + 126) & 63;
  u64vec4 words = u64vec4(vx_two_over_pi(x, word), vx_two_over_pi(x, word + 1),
                          vx_two_over_pi(x, word + 2), vx_two_over_pi(x, word + 3));
  u64vec3 window = words.xyz << shift | words.yzw >> 1 >> (63 - shift);
  // Quarter turns in fixed point, with two bits before the point.
  uint64 carried = vx_high_product(whole, window.z);
  uint64 low = whole * window.y + carried;
  uint64 high = whole * window.x + vx_high_product(whole, window.y) + (low < carried ? 1ul : 0ul);
  quarters = int((high + (1ul << 61)) >> 62);
  VX_REAL rest = VX_REAL(int64(high << 2 | low >> 62)) + VX_REAL(low << 2) * VX_POWER_OF_TWO(-64);
  return rest * (VX_PI * VX_POWER_OF_TWO(-65));
}

// The sine and the cosine.
void vx_sin_cos(VX_REAL angle, out VX_REAL sine, out VX_REAL cosine) {
  VX_REAL x = abs(angle);
  int quarters = 0;
  if (!vx_is_finite(x)) {
    x = VX_NAN;
  } else if (x < VX_SMALL_ANGLE) {
    VX_REAL count = roundEven(x * (VX_REAL(2) / VX_PI));
    x = fma(-count, VX_HALF_PI_PARTS.y, fma(-count, VX_HALF_PI_PARTS.x, x));
    x = fma(-count, VX_HALF_PI_PARTS.w, fma(-count, VX_HALF_PI_PARTS.z, x));
    quarters = int(count);
  } else {
    x = vx_reduce_large_angle(x, quarters);
  }
  VX_REAL z = -x * x;
#if VX_IS_DOUBLE
  VX_REAL odd = vx_cubic(z, VX_OVER(362880), VX_OVER(39916800), VX_OVER(6227020800l),
                         VX_OVER(1307674368000l));
  VX_REAL even = fma(z, VX_OVER(20922789888000l), VX_OVER(87178291200l));
  even = vx_cubic(z, VX_OVER(40320), VX_OVER(3628800), VX_OVER(479001600), even);
#else
  VX_REAL odd = VX_OVER(362880);
  VX_REAL even = VX_OVER(40320);
#endif
  odd = fma(x * z, vx_cubic(z, VX_OVER(6), VX_OVER(120), VX_OVER(5040), odd), x);
  even = fma(z, vx_cubic(z, VX_OVER(2), VX_OVER(24), VX_OVER(720), even), VX_REAL(1));
  bool swaps = (quarters & 1) != 0;
  sine = vx_flip_sign(swaps ? even : odd, ((quarters & 2) != 0) != vx_has_sign(angle));
  cosine = vx_flip_sign(swaps ? odd : even, ((quarters + 1) & 2) != 0);
}

VX_REAL vx_sin(VX_REAL x) {
  VX_REAL sine;
  VX_REAL cosine;
  vx_sin_cos(x, sine, cosine);
  return sine;
}

VX_REAL vx_cos(VX_REAL x) {
  VX_REAL sine;
  VX_REAL cosine;
  vx_sin_cos(x, sine, cosine);
  return cosine;
}

VX_REAL vx_tan(VX_REAL x) {
  VX_REAL sine;
  VX_REAL cosine;
  vx_sin_cos(x, sine, cosine);
  return sine / cosine;
}

VX_REAL vx_atan2(VX_REAL y, VX_REAL x) {
  bool is_steep = abs(y) > abs(x);
  VX_REAL small = is_steep ? abs(x) : abs(y);
  VX_REAL large = is_steep ? abs(y) : abs(x);
  VX_REAL t = small == large ? VX_REAL(small == VX_REAL(0) ? 0 : 1) : vx_divide(small, large);
  // Above tan(pi / 8), the angle is measured from the diagonal.
  bool is_turned = t > VX_REAL(0.41421356);
  t = is_turned ? (t - VX_REAL(1)) / (t + VX_REAL(1)) : t;
  VX_REAL z = -t * t;
#if VX_IS_DOUBLE
  VX_REAL rest = vx_cubic(z, VX_OVER(33), VX_OVER(35), VX_OVER(37), VX_OVER(39));
  rest = vx_cubic(z, VX_OVER(27), VX_OVER(29), VX_OVER(31), rest);
#else
  VX_REAL rest = fma(z, VX_OVER(17), VX_OVER(15));
#endif
  VX_REAL angle = fma(t * z, vx_odd_series(z, rest), t);
  angle = is_turned ? VX_PI * VX_OVER(4) + angle : angle;
  angle = is_steep ? VX_PI * VX_OVER(2) - angle : angle;
  angle = vx_has_sign(x) ? VX_PI - angle : angle;
  return vx_flip_sign(angle, vx_has_sign(y));
}

// Long division of the significands, by as many bits at a time as 64 leave room for.
VX_REAL vx_fmod(VX_REAL x, VX_REAL y) {
  if (!vx_is_finite(x) || isnan(y) || y == VX_REAL(0)) {
    return VX_NAN;
  }
  if (abs(x) < abs(y)) {
    return x;
  }
  int x_exponent;
  int y_exponent;
  uint64 rest = uint64(vx_significand(x, x_exponent));
  uint64 divisor = uint64(vx_significand(y, y_exponent));
  int places = x_exponent - y_exponent;
  do {
    int shift = min(places, 63 - VX_FRACTION_BITS);
    rest = (rest << shift) % divisor;
    places -= shift;
  } while (places > 0);
  return vx_flip_sign(vx_scale(VX_REAL(VX_WORD(rest)), y_exponent), vx_has_sign(x));
}
