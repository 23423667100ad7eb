// Disks that fill up, at each moment of writing.
#include "plate.hpp"
#include "support/file_size_limit.hpp"

namespace faults {
namespace {

using support::FileSizeLimit;

std::vector<std::string> extensions_to_write(const voxloom::Context& context) {
  std::vector<std::string> extensions;
  for (const voxloom::FormatInfo& format : context.formats()) {
    if (format.writes_images || format.writes_tables) {
      std::ranges::copy(format.extensions, std::back_inserter(extensions));
    }
  }
  return extensions;
}

TEST(FullDisk, EveryFormatFailsUpToItsLastByteAndLeavesTheOldFile) {
  const voxloom::Context context({.device = "cpu", .log = [](auto, const auto&) {}});
  const auto phantom = [&](const char* size) {
    return context.apply("phantom", {}, {{"size", size}, {"type", "uint8"}});
  };
  const voxloom::Value table =
      voxloom::Table({{"number", voxloom::Table::Numbers(5000, 0.123456789)}});
  int tried = 0;
  for (const std::string& extension : extensions_to_write(context)) {
    // Small files are written as they are closed, and large ones along the way.
    for (const voxloom::Value& value : {phantom("[9, 7]"), phantom("[300, 200]"), table}) {
      const TemporaryFolder folder;
      const auto write = [&] { context.write(value, folder / ("a" + extension)); };
      try {
        write();
      } catch (const voxloom::Error&) {
        continue;  // The format holds no such value.
      }
      const Files before = files_in(folder.path());
      size_t longest = 0;
      for (const auto& [name, contents] : before) {
        longest = std::max(longest, contents.size());
      }
      for (const size_t room : {size_t{0}, longest / 2, longest - 1}) {
        bool failed = false;
        try {
          const FileSizeLimit limit(room);
          write();
        } catch (const voxloom::Error& error) {
          failed = error.kind() == voxloom::Error::Kind::file;
        }
        EXPECT_TRUE(failed) << extension << " with " << room << " of " << longest << " bytes";
        EXPECT_TRUE(files_in(folder.path()) == before) << extension << " with " << room;
      }
      ++tried;
    }
  }
  EXPECT_GE(tried, 10);
}

class FillingDisk : public Plate {
 protected:
  /// plugins/failing_disk.c has the variables.
  [[nodiscard]] Outcome run(const std::string& variable, const std::string& options = "") const {
    return shell_.run("run p.yaml -d cpu --json " + options,
                      "LD_PRELOAD=" TEST_PLUGIN_FOLDER "/failing_disk.so " + variable);
  }
};

TEST_F(FillingDisk, AnItemsOutputsAppearAllOrNone) {
  add_wells(3);
  Files others = expected();
  std::erase_if(others, [](const auto& file) { return file.first.starts_with('1'); });
  for (const char* variable : {"FULL_AT_FSYNC=/1_top.npy", "FULL_AT_RENAME=out/1_top.npy"}) {
    const Outcome outcome = run(variable);
    EXPECT_EQ(outcome.status, 1) << variable;
    EXPECT_THAT(of_items(outcome, "error"),
                ElementsAre("", HasSubstr("out/1_top.npy: No space left on device"), ""));
    EXPECT_TRUE(written() == others) << variable;
  }
  EXPECT_THAT(of_items(run("", "--resume"), "status"), ElementsAre("skipped", "done", "skipped"));
  EXPECT_TRUE(written() == expected());
}

TEST_F(FillingDisk, TheOutputsOfAnEarlierRunComeBack) {
  add_wells(1);
  for (const char* options : {"", "-o made=out/0.zarr"}) {
    set_steps("{id: made, op: dilate, radius: 1}");
    ASSERT_EQ(run("", options).status, 0);
    const Files before = written();
    set_steps("{id: made, op: dilate, radius: 2}");
    EXPECT_EQ(run("FULL_AT_RENAME=out/0_top.npy", options).status, 1);
    EXPECT_TRUE(written() == before) << options;
  }
}

TEST_F(FillingDisk, AnItemThatCannotBeRecordedIsStillDone) {
  add_wells(2);
  const Outcome outcome = run("FULL_AT_RENAME=.voxloom-resume/");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("2 of the finished items could not be recorded"));
  EXPECT_THAT(of_items(outcome, "status"), Each("done"));
  EXPECT_TRUE(written() == expected());
  EXPECT_TRUE(std::filesystem::is_empty(shell_.folder / "out/.voxloom-resume"));
}

TEST_F(FillingDisk, AGatheredTableThatFindsNoRoomLosesNoRow) {
  add_wells(3);
  set_steps("{id: t, op: statistics}, {id: made, op: dilate, in: a, radius: 1}");
  EXPECT_EQ(run("FULL_AT_FSYNC=/all.csv", "-o t=out/all.csv").status, 1);
  EXPECT_FALSE(written().contains("all.csv"));
  EXPECT_THAT(of_items(run("", "-o t=out/all.csv --resume"), "status"), Each("skipped"));
  EXPECT_EQ(std::ranges::count(written()["all.csv"], '\n'), 4);
}

TEST_F(FillingDisk, AScratchFileThatFindsNoRoomIsNamed) {
  add_wells(1);
  const Outcome outcome = shell_.run("run p.yaml -d cpu --memory 64K", "ulimit -f 64 &&");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("VOXLOOM_SCRATCH_DIR names another folder"));
  EXPECT_THAT(written(), IsEmpty());
}

}  // namespace
}  // namespace faults
