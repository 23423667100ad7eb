// Division and square roots of floats, and what elementary.glsl needs to know about the type.

#define VX_REAL float
#define VX_WORD uint
#define VX_BITS_OF floatBitsToUint
#define VX_FROM_BITS uintBitsToFloat
#define VX_FRACTION_BITS 23
#define VX_EXPONENT_BIAS 127

// Sums of parts whose products with a small integer are exact.
#define VX_LN2_PARTS vec2(0.693115234375, 3.1946184945309415e-05)
#define VX_HALF_PI_PARTS \
  vec4(1.5703125, 0.0004837512969970703, 7.549533620476723e-08, 2.563344151594519e-12)
// Below it, the count of quarter turns is such an integer.
#define VX_SMALL_ANGLE 4096.0

// The high half of a 128-bit product.
uint64 vx_high_product(uint64 a, uint64 b) {
  uint64 mask = 0xfffffffful;
  uint64 first = (a >> 32) * (b & mask) + ((a & mask) * (b & mask) >> 32);
  uint64 second = (a & mask) * (b >> 32) + (first & mask);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

// The bits of 2 / pi, after two words of zeros for the places before the point.
uint64 vx_two_over_pi(float type, int word) {
  const uint64 words[] = {0ul, 0ul, 0xa2f9836e4e441529ul, 0xfc2757d1f534ddc0ul,
                          0xdb6295993c439041ul, 0xfe5163abdebbc561ul, 0xb7246e3a424dd2e0ul};
  return words[word];
}

#if VX_DIVIDES_EXACTLY

float vx_divide(float a, float b) { return a / b; }
float vx_sqrt(float x) { return sqrt(x); }

#else

// A float that many places further from zero.
float vx_stepped(float x, int places) { return intBitsToFloat(floatBitsToInt(x) + places); }

// Correctly rounded while nothing leaves the normal range. One Newton step comes within a place,
// however the hardware rounds its reciprocal, and exact remainders settle the rest.
float vx_refined_quotient(float a, float b) {
  float inverse = 1.0 / b;
  float quotient = a * inverse;
  quotient = fma(fma(-b, quotient, a), inverse, quotient);
  float rest = fma(-b, quotient, a);
  float neighbour = vx_stepped(quotient, (rest < 0.0) == (a < 0.0) ? 1 : -1);
  return abs(fma(-b, neighbour, a)) < abs(rest) ? neighbour : quotient;
}

bool vx_is_moderate(float x) { return abs(x) > 1e-18 && abs(x) < 1e18; }
bool vx_is_ordinary(float x) { return x != 0.0 && (floatBitsToUint(x) << 1) < 0xff000000u; }

float vx_divide(float a, float b) {
  if (vx_is_moderate(b) && (vx_is_moderate(a) || a == 0.0)) {
    return a == 0.0 ? a * b : vx_refined_quotient(a, b);
  }
  if (!vx_is_ordinary(a) || !vx_is_ordinary(b)) {
    // Only the sign of an ordinary operand counts, and its size could upset the hardware.
    return (vx_is_ordinary(a) ? sign(a) : a) / (vx_is_ordinary(b) ? sign(b) : b);
  }
  int a_exponent;
  int b_exponent;
  float quotient = vx_refined_quotient(frexp(a, a_exponent), frexp(b, b_exponent));
  // In two steps, because ldexp is undefined where it overflows.
  int exponent = clamp(a_exponent - b_exponent, -240, 240);
  return ldexp(quotient, exponent / 2) * ldexp(1.0, exponent - exponent / 2);
}

float vx_sqrt(float x) {
  bool is_tiny = x < 1e-18;
  float scaled = is_tiny ? x * 18446744073709551616.0 : x;
  float inverse = inversesqrt(scaled);
  float root = scaled * inverse;
  root = fma(fma(-root, root, scaled), 0.5 * inverse, root);
  // Tuckerman's test: the rounded root has below * root < x <= above * root.
  float below = vx_stepped(root, -1);
  float above = vx_stepped(root, 1);
  root = fma(-below, root, scaled) <= 0.0 ? below : fma(-above, root, scaled) > 0.0 ? above : root;
  root = is_tiny ? root * (1.0 / 4294967296.0) : root;
  return x < 0.0 ? uintBitsToFloat(0x7fc00000u) : vx_is_ordinary(x) ? root : x;
}

#endif
