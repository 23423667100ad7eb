// Decoders and encoders that crash the process.
#include "plate.hpp"

namespace faults {
namespace {

class Crash : public testing::Test {
 protected:
  /// Well N holds the value N + 1. plugins/crashing_format.cpp lists the traps.
  void add_wells(int count, const std::map<int, std::string>& traps) const {
    for (int well = 0; well < count; ++well) {
      write_file(path_of(well), std::to_string(well + 1) + " " +
                                    (traps.contains(well) ? traps.at(well) : std::string()));
    }
    write_file(shell_.folder / "p.yaml",
               "inputs: {a: 'in/{well}.trap'}\n"
               "steps: [{id: same, op: expr, code: a, type: uint8}, {id: t, op: statistics}]\n"
               "outputs: {same: 'out/{well}.trap', t: out/all.csv}");
  }

  [[nodiscard]] std::string path_of(int well) const {
    return shell_.folder / ("in/" + std::string(1, static_cast<char>('a' + well)) + ".trap");
  }

  [[nodiscard]] Outcome run(const std::string& arguments = "run p.yaml") const {
    // A sanitizer would take over the signal.
    return shell_.run(arguments + " -d cpu --json --plugin-path " TEST_PLUGIN_FOLDER "/crashing",
                      "ulimit -c 0 && ASAN_OPTIONS=$ASAN_OPTIONS:handle_segv=0"
                      " TSAN_OPTIONS=$TSAN_OPTIONS:handle_segv=0:report_thread_leaks=0");
  }

  /// Their images and their rows are there, and nothing else is.
  void expect_outputs_of(const std::string& wells) const {
    Files files = files_in(shell_.folder / "out");
    std::istringstream table(files["all.csv"]);
    files.erase("all.csv");
    Files expected;
    std::string gathered;
    for (const char well : wells) {
      expected[well + std::string(".trap")] = std::to_string(well - 'a' + 1) + "\n";
    }
    for (std::string line; std::getline(table, line);) {
      gathered += line.starts_with("well") ? "" : line.substr(0, line.find(','));
    }
    EXPECT_EQ(files, expected);
    EXPECT_EQ(gathered, wells);
  }

  Shell shell_;
};

class CrashOf : public Crash, public testing::WithParamInterface<const char*> {};

TEST_P(CrashOf, OneItemCostsOnlyThatItem) {
  add_wells(9, {{5, GetParam()}});
  const Outcome outcome = run();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("the run crashed"));
  EXPECT_THAT(outcome.errors, HasSubstr("8 of 9 items done, 1 failed"));
  EXPECT_THAT(of_items(outcome, "error")[5], HasSubstr("crashes on in/f.trap"));
  expect_outputs_of("abcdeghi");
}

INSTANTIATE_TEST_SUITE_P(ADecoder, CrashOf,
                         testing::Values("header segv", "header abort", "voxels segv",
                                         "voxels abort", "voxels stack", "voxels exit"));

TEST_F(Crash, SeveralItemsMayCrashAndAnEncoderLeavesNoPart) {
  add_wells(16, {{0, "voxels segv"}, {1, "voxels abort"}, {2, "header segv"}, {15, "voxels segv"}});
  const Outcome outcome = run("run p.yaml --report report.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("11 of 16 items done, 5 failed"));
  EXPECT_EQ(read_file(shell_.folder / "report.json"), outcome.out);
  expect_outputs_of("defghijklno");
}

TEST_F(Crash, FinishedItemsAreNeitherRedoneNorTakenFromAnEarlierRun) {
  add_wells(5, {});
  ASSERT_EQ(run().status, 0);
  write_file(path_of(3), "4 voxels segv");
  // A trace has the items run one at a time.
  const Outcome outcome = run("run p.yaml --trace trace.json");
  EXPECT_THAT(of_items(outcome, "status"), ElementsAre("done", "done", "done", "failed", "done"));
  for (const int well : {0, 1, 2, 4}) {
    EXPECT_EQ(read_file(path_of(well) + ".readings"), "..") << well;
  }
}

TEST_F(Crash, ResumeTakesUpTheItemOnceItIsMended) {
  add_wells(4, {{1, "voxels segv"}});
  ASSERT_EQ(run().status, 1);
  EXPECT_THAT(of_items(run("run p.yaml --resume"), "status"),
              ElementsAre("skipped", "failed", "skipped", "skipped"));
  write_file(path_of(1), "2");
  EXPECT_EQ(run("run p.yaml --resume").status, 0);
  expect_outputs_of("abcd");
}

TEST_F(Crash, OneThatDoesNotRecurFailsNoItemButTheStatusTells) {
  add_wells(4, {{2, "voxels once"}});
  const Outcome outcome = run();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(of_items(outcome, "status"), Each("done"));
  expect_outputs_of("abcd");
}

TEST_F(Crash, FailFastStopsAtIt) {
  add_wells(4, {{1, "voxels abort"}});
  EXPECT_THAT(of_items(run("run p.yaml --fail-fast"), "error"),
              ElementsAre("", HasSubstr("crashes"), HasSubstr("not run"), HasSubstr("not run")));
}

TEST_F(Crash, OutputsBesideTheInputsDoNotBecomeItems) {
  add_wells(6, {{5, "voxels segv"}});
  EXPECT_THAT(run("apply abs 'in/{x}.trap' 'in/{x}_abs.trap' type=uint8").errors,
              HasSubstr("5 of 6 items done, 1 failed"));
}

TEST_F(Crash, ASingleFileGetsAnError) {
  add_wells(1, {{0, "header segv"}});
  const Outcome outcome = run("apply abs in/a.trap out/a.npy");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("the run crashed (Segmentation fault)"));
  EXPECT_THAT(outcome.errors, HasSubstr("crashes on in/a.trap"));
  EXPECT_THAT(files_in(shell_.folder / "out"), IsEmpty());
}

TEST_F(Crash, AJournalNeverReplacesAnotherFile) {
  add_wells(1, {});
  const std::filesystem::path file = shell_.folder / "p.yaml";
  const std::string before = read_file(file);
  const auto run_with_it = [&] {
    std::ignore = voxloom::Context().run_batch(voxloom::Pipeline::load(file), {.journal = file});
  };
  EXPECT_THAT(error_of(run_with_it), HasSubstr("holds something else"));
  EXPECT_EQ(read_file(file), before);
}

}  // namespace
}  // namespace faults
