// A context in a forked child.
#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

#include "support/files.hpp"
#include "workload.hpp"

namespace threads {
namespace {

using support::identical;
using voxloom::Context;
using voxloom::Image;

/// Runs `body` in a child that then exits in the ordinary way. An alarm ends one that hangs.
void in_child(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    std::signal(SIGALRM, SIG_DFL);
    alarm(60);
    EXPECT_NO_THROW(body());
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_FALSE(WIFSIGNALED(status)) << "the child ended with: " << strsignal(WTERMSIG(status));
  EXPECT_EQ(WEXITSTATUS(status), 0);
}

void expect_fork_error(const std::function<void()>& body) {
  EXPECT_THAT(support::error_of(body, voxloom::Error::Kind::device),
              testing::ContainsRegex("before a fork.*use the device 'cpu'"));
}

using ForkedLayer = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(On, ForkedLayer, testing::ValuesIn(layer_names()), support::selector_name);

TEST_P(ForkedLayer, GivesWayToAFreshPool) {
  std::optional<Context> context(layer_options(GetParam(), 3));
  const Image expected = filtered(*context, input_image());
  const auto check = [&] { EXPECT_TRUE(identical(filtered(*context, input_image()), expected)); };
  in_child([&] {
    EXPECT_EQ(context->threading().layer, "builtin");
    check();
    in_child(check);
    context.emplace(layer_options(GetParam(), 3));
    check();
    context.reset();
  });
  EXPECT_EQ(context->threading().layer, GetParam());
  check();
}

TEST_P(ForkedLayer, MayBeBusyInTheParent) {
  voxloom::Options options = layer_options(GetParam(), 3);
  options.memory = 512 << 10;
  Context context(options);
  const Image input = input_image();
  const Image expected = filtered(context, input);
  const auto check = [&] {
    context.select_device("cpu");
    EXPECT_TRUE(identical(filtered(context, input), expected));
  };
  const auto keep_busy = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      check();
    }
  };
  const std::array busy = {std::jthread(keep_busy), std::jthread(keep_busy)};
  for (int round = 0; round < 15 && !HasFailure(); ++round) {
    in_child(check);
  }
}

SUITE_ON_EVERY_DEVICE(Forked);

TEST_P(Forked, TheParentsDeviceIsAnErrorAndTheCpuWorks) {
  std::optional<Context> shared(options());
  const Image expected = filtered(Context({.device = "cpu"}), input_image());
  std::optional<Image> resident = filtered(*shared, input_image());
  std::optional<voxloom::Device> device = shared->device(GetParam());
  in_child([&] {
    if (device->id() != "cpu") {
      expect_fork_error([&] { filtered(*shared, input_image()); });
      expect_fork_error([&] { filtered(Context(options()), input_image()); });
      expect_fork_error([&] { std::ignore = resident->data(); });
      expect_fork_error([&] { std::ignore = device->properties(); });
      shared->select_device("auto");
      expect_fork_error([&] { filtered(*shared, *resident); });
      EXPECT_EQ(shared->device("auto").id(), "cpu");
    }
    EXPECT_TRUE(identical(filtered(*shared, input_image()), expected));
    shared.reset();
    device.reset();
    resident.reset();
  });
  EXPECT_TRUE(identical(*resident, expected));
  EXPECT_TRUE(identical(filtered(*shared, input_image()), expected));
}

TEST_P(Forked, AnotherThreadMayBeInsideTheLog) {
  // On a device that compiles, the thread then holds the kernel's lock as well.
  const std::string held_at = GetParam() == "cpu" ? "loaded" : "compiling";
  const support::TemporaryFolder cache;
  std::latch inside(1);
  std::latch forked(1);
  bool has_waited = false;
  voxloom::Options waiting = options();
  waiting.cache_folder = cache.path();
  waiting.log = [&](voxloom::LogLevel, const std::string& message) {
    if (message.starts_with(held_at) && !std::exchange(has_waited, true)) {
      inside.count_down();
      forked.wait();
    }
  };
  Context shared(waiting);
  const Image expected = filtered(Context({.device = "cpu"}), input_image());
  const auto check = [&] { EXPECT_TRUE(identical(filtered(shared, input_image()), expected)); };
  const std::jthread other(check);
  inside.wait();
  in_child([&] {
    shared.select_device("cpu");
    check();
  });
  forked.count_down();
}

}  // namespace
}  // namespace threads
