// What float32.glsl has, for doubles.

#undef VX_REAL
#undef VX_WORD
#undef VX_BITS_OF
#undef VX_FROM_BITS
#undef VX_FRACTION_BITS
#undef VX_EXPONENT_BIAS
#undef VX_LN2_PARTS
#undef VX_HALF_PI_PARTS
#undef VX_SMALL_ANGLE

#define VX_REAL double
#define VX_WORD uint64
#define VX_BITS_OF doubleBitsToUint64
#define VX_FROM_BITS uint64BitsToDouble
#define VX_FRACTION_BITS 52
#define VX_EXPONENT_BIAS 1023

#define VX_LN2_PARTS dvec2(0.6931471803691238lf, 1.9082149292705877e-10lf)
#define VX_HALF_PI_PARTS                                                         \
  dvec4(1.5707963267341256lf, 6.077100506303966e-11lf, 2.0222662487111665e-21lf, \
        8.4784276603689e-32lf)
#define VX_SMALL_ANGLE 1048576.0lf

uint64 vx_two_over_pi(double type, int word) {
  const uint64 words[] = {0ul, 0ul,
      0xa2f9836e4e441529ul, 0xfc2757d1f534ddc0ul, 0xdb6295993c439041ul, 0xfe5163abdebbc561ul,
      0xb7246e3a424dd2e0ul, 0x06492eea09d1921cul, 0xfe1deb1cb129a73eul, 0xe88235f52ebb4484ul,
      0xe99c7026b45f7e41ul, 0x3991d639835339f4ul, 0x9c845f8bbdf9283bul, 0x1ff897ffde05980ful,
      0xef2f118b5a0a6d1ful, 0x6d367ecf27cb09b7ul, 0x4f463f669e5fea2dul, 0x7527bac7ebe5f17bul,
      0x3d0739f78a5292eaul, 0x6bfb5fb11f8d5d08ul, 0x56033046fc7b6babul};
  return words[word];
}

double vx_divide(double a, double b) { return a / b; }
double vx_sqrt(double x) { return x < 0.0lf ? uint64BitsToDouble(0x7ff8000000000000ul) : sqrt(x); }

// On processors without AVX-512, lavapipe's roundEven takes a double's halves towards zero.
double vx_round(double x) {
  precise double below = floor(abs(x));
  precise double rest = abs(x) - below;
  bool is_odd = floor(below * 0.5lf) != below * 0.5lf;
  precise double rounded = rest > 0.5lf || (rest == 0.5lf && is_odd) ? below + 1.0lf : below;
  uint64 sign_bit = doubleBitsToUint64(x) & 0x8000000000000000ul;
  return uint64BitsToDouble(doubleBitsToUint64(rounded) | sign_bit);
}
