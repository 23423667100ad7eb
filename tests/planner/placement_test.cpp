// Steps that move to the CPU, are pinned to a device, or are refused.
#include "counted.hpp"
#include "support/files.hpp"

namespace planner {
namespace {

using support::PixelType;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = voxloom::Error::Kind;

class Placement : public Counted {
 protected:
  /// From `pixels` in a.npy, to the step "last" in last.npy.
  voxloom::Pipeline through_files(const std::string& steps, PixelType type = PixelType::float32) {
    counting().write(pixels.image(type), folder / "a.npy");
    auto pipeline =
        voxloom::Pipeline::parse("inputs:\n  a:\nsteps: " + steps + "\noutputs:\n  last:\n");
    return pipeline.set_input("a", folder / "a.npy").set_output("last", folder / "last.npy");
  }

  static std::vector<std::string> devices_of(const voxloom::Explanation& plan) {
    std::vector<std::string> devices(plan.stages.size());
    std::ranges::transform(plan.stages, devices.begin(), &voxloom::Explanation::Stage::device);
    return devices;
  }

  /// A context reads the mask when it is made.
  static voxloom::Context without_float64(const voxloom::Options& options = {}) {
    setenv("VOXLOOM_MASK_FEATURES", "float64", 1);
    voxloom::Context context = counting(options);
    unsetenv("VOXLOOM_MASK_FEATURES");
    return context;
  }

