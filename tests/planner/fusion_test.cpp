// What fusion saves, counted at the backend.
#include "counted.hpp"

namespace planner {
namespace {

using Fusion = Counted;
using support::PixelType;

constexpr int64_t voxels = int64_t{23} * 45 * 67;
/// Weights, histograms and other small things that an operation moves.
constexpr int64_t small_change = 8192;

voxloom::Image input() { return support::random_image({23, 45, 67}, PixelType::uint16); }

constexpr char chain[] =
    "[{op: subtract, value: 100}, {op: multiply, value: 0.5}, {op: abs}, {op: sqrt},"
    " {op: clamp, min: 1, max: 150, type: uint8}]";
constexpr char blur[] = "[{op: gaussian, sigma: 1}]";
constexpr char blur_with_neighbours[] =
    "[{op: subtract, value: 100}, {op: abs}, {op: gaussian, sigma: 1}, {op: multiply, value: 2},"
    " {op: sqrt}]";
constexpr char segmentation[] = "[{op: gaussian, sigma: 1}, {op: threshold_otsu}, {op: label}]";

TEST_F(Fusion, APointwiseChainIsOneLaunchOneUploadAndOneDownload) {
  const Run fused = run(counting(), chain, input());
  EXPECT_EQ(fused.counts.launches, 1);
  EXPECT_EQ(fused.counts.compilations, 1);
  EXPECT_EQ(fused.counts.allocations, 2);
  EXPECT_EQ(fused.counts.uploads, 1);
  EXPECT_EQ(fused.counts.uploaded_bytes, 2 * voxels);
  EXPECT_EQ(fused.counts.downloads, 1);
  EXPECT_EQ(fused.counts.downloaded_bytes, voxels);

  const Run apart = run(counting({.fuse = false}), chain, input());
  EXPECT_GE(apart.counts.launches, 5);
  EXPECT_TRUE(support::identical(apart.result, fused.result));
}

TEST_F(Fusion, BranchesThatMeetAgainAreOneLaunch) {
  const std::string steps =
      "[{id: root, op: sqrt}, {id: left, op: add, value: 1},"
      " {id: right, op: multiply, in: root, value: 3}, {op: maximum, in: [left, right]}]";
  EXPECT_EQ(run(counting(), steps, input()).counts.launches, 1);
}

TEST_F(Fusion, StepsAroundAGaussianAddNoLaunchOrBuffer) {
  const Counts alone = run(counting(), blur, input()).counts;
  const Counts surrounded = run(counting(), blur_with_neighbours, input()).counts;
  EXPECT_GT(alone.launches, 0);
  EXPECT_EQ(surrounded.launches, alone.launches);
  EXPECT_EQ(surrounded.allocations, alone.allocations);
  EXPECT_EQ(surrounded.peak_bytes, alone.peak_bytes);
}

TEST_F(Fusion, DeadStepsLaunchNothing) {
  const std::string steps =
      "[{op: median, radius: 1}, {op: label}, {op: gaussian, in: a, sigma: 1}]";
  EXPECT_EQ(run(counting(), steps, input()).counts.launches,
            run(counting(), blur, input()).counts.launches);
}

TEST_F(Fusion, RepeatedStepsLaunchOnce) {
  const auto launches_with_second = [](const std::string& sigma) {
    const std::string steps =
        "[{id: first, op: gaussian, sigma: 1}, {id: second, op: gaussian, in: a, sigma: " + sigma +
        "}, {op: add, in: [first, second]}]";
    return run(counting({.fuse = false}), steps, input()).counts.launches;
  };
  const int alone = run(counting(), blur, input()).counts.launches;
  EXPECT_EQ(launches_with_second("1"), alone + 1);
  EXPECT_EQ(launches_with_second("1.01"), 2 * alone + 1);
}

TEST_F(Fusion, OneFormulaWithOtherParametersIsNoRepeat) {
  const std::array<uint8_t, 6> labels = {1, 2, 2, 3, 3, 3};
  const auto pipeline = voxloom::Pipeline::parse(R"(
inputs: {a: }
steps: [{id: two, op: large_objects, least: 2}, {id: three, op: large_objects, in: a, least: 3}]
outputs: {two: , three: })");
  const auto results =
      counting().run(pipeline, {{"a", voxloom::Image::copy({.shape = {2, 3}}, labels.data())}});
  EXPECT_EQ(std::get<voxloom::Table>(results.at("two")).row_count(), 2);
  EXPECT_EQ(std::get<voxloom::Table>(results.at("three")).row_count(), 1);
}

TEST_F(Fusion, DataStaysOnTheDeviceBetweenSteps) {
  const Counts counts = run(counting(), segmentation, input()).counts;
  EXPECT_THAT(counts.uploaded_bytes - 2 * voxels,
              testing::AllOf(testing::Ge(0), testing::Lt(small_change)));
  EXPECT_THAT(counts.downloaded_bytes - 4 * voxels,
              testing::AllOf(testing::Ge(0), testing::Lt(small_change)));
}

TEST_F(Fusion, DataStaysOnTheDeviceBetweenCalls) {
  const voxloom::Context context = counting();
  const Counts counts = counts_of([&] {
    const auto root = std::get<voxloom::Image>(context.apply("sqrt", {input()}));
    EXPECT_EQ(std::get<voxloom::Image>(context.apply("abs", {root})).device(), "counting:0");
  });
  EXPECT_EQ(counts.uploaded_bytes, 2 * voxels);
  EXPECT_EQ(counts.downloaded_bytes, 0);
}

TEST_F(Fusion, ASecondRunAllocatesAndCompilesNothing) {
  const voxloom::Context context = counting();
  const Run first = run(context, segmentation, input());
  const Run second = run(context, segmentation, input());
  EXPECT_GT(first.counts.compilations, 0);
  EXPECT_EQ(second.counts.compilations, 0);
  EXPECT_EQ(second.counts.allocations, 0);
  EXPECT_EQ(second.counts.pinned_allocations, 0);
  EXPECT_EQ(second.counts.launches, first.counts.launches);
}

TEST_F(Fusion, TheSameWeightsAreSentOnce) {
  const voxloom::Context context = counting();
  const Run first = run(context, "[{op: gaussian, sigma: 1}]", input());
  const Run other = run(context, "[{op: gaussian, sigma: 1.01}]", input());
  const Run again = run(context, "[{op: gaussian, sigma: 1}]", input());
  EXPECT_GT(other.counts.uploaded_bytes, 2 * voxels);
  EXPECT_FALSE(support::identical(other.result, first.result));
  EXPECT_EQ(again.counts.uploaded_bytes, 2 * voxels);
  EXPECT_TRUE(support::identical(again.result, first.result));
}

TEST_F(Fusion, OtherSizesAndConstantsCompileNothing) {
  const voxloom::Context context = counting();
  run(context, "[{op: multiply, value: 3}]", input());
  const auto other = support::random_image({5, 31, 9}, PixelType::uint16);
  EXPECT_EQ(run(context, "[{op: multiply, value: 7}]", other).counts.compilations, 0);
}

}  // namespace
}  // namespace planner
