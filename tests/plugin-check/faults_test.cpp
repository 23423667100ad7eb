// `plugin check` finds each planted fault, and outlives it.
#include "end-to-end/shell.hpp"

namespace command {
namespace {

/// The message of each check that failed, by its name.
std::map<std::string, std::string> failures_of(const std::string& arguments) {
  const Outcome outcome =
      Shell().run("plugin check --json " VOXLOOM_BUILD_DIR "/tests/" + arguments);
  EXPECT_EQ(outcome.status, 1) << outcome.errors;
  std::map<std::string, std::string> failures;
  const json report = json::parse(outcome.out);
  for (const json& check : report["checks"]) {
    if (check["status"] == "failed") {
      failures[check["check"]] = check["message"];
    }
  }
  return failures;
}

TEST(PluginCheck, FindsEachPlantedFault) {
  auto failures = failures_of("plugin-check/planted_faults.so --timeout 5 --device opencl");
  const std::string shapes = ": odd shapes, all types, guard bytes";
  EXPECT_THAT(failures["crashes" + shapes],
              HasSubstr("uint16 1x1, on cpu: it crashed: Segmentation fault"));
  EXPECT_THAT(failures["hangs" + shapes], HasSubstr("it hangs"));
  EXPECT_THAT(failures["overruns" + shapes], HasSubstr("wrote past the end of its output"));
  EXPECT_THAT(failures["overruns_scratch" + shapes],
              HasSubstr("wrote past the end of its scratch memory"));
  EXPECT_THAT(failures["stops_short" + shapes], HasSubstr("the voxel at x=18 y=12 z=6"));
  EXPECT_THAT(failures["misspelt" + shapes], HasSubstr("did you mean 'image'?"));
  EXPECT_THAT(failures["lacks_halo: tiled equals whole"], HasSubstr("input_region"));
  EXPECT_THAT(failures["keeps_state: concurrent calls"], HasSubstr("when it runs alone"));
  EXPECT_THAT(failures["disagrees: devices agree"], HasSubstr("on cpu"));
  EXPECT_FALSE(failures.contains("lacks_halo" + shapes));
  EXPECT_FALSE(failures.contains("sound" + shapes));
}

TEST(PluginCheck, FindsFaultsOfTheLibrary) {
  EXPECT_THAT(
      failures_of("plugin-check/libleaky_exports.so -d cpu"),
      ElementsAre(testing::Pair("exports only its entry point", HasSubstr("forgotten_helper"))));
  EXPECT_THAT(failures_of("abi/plugins/NO_BODY/c_NO_BODY.so"),
              ElementsAre(testing::Pair("loads, with sound descriptors",
                                        HasSubstr("needs exactly one of"))));
}

TEST(PluginNew, RefusesWhatWouldNotWorkAndOverwritesNothing) {
  const Shell shell;
  write_file(shell.folder / "taken/notes.txt", "");
  for (const auto& [arguments, cause] :
       std::map<std::string, std::string>{{"my-filter", "only letters, digits and underscores"},
                                          {"gaussian", "already comes from"},
                                          {"taken", "exists already"},
                                          {"a --kind filter", "the choices are expression"},
                                          {"Raw --kind format", "lower-case"}}) {
    const Outcome outcome = shell.run("plugin new " + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
  EXPECT_THAT(shell.folder.contents(), ElementsAre("taken", "taken/notes.txt"));
}

TEST(PluginList, GivesTheReasonForEachThatWasSkipped) {
  const json plugins =
      Shell().ask("plugin list --plugin-path " VOXLOOM_BUILD_DIR "/tests/abi/plugins/TOO_NEW");
  EXPECT_THAT(plugins[0]["rejection"].get<std::string>(), HasSubstr("version 2 of the plugin ABI"));
  EXPECT_EQ(plugins[1]["backends"], json::array({"cpu"}));
}

}  // namespace
}  // namespace command
