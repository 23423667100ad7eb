// Tiles, queues and devices, counted at the backend.
#include "counted.hpp"
#include "random_pipeline.hpp"
#include "support/files.hpp"

namespace planner {
namespace {

using Tiling = Counted;
using support::identical;
using support::PixelType;

voxloom::Image input() { return support::random_image({61, 83, 101}, PixelType::uint16); }

constexpr char blur[] = "[{op: gaussian, sigma: 1}]";
constexpr char segmentation[] = "[{op: gaussian, sigma: 1}, {op: threshold_otsu}, {op: label}]";

TEST_F(Tiling, LiveDeviceMemoryStaysWithinTheBudget) {
  for (const char* steps :
       {blur, segmentation, "[{op: top_hat, radius: 2, border: wrap}]",
        "[{op: threshold, lower: 500}, {op: distance}]", "[{op: resample, spacing: 0.8}]"}) {
    const Run whole = run(counting(), steps, input());
    for (const int64_t memory : {400'000, 1'500'000, 3'000'000}) {
      SCOPED_TRACE(testing::Message() << steps << " in " << memory);
      const Run tiled = run(counting({.memory = memory}), steps, input());
      EXPECT_LE(tiled.counts.peak_bytes, memory);
      EXPECT_TRUE(whole.counts.peak_bytes <= 2 * memory ||
                  tiled.counts.launches > whole.counts.launches);
      EXPECT_TRUE(identical(tiled.result, whole.result));
    }
  }
}

TEST_F(Tiling, RandomPipelinesStayWithinTheBudget) {
  for (int seed = 1; seed <= seed_count(5); ++seed) {
    const RandomPipeline drawn = random_pipeline(seed);
    const auto pipeline = voxloom::Pipeline::parse(drawn.text);
    for (const int64_t memory : {450'000, 700'000, 1'100'000, 1'900'000}) {
      const Counts counts = counts_of(
          [&] { std::ignore = counting({.memory = memory}).run(pipeline, drawn.inputs); });
      EXPECT_LE(counts.peak_bytes, memory) << "seed " << seed << "\n" << drawn.text;
    }
  }
}

TEST_F(Tiling, HistogramsAndWeightsCountTowardsTheBudget) {
  constexpr int64_t memory = 400'000;
  const voxloom::Image line = support::random_image({500'009}, PixelType::uint16);
  for (const char* steps :
       {"[{op: threshold_otsu}]", "[{op: resample, spacing: 0.8, interpolation: cubic}]"}) {
    EXPECT_LE(run(counting({.memory = memory}), steps, line).counts.peak_bytes, memory) << steps;
  }
}

TEST_F(Tiling, MeasuringManyLabelsStaysWithinTheBudget) {
  constexpr int64_t memory = 1'000'000;
  const voxloom::Image labels = support::noise({31, 83, 101}, 0, 60'000).image(PixelType::uint16);
  const support::Volume ids(labels);
  std::set<double> distinct(ids.values.begin(), ids.values.end());
  distinct.erase(0);
  const Counts counts = counts_of([&] {
    const voxloom::Value table = counting({.memory = memory}).apply("measure", {labels, labels});
    EXPECT_EQ(std::get<voxloom::Table>(table).row_count(), distinct.size());
  });
  EXPECT_LE(counts.peak_bytes, memory);
}

TEST_F(Tiling, ASmallLargestAllocationTilesByItself) {
  constexpr int64_t largest = 300'000;
  const Run whole = run(counting(), segmentation, input());
  ledger().largest_allocation = largest;
  const Run tiled = run(counting(), segmentation, input());
  EXPECT_GT(whole.counts.largest_buffer, largest);
  EXPECT_LE(tiled.counts.largest_buffer, largest);
  EXPECT_TRUE(identical(tiled.result, whole.result));
}

TEST_F(Tiling, TilesUseSeveralQueues) {
  // In a small volume the halos would outweigh what overlapping saves.
  const voxloom::Image plane = support::random_image({701, 903}, PixelType::uint16);
  EXPECT_EQ(run(counting(), blur, plane).counts.launching_queues.size(), 1);
  EXPECT_GT(run(counting({.memory = 1'500'000}), blur, plane).counts.launching_queues.size(), 1);
}

TEST_F(Tiling, IdenticalDevicesShareTheTilesOfOneImage) {
  const Run shared =
      run(counting({.device = "counting:0,counting:1", .memory = 400'000}), segmentation, input());
  EXPECT_THAT(shared.counts.launches_by_device, testing::Each(testing::Gt(0)));
  EXPECT_TRUE(identical(shared.result, run(counting(), segmentation, input()).result));
}

TEST_F(Tiling, UnlikeDevicesDoNotShareTheTilesOfOneImage) {
  const Run alone = run(counting({.memory = 400'000}), blur, input());
  const Run mixed = run(counting({.device = "counting:0,cpu", .memory = 400'000}), blur, input());
  EXPECT_EQ(mixed.counts.launches, alone.counts.launches);
}

TEST_F(Tiling, SeveralDevicesShareTheItemsOfABatch) {
  constexpr int items = 5;
  const support::TemporaryFolder folder;
  const voxloom::Context single = counting();
  const auto item = [](int index) {
    return support::random_image({9, 40 + index, 51}, PixelType::uint16, index);
  };
  for (int index = 0; index < items; ++index) {
    single.write(item(index), folder / ("in" + std::to_string(index) + ".npy"));
  }
  auto pipeline = voxloom::Pipeline::single("gaussian", 1, {{"sigma", "1"}});
  pipeline.set_input("input1", folder / "in{n}.npy").set_output("result", folder / "out{n}.npy");
  ledger().waits_for_both_devices = true;
  const Counts counts = counts_of([&] {
    const auto report = counting({.device = "counting:0,counting:1"}).run_batch(pipeline);
    EXPECT_THAT(report.items, testing::Each(testing::Field(&voxloom::ItemReport::error, "")));
  });
  ledger().waits_for_both_devices = false;
  EXPECT_THAT(counts.launches_by_device, testing::Each(testing::Gt(0)));
  for (int index = 0; index < items; ++index) {
    EXPECT_TRUE(identical(single.read(folder / ("out" + std::to_string(index) + ".npy")),
                          run(single, blur, item(index)).result));
  }
}

}  // namespace
}  // namespace planner
