// One image's tiles as tasks.
#include "planner/random_pipeline.hpp"
#include "scheduler.hpp"

namespace cluster {
namespace {

constexpr const char* objects = R"(
inputs: {image: in.zarr}
steps:
  - {id: smooth, op: gaussian, sigma: 1}
  - {id: mask, op: threshold_otsu}
  - {id: objects, op: label, connectivity: full}
  - {id: table, op: measure, in: [objects, image]}
outputs:
  objects: "$out/objects.zarr#chunk=8,levels=3"
  mask: $out/mask.nrrd
  table: $out/table.csv
)";

class Tiles : public OnCluster {
 protected:
  Tiles() { write_input({21, 38, 45}); }

  void write_input(const Shape& shape) const {
    context_.write(noise(shape, 0, 1000).image(PixelType::uint16), folder_ / "in.zarr#chunk=16");
  }
  [[nodiscard]] Coordinator coordinator(const std::string& text, int64_t least_tiles = 1) const {
    return {context_, pipeline(text, "cluster"), {}, {.tiles = true, .least_tiles = least_tiles}};
  }
  void run_until(Coordinator& running, const std::string& task) {
    while (!scheduler_.counts.contains(task)) {
      ASSERT_TRUE(scheduler_.run_some(running));
    }
  }

  Scheduler scheduler_{{.device = "cpu", .memory = 100'000}};
};

TEST_F(Tiles, GiveTheBytesOfALocalRunThroughSeveralLevelsOfMerges) {
  write_input({41, 90, 101});
  Scheduler tight({.device = "cpu", .memory = 66'000});
  EXPECT_EQ(tight.run(coordinator(objects)).items.at(0).error, "");
  expect_the_files_of_a_local_run(objects);
  EXPECT_GT(tight.counts["scan objects"], 64);
  EXPECT_GT(tight.counts["merge objects"], 2);
}

TEST_F(Tiles, KeepTimePointsAndChannelsApart) {
  write_input({2, 3, 9, 38, 45});
  const std::string text =
      std::string(objects).replace(std::string(objects).find("nrrd"), 4, "npy");
  EXPECT_EQ(scheduler_.run(coordinator(text)).items.at(0).error, "");
  expect_the_files_of_a_local_run(text);
}

TEST_F(Tiles, AreCutForTheWorkersAlongTheChunksOfTheOutput) {
  const std::string text =
      "inputs: {a: in.zarr}\nsteps: [{id: b, op: expr, code: a + x}]\n"
      "outputs: {b: '$out/b.zarr#chunk=8'}";
  Scheduler roomy({.device = "cpu"});
  Coordinator running = coordinator(text, 12);
  while (!roomy.counts.contains("compute b")) {
    ASSERT_TRUE(roomy.run_some(running));
  }
  EXPECT_GE(roomy.counts["compute b"], 12);
  EXPECT_THAT(folder_.contents(), testing::Not(testing::Contains(HasSubstr(".parts/0."))));
  EXPECT_EQ(roomy.run(running).items.at(0).error, "");
  expect_the_files_of_a_local_run(text);
}

TEST_F(Tiles, FollowAShapeThatDependsOnThePixelsAndGatherSeveralItems) {
  context_.write(noise({9, 40, 50}, 0, 1000).image(PixelType::uint16), folder_ / "other.zarr");
  const std::string text = R"(
inputs: {a: "{name}.zarr"}
steps:
  - {id: part, op: expr, code: "where(x > 6 and y < 30, a > 100, 0) > 0", type: uint8}
  - {id: box, op: crop_to_mask}
  - {id: far, op: distance}
  - {id: table, op: statistics, in: box}
outputs: {far: "$out/{name}.zarr", a: "$out/{name}.tif", table: $out/all.csv}
)";
  const Report report = scheduler_.run(coordinator(text));
  EXPECT_EQ(report.items.at(0).error + report.items.at(1).error, "");
  EXPECT_EQ(scheduler_.counts["plan"], 4);
  expect_the_files_of_a_local_run(text);
}

TEST_F(Tiles, DiscardAnImageAfterItsLastReader) {
  const auto stored_chunks = [&] {
    return std::ranges::count_if(folder_.contents(), [](const std::string& path) {
      return path.find("/image-") != std::string::npos && path.ends_with("/0/0/0/0");
    });
  };
  Coordinator running = coordinator(objects);
  run_until(running, "finish smooth");
  EXPECT_EQ(stored_chunks(), 1);
  run_until(running, "discard smooth");
  EXPECT_EQ(stored_chunks(), 1) << "the mask has taken its place";
}

TEST_F(Tiles, ADamagedChunkFailsTheItemAndLeavesEarlierOutputs) {
  std::ignore = context_.run_batch(pipeline(objects, "cluster"));
  const auto before = files_in(folder_ / "cluster");
  write_file(folder_ / "in.zarr/0/1/1/1", "rubbish");
  const Report report = scheduler_.run(coordinator(objects));
  EXPECT_THAT(report.items.at(0).error, HasSubstr("chunk 0/1/1/1"));
  EXPECT_TRUE(files_in(folder_ / "cluster") == before);
}

TEST_F(Tiles, ARunThatEndsEarlyLeavesNothingEvenIfItsTasksRunLater) {
  Coordinator running = coordinator(objects);
  run_until(running, "compute objects");
  EXPECT_TRUE(running.finish().items.at(0).cancelled);
  for (const Task& task : scheduler_.ended) {
    std::ignore = scheduler_.workers[0].run(task.bytes);
  }
  EXPECT_THAT(files_in(folder_ / "cluster"), IsEmpty());
}

TEST_F(Tiles, AWorkerThatPlansDifferentlyIsRefused) {
  scheduler_.workers[1] = Worker(Context({.device = "cpu", .memory = 100'000, .fuse = false}));
  const std::string text =
      "inputs: {a: in.zarr}\nsteps: [{op: expr, code: a + 1}, {id: b, op: gaussian, sigma: 1}]\n"
      "outputs: {b: $out/b.zarr}";
  EXPECT_THAT(scheduler_.run(coordinator(text)).items.at(0).error,
              HasSubstr("need workers with identical devices"));
  EXPECT_THAT(files_in(folder_ / "cluster"), IsEmpty());
}

TEST_F(Tiles, AStepThatCannotBeTiledIsRefusedBeforeAnyWork) {
  const Report report = scheduler_.run(
      coordinator("inputs: {a: in.zarr}\nsteps: [{op: threshold_otsu}, {id: b, op: skeletonize}]\n"
                  "outputs: {b: $out/b.zarr}"));
  EXPECT_THAT(report.items.at(0).error, HasSubstr("cannot be tiled"));
  EXPECT_EQ(scheduler_.ended.size(), 1);
}

SUITE_ON_EVERY_DEVICE(RandomTiles);

// The planner's own test has compiled the kernels of these seeds.
TEST_P(RandomTiles, GiveTheSameBitsAsOneProcess) {
  const int seeds = planner::seed_count(GetParam() == "cpu" ? 30 : 1);
  int tiled = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    const planner::RandomPipeline drawn = planner::random_pipeline(seed);
    SCOPED_TRACE(testing::Message() << "seed " << seed << '\n' << drawn.text);
    const TemporaryFolder folder;
    Pipeline pipeline = Pipeline::parse(drawn.text);
    for (const auto& [name, image] : drawn.inputs) {
      context().write(image, folder / (name + ".npy"));
      pipeline.set_input(name, folder / (name + ".npy"));
    }
    for (const std::string& name : drawn.image_outputs) {
      pipeline.set_output(name, folder / (name + (seed % 2 == 0 ? ".npy" : ".zarr#chunk=16")));
    }
    for (const std::string& name : drawn.table_outputs) {
      pipeline.set_output(name, folder / (name + ".csv"));
    }
    Options settings = options();
    settings.fallback = true;
    const Results expected = Context(settings).run(pipeline, drawn.inputs);
    std::string error = "raise --memory";
    for (settings.memory = 150'000; error.find("raise --memory") != std::string::npos;
         settings.memory *= 2) {
      Scheduler scheduler(settings);
      error = scheduler.run({context(), pipeline, {}, {.tiles = true, .least_tiles = 5}})
                  .items.at(0)
                  .error;
      tiled += std::ranges::any_of(scheduler.counts, [](const auto& entry) {
        return entry.first.starts_with("compute") && entry.second > 4;
      });
    }
    ASSERT_EQ(error, "");
    for (const std::string& name : drawn.image_outputs) {
      const auto& wanted = std::get<Image>(expected.at(name));
      const Image got = context().read(folder / (name + (seed % 2 == 0 ? ".npy" : ".zarr")));
      ASSERT_EQ(got.pixel_count(), wanted.pixel_count());
      EXPECT_TRUE(identical(Image::wrap(wanted.info(), got.data()), wanted)) << name;
    }
  }
  EXPECT_GE(tiled, seeds / 2);
}

}  // namespace
}  // namespace cluster
