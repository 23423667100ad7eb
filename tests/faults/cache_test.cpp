// A kernel cache that is damaged, shared or unusable.
#include <future>

#include "plate.hpp"

namespace faults {
namespace {

namespace fs = std::filesystem;

class KernelCache : public OnEveryDevice {
 protected:
  void SetUp() override {
    OnEveryDevice::SetUp();
    if (GetParam() == "cpu") {
      GTEST_SKIP() << "it compiles nothing";
    }
    context().write(Volume({3, 2}, 7).image(PixelType::uint8), shell_.folder / "in.npy");
  }

  /// Gives its warnings.
  [[nodiscard]] std::string run(const std::string& output = "out.npy") const {
    const Outcome outcome = shell_.run(
        "apply expr in.npy " + output + " 'code=2 * input1' --no-fallback -d " + GetParam(),
        "VOXLOOM_CACHE_DIR=cache");
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(Volume(context().read(shell_.folder / output)).values, Each(14));
    fs::remove(shell_.folder / output);
    return outcome.errors;
  }

  /// How many kernels a new context has to compile.
  [[nodiscard]] int compilations() const {
    int count = 0;
    const voxloom::Context fresh({.device = GetParam(),
                                  .cache_folder = shell_.folder / "cache",
                                  .log = [&](voxloom::LogLevel, const std::string& line) {
                                    count += static_cast<int>(line.starts_with("compiling"));
                                  }});
    std::ignore =
        fresh.apply("expr", {fresh.read(shell_.folder / "in.npy")}, {{"code", "2 * input1"}});
    return count;
  }

  Shell shell_;
};

TEST_P(KernelCache, ADamagedEntryIsCompiledAgainAndReplaced) {
  EXPECT_EQ(run(), "");
  const Files entries = files_in(shell_.folder / "cache");
  ASSERT_EQ(entries.size(), 1);
  const auto& [name, whole] = *entries.begin();
  std::string flipped = whole;
  flipped[whole.size() - 50] ^= 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() - 1), flipped, std::string(whole.size(), 0)}) {
    write_file(shell_.folder / "cache" / name, damaged);
    EXPECT_EQ(run(), "");
    EXPECT_NE(read_file(shell_.folder / "cache" / name), damaged);
  }
  EXPECT_EQ(compilations(), 0);
}

TEST_P(KernelCache, ManyProcessesMayFillItAtOnce) {
  std::vector<std::future<std::string>> runs(4);
  for (size_t index = 0; index < runs.size(); ++index) {
    runs[index] = std::async(std::launch::async,
                             [this, index] { return run(std::to_string(index) + ".npy"); });
  }
  for (auto& warnings : runs) {
    EXPECT_EQ(warnings.get(), "");
  }
  EXPECT_EQ(files_in(shell_.folder / "cache").size(), 1);
  EXPECT_EQ(compilations(), 0);
}

TEST_P(KernelCache, OneThatCannotBeWrittenCostsAWarning) {
  write_file(shell_.folder / "cache", "a file in the folder's place");
  EXPECT_THAT(run(), HasSubstr("compiled kernels are not kept"));
}

INSTANTIATE_TEST_SUITE_P(, KernelCache, testing::ValuesIn(test_selectors()), selector_name);

}  // namespace
}  // namespace faults
