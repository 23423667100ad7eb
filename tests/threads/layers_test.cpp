// Choosing a threading layer.
#include "support/files.hpp"
#include "workload.hpp"

namespace threads {
namespace {

using support::error_of;
using testing::HasSubstr;
using voxloom::Context;

TEST(Layers, AllGiveTheSameResults) {
  const std::string steps = "[{op: gaussian, in: a, sigma: 1}, {op: threshold_otsu}, {op: label}]";
  const auto expected = image_from(Context(layer_options("builtin", 1)), steps, input_image());
  for (const std::string& layer : layer_names()) {
    const Context context(layer_options(layer, 3));
    EXPECT_EQ(context.threading().layer, layer);
    EXPECT_EQ(context.threading().threads, 3);
    EXPECT_TRUE(support::identical(image_from(context, steps, input_image()), expected)) << layer;
  }
}

TEST(Layers, AnUnknownOneListsTheChoices) {
  const std::string message = error_of([] { std::ignore = Context({.threading = "fibres"}); });
  EXPECT_THAT(message, HasSubstr("no threading layer 'fibres'"));
  for (const std::string& layer : layer_names()) {
    EXPECT_EQ(message.find(layer) != std::string::npos, layer != "custom") << message;
  }
}

TEST(Layers, OneThatDoesNotLoadIsNoChoice) {
  const support::TemporaryFolder folder;
  support::write_file(folder / "broken.so", "no library");
  support::write_file(folder / "broken.manifest", "manifest 1\nplugin broken\nthreading fibres\n");
  voxloom::Options options = {.plugin_paths = {folder.path()}};
  EXPECT_THAT(Context(options).threading().available, testing::Not(testing::Contains("fibres")));
  options.threading = "fibres";
  EXPECT_THAT(error_of([&] { std::ignore = Context(options); }),
              testing::ContainsRegex("cannot be loaded.*the choices are builtin"));
}

TEST(Layers, TheOptionComesBeforeTheVariable) {
  setenv("VOXLOOM_THREADING", "fibres", 1);
  EXPECT_THAT(error_of([] { std::ignore = Context(); }), HasSubstr("'fibres'"));
  EXPECT_EQ(Context({.threading = "builtin"}).threading().layer, "builtin");
  unsetenv("VOXLOOM_THREADING");
  EXPECT_EQ(Context().threading().layer, "builtin");
}

TEST(Executor, ItsWorkersLimitTheThreads) {
  EXPECT_EQ(Context({.threads = 2, .executor = thread_per_task(4)}).threading().threads, 2);
  EXPECT_EQ(Context({.threads = 9, .executor = thread_per_task(4)}).threading().threads, 4);
  EXPECT_THAT(error_of([] { std::ignore = Context({.executor = thread_per_task(0)}); }),
              HasSubstr("at least 1 worker"));
}

TEST(Executor, WorkThatItRefusesIsDoneByTheCaller) {
  int calls = 0;
  const auto refuse = [&](int, const std::function<void(int)>&) {
    ++calls;
    throw std::runtime_error("the pool has shut down");
  };
  const Context context({.device = "cpu", .executor = {4, refuse}});
  EXPECT_TRUE(support::identical(filtered(context, input_image()),
                                 filtered(Context({.device = "cpu"}), input_image())));
  EXPECT_GT(calls, 0);
}

}  // namespace
}  // namespace threads
