#include "support/devices.hpp"

#include <cstdlib>
#include <iterator>

namespace support {

std::vector<std::string> test_selectors() {
  const char* given = std::getenv("VOXLOOM_TEST_DEVICES");
  std::istringstream words(given != nullptr ? given : "cpu opencl vulkan");
  return {std::istream_iterator<std::string>(words), {}};
}

std::string selector_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

void OnEveryDevice::SetUp() {
  try {
    std::ignore = context().device(GetParam());
  } catch (const voxloom::Error& error) {
    if (std::getenv("CI") != nullptr) {
      FAIL() << error.what();
    }
    GTEST_SKIP() << error.what();
  }
}

voxloom::Options OnEveryDevice::options() { return {.device = GetParam(), .fallback = false}; }

const voxloom::Context& OnEveryDevice::context() {
  // Never destroyed: drivers may be gone by the time of static destructors.
  static auto* const contexts = new std::map<std::string, voxloom::Context>();
  return contexts->try_emplace(GetParam(), options()).first->second;
}

voxloom::Value run_steps(const voxloom::Context& context, const std::string& steps,
                         const voxloom::Inputs& inputs) {
  std::string text = "inputs:\n";
  for (const auto& [name, image] : inputs) {
    text += "  " + name + ":\n";
  }
  return context.run(voxloom::Pipeline::parse(text + "steps: " + steps), inputs).begin()->second;
}

std::string error_of(const std::function<void()>& body, voxloom::Error::Kind kind) {
  try {
    body();
  } catch (const voxloom::Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace support
