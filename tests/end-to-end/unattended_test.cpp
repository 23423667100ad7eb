// Batches that are killed, run out of disk, or are looked at afterwards.
#include <csignal>
#include <random>
#include <thread>

#include <spawn.h>

#include "shell.hpp"

namespace command {
namespace {

namespace fs = std::filesystem;

void add_plate(const Shell& shell, int wells) {
  const voxloom::Context context({.device = "cpu"});
  for (int well = 0; well < wells; ++well) {
    context.write(
        context.apply("phantom", {}, {{"size", "[96, 64]"}, {"seed", std::to_string(well)}}),
        shell.folder / ("in/" + std::to_string(well) + ".tif"));
  }
  write_file(shell.folder / "p.yaml",
             "params: {to: out}\ninputs: {a: 'in/{well}.tif'}\n"
             "steps: [{id: smooth, op: gaussian, sigma: 2}, {op: threshold_otsu}, {id: cells, op: "
             "label}, {id: t, op: measure}]\n"
             "outputs: {smooth: '$to/{well}.nii.gz', cells: '$to/{well}.ome.tif', t: $to/all.csv}");
}

/// The contents of each file that is not hidden.
std::map<std::string, std::string> files_in(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (const std::string name = entry.path().filename(); !name.starts_with('.')) {
      files[name] = read_file(entry.path());
    }
  }
  return files;
}

/// Sends the signal a little after the run has recorded one more item, and gives its wait status.
int interrupted_run(const Shell& shell, int signal, std::chrono::microseconds delay) {
  const auto recorded = [&] {
    std::error_code ignored;
    return std::distance(fs::directory_iterator(shell.folder / "out/.voxloom-resume", ignored), {});
  };
  const auto before = recorded();
  std::vector<std::string> words = {fs::path(VOXLOOM_BUILD_DIR) / "bin/voxloom",
                                    "run",
                                    shell.folder / "p.yaml",
                                    "--resume",
                                    "-q",
                                    "-d",
                                    "cpu"};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 0;
  EXPECT_EQ(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ), 0);
  while (recorded() <= before) {
    if (waitpid(child, &status, WNOHANG) == child) {
      return status;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  std::this_thread::sleep_for(delay);
  kill(child, signal);
  waitpid(child, &status, 0);
  return status;
}

TEST(Unattended, ABatchThatIsKilledFiftyTimesEndsWithTheSameBytes) {
  const Shell shell;
  add_plate(shell, 600);
  shell.output("run p.yaml -p to=whole -d cpu");
  const auto expected = files_in(shell.folder / "whole");
  std::mt19937 random(1);
  for (int kills = 0; kills < 50;) {
    const int status = interrupted_run(shell, SIGKILL, std::chrono::microseconds(random() % 3000));
    ASSERT_TRUE(std::ranges::includes(expected, files_in(shell.folder / "out")))
        << "after " << kills << " kills";
    if (WIFSIGNALED(status)) {
      ++kills;
    } else {
      ASSERT_EQ(status, 0);
      ASSERT_TRUE(files_in(shell.folder / "out") == expected);
      fs::remove_all(shell.folder / "out");
    }
  }
  shell.output("run p.yaml --resume -d cpu");
  EXPECT_TRUE(files_in(shell.folder / "out") == expected);
  EXPECT_THAT(shell.folder.contents(), testing::Each(testing::Not(HasSubstr(".voxloom-draft"))));
}

TEST(Unattended, AFullDiskFailsItemsAndLeavesNoPartOfThem) {
  const Shell shell;
  add_plate(shell, 2);
  const Outcome outcome = shell.run("run p.yaml -d cpu", "ulimit -f 8 &&");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("File too large"));
  EXPECT_THAT(shell.folder.contents(), testing::Each(testing::Not(HasSubstr("out/"))));
}

TEST(Unattended, ThePageShowsEachItemAndKeepsNamesAsText) {
  const Shell shell;
  add_plate(shell, 2);
  write_file(shell.folder / "in/<script>'&.tif", "damaged");
  EXPECT_EQ(shell.run("run p.yaml -d cpu --report report.HTML").status, 1);
  const std::string page = read_file(shell.folder / "report.HTML");
  EXPECT_THAT(page, HasSubstr("2 of 3 items done, 1 failed"));
  EXPECT_THAT(page, HasSubstr("alt='cells on a' src='data:image/png;base64,iVBORw0KGgo"));
  EXPECT_THAT(page, HasSubstr("well=&#60;script&#62;&#39;&#38;"));
  EXPECT_THAT(page, testing::Not(HasSubstr("<script")));
  const json report = json::parse(shell.run("run p.yaml -d cpu --resume --json").out);
  EXPECT_EQ(report["items"][1]["status"], "skipped");
  EXPECT_EQ(report["items"][1]["outputs"]["cells"], "out/1.ome.tif");
  EXPECT_EQ(report["pipeline"]["steps"][0]["sigma"], "2");
}

TEST(Settings, AnOptionWinsOverAVariableTheProjectAndTheUser) {
  const Shell shell;
  const auto threads = [&](const std::string& option, const std::string& variable) {
    return shell.output("devices --verbose " + option, "XDG_CONFIG_HOME=$PWD/config " + variable);
  };
  write_file(shell.folder / "config/voxloom/settings.yaml", "threads: 3");
  EXPECT_THAT(threads("", ""), HasSubstr("threads    3\n"));
  write_file(shell.folder / ".voxloom.yaml", "threads: 5");
  EXPECT_THAT(threads("", ""), HasSubstr("threads    5\n"));
  EXPECT_THAT(threads("", "VOXLOOM_THREADS=7"), HasSubstr("threads    7\n"));
  EXPECT_THAT(threads("--threads 9", "VOXLOOM_THREADS=7"), HasSubstr("threads    9\n"));
  write_file(shell.folder / ".voxloom.yaml", "thread: 5");
  EXPECT_THAT(shell.run("ops").errors, HasSubstr(".voxloom.yaml:1:1: unknown setting 'thread'"));
  write_file(shell.folder / ".voxloom.yaml", "plugin_path: here");
  EXPECT_THAT(shell.run("ops").errors, HasSubstr("a project's file cannot set it"));
}

TEST(Schema, HasEachOperationsParametersAndNoLooseReference) {
  const json schema = Shell().ask("schema");
  const json& steps = schema["definitions"]["step"]["allOf"];
  EXPECT_EQ(steps.size(), Shell().ask("ops").size());
  const auto gaussian = std::ranges::find_if(steps, [](const json& step) {
    return step["if"]["properties"]["op"]["const"] == "gaussian";
  });
  ASSERT_NE(gaussian, steps.end());
  EXPECT_EQ((*gaussian)["then"]["required"], json::array({"sigma"}));
  const json leaves = schema.flatten();
  for (const auto& [path, value] : leaves.items()) {
    if (path.ends_with("/$ref")) {
      EXPECT_TRUE(schema.contains(json::json_pointer(value.get<std::string>().substr(1)))) << value;
    }
  }
}

}  // namespace
}  // namespace command
