// Tests that run on the counting backend.
#pragma once

#include <dlfcn.h>

#include <voxloom/abi/plugin.h>

#include "plugins/ledger.hpp"
#include "support/devices.hpp"
#include "support/volume.hpp"

namespace planner {

class Counted : public testing::Test {
 protected:
  void SetUp() override {
    if (std::ranges::count(support::test_selectors(), "opencl") == 0) {
      GTEST_SKIP() << "OpenCL is not among the devices to test";
    }
    ledger().largest_allocation = 0;
    ledger().poses_as_gpu = false;
    try {
      std::ignore = counting().device("counting:1");
    } catch (const voxloom::Error& error) {
      ASSERT_EQ(std::getenv("CI"), nullptr) << error.what();
      GTEST_SKIP() << error.what();
    }
  }

  /// On the first counting device, unless the options name another.
  static voxloom::Context counting(voxloom::Options options = {}) {
    options.device = options.device.empty() ? "counting:0" : options.device;
    options.plugin_paths = {TEST_PLUGIN_FOLDER};
    return voxloom::Context(options);
  }

  static Ledger& ledger() {
    void* library = dlopen(TEST_PLUGIN_FOLDER "/counting_backend.so", RTLD_NOW | RTLD_LOCAL);
    const auto entry = reinterpret_cast<vx_plugin_entry>(dlsym(library, VX_PLUGIN_ENTRY_NAME));
    const void* found = entry(nullptr, nullptr)->backends[0]->extension(ledger_extension);
    return *static_cast<Ledger*>(const_cast<void*>(found));
  }

  static Counts counts_of(const std::function<void()>& work) {
    ledger().counts = {};
    work();
    return ledger().counts;
  }

  struct Run {
    /// A copy in host memory, which holds nothing on the device.
    voxloom::Image result;
    Counts counts;
  };

  /// The steps' input is `a`.
  static Run run(const voxloom::Context& context, const std::string& steps,
                 const voxloom::Image& input) {
    ledger().counts = {};
    const auto result =
        std::get<voxloom::Image>(support::run_steps(context, steps, {{"a", input}}));
    return {voxloom::Image::copy(result.info(), result.data()), ledger().counts};
  }
};

}  // namespace planner
