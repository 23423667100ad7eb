// The operators and functions of floats, against the C library.
#include <numbers>
#include <random>

#include "cases.hpp"

namespace {

SUITE_ON_EVERY_DEVICE(Arithmetic);

template <class T>
struct Function {
  std::string code;
  T (*reference)(T a, T b);
  /// Errors count against the result's size, but at least against this.
  double least_scale = 0;
};

/// Special values in all pairs, then random pairs of every size. Denormals are left out, because
/// a Vulkan device may flush them.
template <class T>
std::pair<std::vector<T>, std::vector<T>> operands() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special = {Limits::quiet_NaN()};
  for (const T size : std::initializer_list<T>{0,
                                               0.25,
                                               0.5,
                                               1,
                                               1.5,
                                               2,
                                               2.5,
                                               3,
                                               7,
                                               21,
                                               88,
                                               89,
                                               104,
                                               709,
                                               710,
                                               746,
                                               4097,
                                               8388607.5,
                                               1e10,
                                               1e22,
                                               1e-20,
                                               std::numbers::pi_v<T>,
                                               std::numbers::pi_v<T> / 2,
                                               1 + Limits::epsilon(),
                                               Limits::min(),
                                               Limits::max(),
                                               Limits::infinity()}) {
    special.insert(special.end(), {size, -size});
  }
  auto pairs = dialect::all_pairs(special, special);
  std::mt19937_64 random(1);
  const auto number = [&](int reach) {
    const T fraction = 1 + std::ldexp(static_cast<T>(random() >> 11), -53);
    const int exponent = static_cast<int>(random() % (2 * reach)) - reach;
    return std::ldexp(random() % 2 == 0 ? fraction : -fraction, exponent);
  };
  for (const int reach : {1, 8, 30, Limits::max_exponent - 2}) {
    for (int index = 0; index < 1001; ++index) {
      pairs.first.push_back(number(reach));
      pairs.second.push_back(number(reach));
    }
  }
  // Powers that come close to overflowing magnify any error in the logarithm.
  for (int index = 0; index < 500; ++index) {
    const T base = std::abs(number(1));
    pairs.first.push_back(base);
    pairs.second.push_back(T{0.68} * Limits::max_exponent / std::log(base));
  }
  return pairs;
}

template <class T>
bool is_close(T actual, T expected, double tolerance, double least_scale) {
  constexpr T smallest = std::numeric_limits<T>::min();
  if (std::fpclassify(expected) == FP_SUBNORMAL) {
    return std::abs(actual) <= smallest;
  }
  if (tolerance == 0 || !std::isfinite(expected)) {
    return dialect::is_same_value(actual, expected);
  }
  return std::abs(actual - expected) <=
         std::max<double>(smallest, tolerance * std::max<double>(std::abs(expected), least_scale));
}

template <class T>
void check(const voxloom::Context& context, const std::vector<Function<T>>& functions,
           double tolerance) {
  const auto [a, b] = operands<T>();
  std::vector<std::string> codes;
  std::ranges::transform(functions, std::back_inserter(codes), &Function<T>::code);
  dialect::Cases cases(context, codes, {{"a", support::row_of(a)}, {"b", support::row_of(b)}});
  for (size_t which = 0; which < functions.size(); ++which) {
    const Function<T>& function = functions[which];
    const std::vector<T> actual = cases.values<T>(which);
    int failures = 0;
    for (size_t index = 0; index < a.size() && failures < 4; ++index) {
      const T expected = function.reference(a[index], b[index]);
      // A remainder passes through fmod's, which a device may flush if that is a denormal.
      const bool may_flush = std::string_view(function.code).starts_with("a % b") &&
                             std::fpclassify(std::fmod(a[index], b[index])) == FP_SUBNORMAL;
      if (!may_flush && !is_close(actual[index], expected, tolerance, function.least_scale)) {
        ++failures;
        ADD_FAILURE() << function.code << " at a = " << a[index] << ", b = " << b[index] << " is "
                      << actual[index] << ", not " << expected;
      }
    }
  }
}

