#include "support/devices.hpp"

namespace {

using namespace support;
using testing::HasSubstr;

SUITE_ON_EVERY_DEVICE(Selector);

TEST_P(Selector, FindsADeviceByIdBackendNameAndUuid) {
  const voxloom::Device device = context().device(GetParam());
  EXPECT_EQ(context().device(device.id()).id(), device.id());
  std::string part = device.name().substr(1, 6);
  std::ranges::transform(part, part.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  if (part.find(',') == std::string::npos) {
    EXPECT_EQ(context().device(device.backend() + ":" + part).backend(), device.backend());
  }
  if (!device.uuid().empty()) {
    EXPECT_EQ(context().device("uuid:" + device.uuid()).uuid(), device.uuid());
  }
  EXPECT_FALSE(device.properties().empty());
}

TEST_P(Selector, ThatMatchesNothingListsTheDevices) {
  const voxloom::Device device = context().device(GetParam());
  for (const std::string& wrong :
       {std::string("no-such-card"), device.backend() + ":99", device.id() + ","}) {
    EXPECT_THAT(error_of([&] { std::ignore = context().device(wrong); }), HasSubstr(device.name()))
        << wrong;
  }
}

TEST(Auto, NeverPicksASoftwareDevice) {
  const voxloom::Context context;
  const voxloom::Device device = context.device("auto");
  EXPECT_TRUE(device.is_gpu() || device.id() == "cpu") << device.id();
}

TEST(Auto, LoadsNoOtherBackendForASmallJob) {
  std::string log;
  const voxloom::Context context(
      {.device = "auto", .log = [&](voxloom::LogLevel, const std::string& line) { log += line; }});
  std::ignore = context.apply("phantom", {});
  EXPECT_THAT(log, HasSubstr("backend_cpu"));
  EXPECT_THAT(log, testing::Not(testing::AnyOf(HasSubstr("opencl"), HasSubstr("vulkan"),
                                               HasSubstr("format_"))));
}

}  // namespace
