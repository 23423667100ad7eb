// What a program sees of a device that compiles kernels: caches, signals, threads and properties.
#include <csignal>
#include <future>

#include <dlfcn.h>

#include "cases.hpp"
#include "kernel_devices.hpp"
#include "support/files.hpp"

namespace {

using voxloom::PixelType;

/// Checks a small expression on images of any size.
voxloom::Image check_doubling(const voxloom::Context& context, const voxloom::Image& image) {
  voxloom::Image result = dialect::evaluate(context, "a * 2", {{"a", image}});
  support::Volume expected(image);
  for (double& value : expected.values) {
    value *= 2;
  }
  EXPECT_TRUE(support::agrees(result, expected));
  return result;
}

voxloom::Image small_image() { return support::random_image({5, 33}, PixelType::float32); }

class Devices : public support::OnEveryDevice {
 protected:
  /// Runs an expression in a new context, and counts the kernels that it compiles.
  static int compilations(const support::TemporaryFolder& cache) {
    int count = 0;
    voxloom::Options counting = options();
    counting.cache_folder = cache.path();
    counting.log = [&](voxloom::LogLevel, const std::string& message) {
      count += message.starts_with("compiling") ? 1 : 0;
    };
    check_doubling(voxloom::Context(counting), small_image());
    return count;
  }
};

SUITE_ON_KERNEL_DEVICES(Devices);

TEST_P(Devices, ACacheSavesCompilingUntilItIsDamaged) {
  const support::TemporaryFolder cache;
  EXPECT_EQ(compilations(cache), 1);
  EXPECT_EQ(compilations(cache), 0);
  for (const std::string& name : cache.contents()) {
    std::string entry = support::read_file(cache / name);
    entry[entry.size() - 100] ^= 1;
    support::write_file(cache / name, entry);
  }
  EXPECT_EQ(compilations(cache), 1);
  EXPECT_EQ(compilations(cache), 0);
}

std::vector<void (*)(int)> signal_handlers() {
  std::vector<void (*)(int)> handlers;
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

// Drivers start once in a process, so the handlers to compare with are those from before any test.
const auto handlers_at_start = signal_handlers();

TEST_P(Devices, SignalHandlersStayAsTheyWere) {
  const support::TemporaryFolder cache;
  EXPECT_EQ(compilations(cache), 1);
  EXPECT_EQ(signal_handlers(), handlers_at_start);
}

TEST_P(Devices, ImagesMoveToEveryOtherDevice) {
  voxloom::Context moving(options());
  const std::string home = moving.device(GetParam()).id();
  for (const std::string& selector : support::test_selectors()) {
    if (moving.absent_backends().contains(selector)) {
      continue;
    }
    moving.select_device(home);
    const voxloom::Image doubled = dialect::evaluate(moving, "a * 2", {{"a", small_image()}});
    EXPECT_EQ(doubled.device(), home);
    moving.select_device(selector);
    const voxloom::Image moved = dialect::evaluate(moving, "a * 2", {{"a", doubled}});
    moving.select_device(home);
    support::Volume expected(small_image());
    for (double& value : expected.values) {
      value *= 8;
    }
    EXPECT_TRUE(support::agrees(dialect::evaluate(moving, "a * 2", {{"a", moved}}), expected))
        << selector;
  }
}

TEST_P(Devices, ThreadsShareOneKernel) {
  const voxloom::Context& shared = context();
  std::vector<std::future<void>> threads;
  threads.reserve(4);
  for (uint32_t thread = 0; thread < 4; ++thread) {
    threads.push_back(std::async(std::launch::async, [&shared, thread] {
      for (uint32_t turn = 0; turn < 20; ++turn) {
        check_doubling(
            shared, support::random_image({1 + 1001 * turn + thread}, PixelType::float32, thread));
      }
    }));
  }
  std::ranges::for_each(threads, &std::future<void>::get);
}

TEST_P(Devices, PropertiesCoverEverySection) {
  const voxloom::Device device = context().device(GetParam());
  std::set<std::string> sections;
  std::set<std::string> values;
  for (const auto& property : device.properties()) {
    sections.insert(property.section);
    values.insert(property.value);
  }
  EXPECT_THAT(sections, testing::UnorderedElementsAre("platform", "device", "limits", "features",
                                                      "memory", "queues", "extensions"));
  EXPECT_THAT(values, testing::Contains(device.name()));
  if (device.name().starts_with("llvmpipe") || device.name().starts_with("pthread")) {
    EXPECT_FALSE(device.is_gpu());
  }
}

// The loader passes over a layer that is not installed, and then a silent run would prove nothing.
TEST_P(Devices, TheValidationLayerIsLoadedWhenAskedFor) {
  if (std::getenv("VK_INSTANCE_LAYERS") == nullptr ||
      context().device(GetParam()).backend() != "vulkan") {
    GTEST_SKIP() << "no layer was asked for";
  }
  EXPECT_NE(dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

}  // namespace