  support::Volume pixels = support::noise({32, 64, 128}, 1, 100);
  support::TemporaryFolder folder;
};

constexpr char host_step_between[] = "[{op: sqrt}, {op: reverse_on_host}, {id: last, op: abs}]";

TEST_F(Placement, AHostOnlyStepMovesToTheCpuAndSaysWhy) {
  const voxloom::Explanation plan = counting().explain(through_files(host_step_between));
  ASSERT_THAT(devices_of(plan), ElementsAre("counting:0", "cpu", "counting:0"));
  EXPECT_THAT(plan.stages[1].notes, Contains(HasSubstr("reverse_on_host runs only on the host")));

  const Run moved = run(counting(), host_step_between, pixels.image(PixelType::float32));
  support::Volume expected = pixels.mapped([&](auto... at) { return std::sqrt(pixels.at(at...)); });
  std::ranges::reverse(expected.values);
  EXPECT_TRUE(support::agrees(moved.result, expected, 1e-6));
  EXPECT_EQ(moved.counts.launches, 2);
  EXPECT_EQ(moved.counts.uploaded_bytes, 2 * 4 * std::ssize(pixels.values));
  EXPECT_EQ(moved.counts.downloaded_bytes, moved.counts.uploaded_bytes);
}

TEST_F(Placement, AHostOnlyStepIsAnErrorWithoutFallback) {
  const auto attempt = [&] {
    run(counting({.fallback = false}), host_step_between, pixels.image(PixelType::float32));
  };
  EXPECT_THAT(support::error_of(attempt, Kind::unsupported),
              AllOf(HasSubstr("cannot run on counting:0"), HasSubstr("only on the host")));
  EXPECT_EQ(ledger().counts.launches, 0);
}

TEST_F(Placement, Float64MovesToTheCpuOnADeviceWithoutIt) {
  const std::string steps = "[{op: gaussian, sigma: 1, type: float32}, {id: last, op: sqrt}]";
  const auto plan = without_float64().explain(through_files(steps, PixelType::float64));
  ASSERT_THAT(devices_of(plan), ElementsAre("cpu", "counting:0"));
  EXPECT_THAT(plan.stages[0].notes, Contains(HasSubstr("float64")));

  const voxloom::Image image = pixels.image(PixelType::float64);
  const Run moved = run(without_float64(), steps, image);
  EXPECT_EQ(moved.counts.launches, 1);
  EXPECT_TRUE(
      support::identical(moved.result, run(counting({.device = "cpu"}), steps, image).result));
  EXPECT_THAT(support::error_of([&] { run(without_float64({.fallback = false}), steps, image); },
                                Kind::unsupported),
              HasSubstr("float64"));
}

TEST_F(Placement, APinnedStepRunsOnItsDevice) {
  const std::string steps =
      "[{op: sqrt}, {op: add, value: 1, device: cpu}, {id: last, op: abs, device: 'counting:1'}]";
  EXPECT_THAT(devices_of(counting().explain(through_files(steps))),
              ElementsAre("counting:0", "cpu", "counting:1"));
  const Run pinned = run(counting(), steps, pixels.image(PixelType::float32));
  EXPECT_THAT(pinned.counts.launches_by_device, ElementsAre(1, 1));
  EXPECT_TRUE(support::agrees(
      pinned.result, pixels.mapped([&](auto... at) { return std::sqrt(pixels.at(at...)) + 1; }),
      1e-6));
}

TEST_F(Placement, APinnedStepKeepsItsTiles) {
  const Run pinned = run(counting({.device = "counting:0,counting:1", .memory = 200'000}),
                         "[{op: sqrt, device: 'counting:1'}]", pixels.image(PixelType::float32));
  EXPECT_THAT(pinned.counts.launches_by_device, ElementsAre(0, testing::Gt(1)));
}

TEST_F(Placement, APinnedStepNeverMoves) {
  const auto attempt = [&] {
    run(counting(), "[{op: reverse_on_host, device: counting}]", pixels.image(PixelType::float32));
  };
  EXPECT_THAT(support::error_of(attempt, Kind::unsupported), HasSubstr("only on the host"));
}

TEST_F(Placement, AStepThatCannotBeTiledAndDoesNotFitIsRefusedBeforeAnyWork) {
  const voxloom::Pipeline pipeline = through_files(host_step_between);
  const auto attempt = [&] { std::ignore = counting({.memory = 500'000}).run(pipeline); };
  const Counts counts = counts_of([&] {
    EXPECT_THAT(support::error_of(attempt, Kind::out_of_memory),
                AllOf(HasSubstr("cannot be tiled"), testing::ContainsRegex("needs 2(\\.0)? MiB"),
                      HasSubstr("--memory")));
  });
  EXPECT_EQ(counts.launches + counts.uploads + counts.allocations, 0);
}

TEST_F(Placement, TheMemoryThatARefusalNamesIsEnough) {
  const auto report = counting({.memory = 2 << 20}).run_batch(through_files(host_step_between));
  EXPECT_EQ(report.items.at(0).error, "");
}

TEST_F(Placement, AutoTakesAGpuOnlyWhereTheStepsRepayIt) {
  ledger().poses_as_gpu = true;
  const voxloom::Context context = counting({.device = "auto", .threads = 1});
  const auto takes_gpu = [&](const std::string& step) {
    return context.explain(through_files("[{id: last, " + step + "}]")).stages.at(0).device !=
           "cpu";
  };
  EXPECT_FALSE(takes_gpu("op: median, radius: 2"));
  EXPECT_TRUE(takes_gpu("op: bilateral, sigma: 4, range_sigma: 1"));
  // An open GPU has only its transfers to repay.
  const auto opening = voxloom::Pipeline::parse("inputs: {a: }\nsteps: [{op: abs, device: gpu}]");
  std::ignore = context.run(opening, {{"a", pixels.image(PixelType::float32)}});
  EXPECT_TRUE(takes_gpu("op: median, radius: 2"));
  EXPECT_FALSE(takes_gpu("op: sqrt"));
}

TEST_F(Placement, NoScratchOrDraftFileIsLeft) {
  const voxloom::Pipeline pipeline =
      through_files("[{op: gaussian, sigma: 1}, {op: threshold_otsu}, {id: last, op: label}]");
  const voxloom::Context context = counting({.device = "cpu", .memory = 300'000});
  ASSERT_THAT(context.explain(pipeline).values,
              Contains(testing::Field(&voxloom::Explanation::Value::home, "scratch file")));
  EXPECT_EQ(context.run_batch(pipeline).items.at(0).error, "");
  EXPECT_THAT(folder.contents(), ElementsAre("a.npy", "last.npy"));
}

TEST_F(Placement, AFailedStepLeavesNoFileAndAUsableContext) {
  const voxloom::Context context = counting({.memory = 2 << 20});
  const auto failing =
      through_files("[{op: subtract, value: 50}, {id: last, op: reverse_on_host}]");
  EXPECT_THAT(context.run_batch(failing).items.at(0).error, HasSubstr("a value is negative"));
  EXPECT_THAT(folder.contents(), ElementsAre("a.npy"));
  EXPECT_EQ(context.run_batch(through_files(host_step_between)).items.at(0).error, "");
}

}  // namespace
}  // namespace planner
