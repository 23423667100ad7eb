// A batch's items as tasks.
#include "scheduler.hpp"

namespace cluster {
namespace {

namespace fs = std::filesystem;
using Status = ItemReport::Status;

constexpr const char* plate = R"(
functions: {above(v): v > 500}
inputs: {a: "in/{well}.tif"}
steps:
  - {op: expr, code: above(a)}
  - {id: objects, op: label}
  - {id: table, op: measure, in: [objects, a]}
outputs: {objects: "$out/{well}.zarr", table: $out/all.csv}
)";

class Items : public OnCluster {
 protected:
  Items() {
    for (const int seed : {1, 2, 3}) {
      context_.write(noise({11, 13}, 0, 1000, seed).image(PixelType::uint16),
                     folder_ / "in" / (std::to_string(seed) + ".tif"));
    }
  }

  [[nodiscard]] Coordinator coordinator(const BatchOptions& options = {}) const {
    return {context_, pipeline(plate, "cluster"), options};
  }
  static std::vector<Status> statuses(const Report& report) {
    std::vector<Status> all;
    std::ranges::transform(report.items, std::back_inserter(all), &ItemReport::status);
    return all;
  }

  Scheduler scheduler_{{.device = "cpu"}};
};

TEST_F(Items, GiveTheFilesAndTheReportOfALocalRun) {
  write_file(folder_ / "in/2.tif", "rubbish");
  std::vector<size_t> ended;
  const auto count = [&](const ItemReport&, size_t number, size_t) { ended.push_back(number); };
  const Report report = scheduler_.run(coordinator({.on_item = count}));
  expect_the_files_of_a_local_run(plate);
  const Report local = context_.run_batch(pipeline(plate, "cluster"));
  EXPECT_EQ(statuses(report), statuses(local));
  EXPECT_EQ(report.items.at(1).error, local.items.at(1).error);
  EXPECT_EQ(report.items.at(2).device, "cpu");
  EXPECT_EQ(report.pipeline, local.pipeline);
  EXPECT_THAT(ended, testing::ElementsAre(1, 2, 3));
}

TEST_F(Items, AnItemThatNoWorkerSurvivesFailsAloneAndIsResumed) {
  Coordinator running = coordinator({.record = true});
  running.give_up(*running.next(), "it was killed");
  const Report report = scheduler_.run(running);
  EXPECT_EQ(report.items.at(0).error, "it was killed");
  const Report resumed = context_.run_batch(pipeline(plate, "cluster"), {.resume = true});
  EXPECT_EQ(statuses(resumed), (std::vector{Status::done, Status::skipped, Status::skipped}));
}

TEST_F(Items, NoneStartsAfterAFailureIfAskedSo) {
  Coordinator running = coordinator({.fail_fast = true});
  running.give_up(*running.next(), "it was killed");
  EXPECT_FALSE(running.next());
  EXPECT_EQ(running.finish().items.at(2).error, "not run, since another item failed");
  EXPECT_THAT(files_in(folder_ / "cluster"), IsEmpty());
}

TEST_F(Items, AWorkerThatCannotSeeTheFilesSaysSo) {
  Coordinator running = coordinator();
  fs::rename(folder_ / "cluster", folder_ / "elsewhere");
  EXPECT_THAT(scheduler_.run(running).items.at(0).error, HasSubstr("under the same paths"));
}

TEST_F(Items, BytesThatAreNoTaskOrReplyAreAnError) {
  Coordinator running = coordinator();
  const Task task = *running.next();
  EXPECT_THAT(error_of([&] { running.end(task, "rubbish"); }), HasSubstr("damaged"));
  running.end(task, scheduler_.workers[0].run(task.bytes.substr(0, 30)));
  EXPECT_THAT(scheduler_.run(running).items.at(0).error, HasSubstr("damaged"));
}

TEST_F(Items, APackedPipelineKeepsThePlacesOfItsErrors) {
  const Pipeline wrong =
      pipeline("inputs: {a: in/1.tif}\nsteps: [{op: gaussian, sigma: $out}]", "-");
  const auto error_in = [&](const Pipeline& given) {
    return error_of([&] { std::ignore = context_.run(given); });
  };
  EXPECT_EQ(error_in(unpack_pipeline(pack_pipeline(wrong))), error_in(wrong));
}

}  // namespace
}  // namespace cluster
