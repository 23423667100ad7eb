// Which items a resumed or sharded batch runs.
#include "batch.hpp"

namespace batches {
namespace {

constexpr Status done = Status::done;
constexpr Status skipped = Status::skipped;

class Resume : public Batch {
 protected:
  void SetUp() override {
    add_image("in/1.npy", 1);
    add_image("in/2.npy", 2);
    add_image("in/3.npy", 3);
  }

  [[nodiscard]] std::vector<Status> resume(size_t shard = 0, size_t shards = 1) const {
    return statuses(
        run_file("params: {" + parameters_ + "}\ninputs: {a: '" + input_ +
                     "'}\n"
                     "steps: [{id: b, op: expr, code: a + $plus, type: uint8" +
                     more_ +
                     "}, {id: t, op: measure}]\n"
                     "outputs: {b: '" +
                     output_ + "', t: out/all.csv}",
                 {.record = true, .resume = true, .shard = shard, .shard_count = shards}));
  }

  std::string parameters_ = "plus: 10";
  std::string input_ = "in/{n}.npy";
  std::string output_ = "out/{n}.npy";
  std::string more_;
};

TEST_F(Resume, RedoesChangedInputsAndMissingOutputsAndKeepsTheOthersRows) {
  EXPECT_THAT(resume(), ElementsAre(done, done, done));
  EXPECT_THAT(resume(), ElementsAre(skipped, skipped, skipped));
  add_image("in/1.npy", 7);
  std::filesystem::remove(folder_ / "out/3.npy");
  std::filesystem::remove(folder_ / "out/all.csv");
  EXPECT_THAT(resume(), ElementsAre(done, skipped, done));
  EXPECT_THAT(rows_of("out/all.csv", 2), ElementsAre("n,label", "1,17", "2,12", "3,13"));
}

TEST_F(Resume, RedoesAllForAParameterThatIsUsedAndNoneForWhatChangesNoResult) {
  std::ignore = resume();
  parameters_ = "unused: 1, plus: 10";
  more_ = ", device: cpu";
  EXPECT_THAT(resume(), ElementsAre(skipped, skipped, skipped));
  parameters_ = "plus: 20";
  EXPECT_THAT(resume(), ElementsAre(done, done, done));
  EXPECT_EQ(first_value("out/2.npy"), 22);
}

TEST_F(Resume, AnItemThatNowFailsLeavesTheTable) {
  std::ignore = resume();
  write_file(folder_ / "in/2.npy", "damaged");
  EXPECT_THAT(resume(), ElementsAre(skipped, Status::failed, skipped));
  EXPECT_THAT(rows_of("out/all.csv", 2), ElementsAre("n,label", "1,11", "3,13"));
}

TEST_F(Resume, ADamagedRecordOnlyCostsItsItem) {
  std::ignore = resume();
  const auto record = std::filesystem::directory_iterator(folder_ / "out/.voxloom-resume")->path();
  write_file(record, read_file(record).substr(0, 60));
  EXPECT_THAT(resume(), testing::UnorderedElementsAre(done, skipped, skipped));
}

TEST_F(Resume, SeesDataFilesAndTheFilesOfFolders) {
  add_image("in/1.mhd", 1);
  add_image("in/2.mhd", 2);
  input_ = "in/{n}.mhd";
  output_ = "out/{n}.nhdr";
  std::ignore = resume();
  write_file(folder_ / "in/1.mhd.raw", "\5\5\5\5");
  std::filesystem::remove(folder_ / "out/2.nhdr.raw");
  EXPECT_THAT(resume(), ElementsAre(done, done));
  add_image("stacks/a/z0.npy");
  add_image("stacks/b/z0.npy");
  for (const char* input : {"stacks/{n}", "stacks/{n}/z%d.npy"}) {
    input_ = input;
    std::filesystem::remove(folder_ / "stacks/b/z1.npy");
    std::ignore = resume();
    add_image("stacks/b/z1.npy");
    EXPECT_THAT(resume(), ElementsAre(skipped, done));
  }
}

TEST_F(Resume, GathersTheShardsTables) {
  EXPECT_THAT(resume(1, 2), ElementsAre(done));
  EXPECT_THAT(resume(0, 2), ElementsAre(done, done));
  EXPECT_THAT(resume(4, 5), testing::IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out/all.csv"));
  EXPECT_THAT(resume(), ElementsAre(skipped, skipped, skipped));
  EXPECT_THAT(rows_of("out/all.csv", 2), ElementsAre("n,label", "1,11", "2,12", "3,13"));
}

}  // namespace
}  // namespace batches
