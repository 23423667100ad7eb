// Suites for the devices that compile kernels.
#pragma once

#include "support/devices.hpp"

namespace dialect {

inline std::vector<std::string> kernel_selectors() {
  std::vector<std::string> selectors = support::test_selectors();
  std::erase(selectors, "cpu");
  return selectors;
}

}  // namespace dialect

#define SUITE_ON_KERNEL_DEVICES(suite)                                                \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite);                               \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(dialect::kernel_selectors()), \
                           support::selector_name)