template <class T>
T modulo(T a, T b) {
  const T rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

template <class T>
T least(T a, T b) {
  return std::isnan(a) || a < b ? a : b;
}

template <class T>
T greatest(T a, T b) {
  return std::isnan(a) || a > b ? a : b;
}

template <class T>
std::vector<Function<T>> exact_functions() {
  // Adding zero takes the sign from a zero, where the choice between the two is free.
  return {{"a + b", [](T a, T b) { return a + b; }},
          {"a - b", [](T a, T b) { return a - b; }},
          {"a * b", [](T a, T b) { return a * b; }},
          {"a / b", [](T a, T b) { return a / b; }},
          {"a % b + 0", [](T a, T b) { return modulo(a, b) + 0; }},
          {"-a", [](T a, T) { return -a; }},
          {"abs(a)", [](T a, T) { return std::abs(a); }},
          {"sqrt(a)", [](T a, T) { return std::sqrt(a); }},
          {"floor(a)", [](T a, T) { return std::floor(a); }},
          {"ceil(a)", [](T a, T) { return std::ceil(a); }},
          {"round(a)", [](T a, T) { return std::nearbyint(a); }},
          {"min(a, b) + 0", [](T a, T b) { return least(a, b) + 0; }},
          {"max(a, b) + 0", [](T a, T b) { return greatest(a, b) + 0; }},
          {"clamp(a, 1, 2)", [](T a, T) { return least<T>(greatest<T>(a, 1), 2); }},
          {"a < b", [](T a, T b) -> T { return a < b; }},
          {"a <= b", [](T a, T b) -> T { return a <= b; }},
          {"a > b", [](T a, T b) -> T { return a > b; }},
          {"a >= b", [](T a, T b) -> T { return a >= b; }},
          {"a == b", [](T a, T b) -> T { return a == b; }},
          {"a != b", [](T a, T b) -> T { return a != b; }},
          {"not (a < b)", [](T a, T b) -> T { return !(a < b); }},
          {"a and b", [](T a, T b) -> T { return a != 0 && b != 0; }},
          {"a or b", [](T a, T b) -> T { return a != 0 || b != 0; }},
          {"isnan(a)", [](T a, T) -> T { return std::isnan(a); }}};
}

template <class T>
std::vector<Function<T>> elementary_functions() {
  return {{"exp(a)", [](T a, T) { return std::exp(a); }},
          {"log(a)", [](T a, T) { return std::log(a); }},
          {"sin(a)", [](T a, T) { return std::sin(a); }, 1},
          {"cos(a)", [](T a, T) { return std::cos(a); }, 1},
          {"tan(a)", [](T a, T) { return std::tan(a); }, 1},
          {"atan2(a, b)", [](T a, T b) { return std::atan2(a, b); }},
          {"a ** b", [](T a, T b) { return std::pow(a, b); }}};
}

TEST_P(Arithmetic, Float32OperatorsAreExact) { check(context(), exact_functions<float>(), 0); }

TEST_P(Arithmetic, Float32FunctionsAreClose) {
  check(context(), elementary_functions<float>(), 2e-6);
}

TEST_P(Arithmetic, Float64OperatorsAreExact) {
  if (!has_float64()) {
    GTEST_SKIP() << "no float64";
  }
  check(context(), exact_functions<double>(), 0);
}

TEST_P(Arithmetic, Float64FunctionsAreClose) {
  if (!has_float64()) {
    GTEST_SKIP() << "no float64";
  }
  check(context(), elementary_functions<double>(), 1e-13);
}

TEST_P(Arithmetic, NothingIsContractedOrReassociated) {
  // With a fused multiply-add, the first difference would be the product's rounding error.
  const std::vector<float> a = {0.1F, 1.1F, 3.3F, 7.7F, 1e-3F};
  std::vector<float> squares;
  std::vector<float> rounded;
  for (const float value : a) {
    squares.push_back(value * value);
    rounded.push_back(value + 4096 - 4096);
  }
  const voxloom::Inputs inputs = {{"a", support::row_of(a)}, {"b", support::row_of(squares)}};
  dialect::Cases cases(context(), {"a * a - b", "(a + 4096) - 4096"}, inputs);
  EXPECT_THAT(cases.values<float>(0), testing::Each(0));
  EXPECT_EQ(cases.values<float>(1), rounded);
}

TEST_P(Arithmetic, FastFormsAreCloseOnOrdinaryValues) {
  const voxloom::Image image = support::noise({1003}, 0.1, 3).image(voxloom::PixelType::float32);
  const support::Volume input(image);
  const auto expected = input.mapped([&](int64_t x, int64_t, int64_t) {
    const double a = input.at(x, 0, 0);
    return std::sqrt(a) + std::exp(a) / a + std::log(a) + std::sin(a) - std::cos(a);
  });
  const auto actual =
      dialect::evaluate(context(), "sqrt(a) + exp(a) / a + log(a) + sin(a) - cos(a)",
                        {{"a", image}}, ", fast_math: true");
  EXPECT_TRUE(support::agrees(actual, expected, 1e-3));
}

}  // namespace
