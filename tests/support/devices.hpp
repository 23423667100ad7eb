// One test body for every backend.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <voxloom/voxloom.hpp>

namespace support {

/// The selectors in VOXLOOM_TEST_DEVICES; by default cpu, opencl and vulkan.
std::vector<std::string> test_selectors();

/// Its parameter is a selector. A device that is missing fails the test in CI, and else skips it.
class OnEveryDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  /// Shared by all tests, and set to the test's device. No step falls back to the CPU.
  static const voxloom::Context& context();
  /// For a context of the test's own.
  static voxloom::Options options();
  static bool has_float64() { return context().device(GetParam()).has_float64(); }

  static voxloom::Image apply(const std::string& operation,
                              const std::vector<voxloom::Image>& inputs,
                              const voxloom::Parameters& parameters = {}) {
    return std::get<voxloom::Image>(context().apply(operation, inputs, parameters));
  }
};

std::string selector_name(const testing::TestParamInfo<std::string>& info);

/// The last step's result. `steps` is a YAML list over the inputs' names.
voxloom::Value run_steps(const voxloom::Context& context, const std::string& steps,
                         const voxloom::Inputs& inputs);

/// The message of the voxloom::Error that `body` throws, which must be of that kind.
std::string error_of(const std::function<void()>& body,
                     voxloom::Error::Kind kind = voxloom::Error::Kind::usage);

}  // namespace support

// NOLINTBEGIN(bugprone-macro-parentheses): `suite` is a name.
/// Declares a suite whose TEST_P bodies run on every device.
#define SUITE_ON_EVERY_DEVICE(suite)                                                \
  using suite = support::OnEveryDevice;                                             \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(support::test_selectors()), \
                           support::selector_name)
// NOLINTEND(bugprone-macro-parentheses)
