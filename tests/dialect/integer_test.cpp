// Casts between all types, and integers too large for a double.
#include <voxloom/sdk/types.hpp>

#include "cases.hpp"

namespace {

SUITE_ON_EVERY_DEVICE(Integers);

/// Holds every value of every pixel type.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

template <class T>
T cast(Exact value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else {
    const Exact rounded = std::isnan(value) ? 0 : std::nearbyint(value);
    return static_cast<T>(
        std::clamp<Exact>(rounded, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
}

/// The ends of every type with their neighbours, halves, and special values.
std::vector<Exact> landmarks() {
  std::vector<Exact> values = {NAN, INFINITY, -INFINITY, 1e30, -1e30, 1e300, -1e300};
  for (const int bits : {0, 1, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64}) {
    for (const Exact step : {-1.5, -1.0, -0.5, 0.0, 0.5, 1.0}) {
      values.push_back(std::ldexp(Exact{1}, bits) + step);
      values.push_back(-values.back());
    }
  }
  // It rounds up to a float, but down if it becomes a double on the way.
  values.push_back(0x1p62L + 0x1p38L + 1);
  return values;
}

template <class T>
std::vector<T> cast_all(const std::vector<Exact>& values) {
  std::vector<T> result;
  std::ranges::transform(values, std::back_inserter(result), cast<T>);
  return result;
}

template <class Target>
void check_casts_to(const voxloom::Context& context, vx_type last_source) {
  voxloom::Inputs inputs;
  std::vector<std::string> codes;
  std::vector<std::vector<Exact>> sources;
  for (vx_type source = VX_UINT8; source <= last_source; ++source) {
    const std::string name = std::string("from_") + vx::type_name(source);
    codes.push_back(vx::type_name(vx::type_of<Target>) + ("(" + name + ")"));
    vx::with_type(source, [&]<class Source>(Source) {
      const auto values = cast_all<Source>(landmarks());
      inputs.emplace(name, support::row_of(values));
      sources.emplace_back(values.begin(), values.end());
    });
  }
  dialect::Cases cases(context, codes, inputs);
  for (size_t which = 0; which < codes.size(); ++which) {
    const std::vector<Target> actual = cases.values<Target>(which);
    for (size_t index = 0; index < actual.size(); ++index) {
      const auto expected = cast<Target>(sources[which][index]);
      EXPECT_TRUE(dialect::is_same_value<Exact>(actual[index], expected))
          << codes[which] << " of " << sources[which][index] << " is " << +actual[index] << ", not "
          << +expected;
    }
  }
}

TEST_P(Integers, EveryCastRoundsAndSaturates) {
  const vx_type last = has_float64() ? VX_FLOAT64 : VX_FLOAT32;
  for (vx_type target = VX_UINT8; target <= last; ++target) {
    vx::with_type(target, [&]<class Target>(Target) { check_casts_to<Target>(context(), last); });
  }
}

template <class A, class B>
void check_comparisons(const voxloom::Context& context) {
  const auto [a, b] = dialect::all_pairs(cast_all<A>(landmarks()), cast_all<B>(landmarks()));
  std::vector<float> expected;
  expected.reserve(a.size());
  for (size_t index = 0; index < a.size(); ++index) {
    expected.push_back(
        std::cmp_less(a[index], b[index]) + 2 * std::cmp_less_equal(a[index], b[index]) +
        4 * std::cmp_equal(a[index], b[index]) + 8 * std::cmp_not_equal(a[index], b[index]));
  }
  const auto actual =
      dialect::evaluate(context, "(a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b)",
                        {{"a", support::row_of(a)}, {"b", support::row_of(b)}});
  EXPECT_TRUE(support::identical(actual, support::row_of(expected)));
}

TEST_P(Integers, ComparisonsSeeAllBits) {
  check_comparisons<int64_t, int64_t>(context());
  check_comparisons<int64_t, uint64_t>(context());
}

template <class T>
void check_clamp(const voxloom::Context& context) {
  const auto [a, b] = dialect::all_pairs(cast_all<T>(landmarks()), cast_all<T>(landmarks()));
  std::vector<T> expected;
  expected.reserve(a.size());
  for (size_t index = 0; index < a.size(); ++index) {
    expected.push_back(std::min<T>(std::max(a[index], b[index]), 9223372036854775806));
  }
  const auto actual = dialect::evaluate(context, "min(max(a, b), 9223372036854775806)",
                                        {{"a", support::row_of(a)}, {"b", support::row_of(b)}});
  EXPECT_TRUE(support::identical(actual, support::row_of(expected)));
}

TEST_P(Integers, ExtremesAndConstantsKeepAllBits) {
  check_clamp<int64_t>(context());
  check_clamp<uint64_t>(context());
}

}  // namespace
