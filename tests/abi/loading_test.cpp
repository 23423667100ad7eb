// Plugins from outside: good, old and broken ones.
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;

std::filesystem::path folder_of(const std::string& fault) {
  return std::filesystem::path(PLUGINS_FOLDER) / fault;
}

std::vector<float> run(const voxloom::Context& context, const std::string& operation,
                       const voxloom::Parameters& parameters = {}) {
  return values_of<float>(
      std::get<voxloom::Image>(context.apply(operation, {row_of<uint8_t>({1, 200})}, parameters)));
}

/// The warnings of a context with the folder's plugins, in which ours must still work.
std::string warnings_with(const std::filesystem::path& folder) {
  std::string warnings;
  const auto log = [&](voxloom::LogLevel level, const std::string& message) {
    warnings += level == voxloom::LogLevel::warning ? message : "";
  };
  EXPECT_THAT(run(voxloom::Context({.device = "cpu", .plugin_paths = {folder}, .log = log}), "abs"),
              ElementsAre(1, 200));
  return warnings;
}

SUITE_ON_EVERY_DEVICE(PluginInC);

TEST_P(PluginInC, RunsOnBackendsThatItNeverSaw) {
  voxloom::Options with_plugin = options();
  with_plugin.plugin_paths = {folder_of("NONE")};
  EXPECT_THAT(run(voxloom::Context(with_plugin), "twice"), ElementsAre(2, 400));
}

TEST(Loading, TakesWhatLiesPastAStructsSizeAsZero) {
  const voxloom::Context context({.device = "cpu", .plugin_paths = {folder_of("SHORT_STRUCTS")}});
  EXPECT_THAT(run(context, "twice"), ElementsAre(2, 400));
}

TEST(Loading, SkipsABrokenPluginAndNamesTheFileAndTheCause) {
  EXPECT_THAT(warnings_with(folder_of("DECLINES")),
              HasSubstr("c_DECLINES.so: it declined to start: the licence has expired"));
  EXPECT_THAT(warnings_with(folder_of("NO_BODY")),
              HasSubstr("c_NO_BODY.so: operation 'twice' needs exactly one of"));
  EXPECT_THAT(warnings_with(folder_of("TOO_NEW")),
              HasSubstr("c_TOO_NEW.so: it needs version 2 of the plugin ABI"));
  const TemporaryFolder folder;
  write_file(folder / "text.so", "not a library");
  EXPECT_THAT(warnings_with(folder.path()),
              testing::EndsWith("text.so: it cannot be loaded: file too short"));
  write_file(folder / "text.so", read_file(folder_of("NONE") / "c_NONE.so").substr(0, 5000));
  EXPECT_THAT(warnings_with(folder.path()), HasSubstr("it is cut short at 5000 bytes"));
  EXPECT_THAT(warnings_with(folder / "absent"), HasSubstr("absent for plugins: No such file"));
}

TEST(Loading, ADuplicateNameTakesNothingElseDown) {
  std::string warnings;
  const auto log = [&](voxloom::LogLevel, const std::string& message) { warnings += message; };
  const voxloom::Context context(
      {.device = "cpu", .plugin_paths = {folder_of("DUPLICATE")}, .log = log});
  EXPECT_THAT(run(context, "gaussian"), ElementsAre(2, 400));
  EXPECT_THAT(run(context, "mean", {{"radius", "0"}}), ElementsAre(1, 200));
  EXPECT_THAT(warnings, HasSubstr("c_DUPLICATE.so"));
}

TEST(Loading, APluginWithAManifestFailsOnlyWhenItIsNeeded) {
  const TemporaryFolder folder;
  write_file(folder / "lost.so", "not a library");
  write_file(folder / "lost.manifest", "manifest 1\nplugin lost\noperation sharpen\n");
  EXPECT_EQ(warnings_with(folder.path()), "");
  const voxloom::Context context({.device = "cpu", .plugin_paths = {folder.path()}});
  EXPECT_THAT(error_of([&] { run(context, "sharpen"); }, voxloom::Error::Kind::plugin),
              HasSubstr("lost.so, but it cannot be loaded"));
}

}  // namespace
