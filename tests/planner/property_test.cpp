// However a pipeline is planned, it gives the same bits on one device.
#include <set>

#include "random_pipeline.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"

namespace planner {
namespace {

using voxloom::Context;
using voxloom::Image;
using voxloom::Pipeline;
using voxloom::Results;
using voxloom::Table;

/// Floating-point sums over an object may differ by rounding.
void expect_same_table(const Table& actual, const Table& expected) {
  ASSERT_EQ(actual.columns().size(), expected.columns().size());
  ASSERT_EQ(actual.row_count(), expected.row_count());
  for (const Table::Column& column : expected.columns()) {
    const bool is_sum = column.name == "mean" || column.name == "std" || column.name == "sum";
    const Table::Numbers& got = actual.numbers(column.name);
    const auto& wanted = std::get<Table::Numbers>(column.values);
    for (size_t row = 0; row < got.size(); ++row) {
      ASSERT_NEAR(got[row], wanted[row], is_sum ? 1e-7 * (1 + std::abs(wanted[row])) : 0)
          << column.name << " in row " << row;
    }
  }
}

void expect_same(const Results& actual, const Results& expected, const std::string& how) {
  ASSERT_EQ(actual.size(), expected.size());
  for (const auto& [name, value] : expected) {
    SCOPED_TRACE(testing::Message() << name << ", " << how);
    if (const auto* image = std::get_if<Image>(&value)) {
      EXPECT_TRUE(support::identical(std::get<Image>(actual.at(name)), *image));
    } else {
      expect_same_table(std::get<Table>(actual.at(name)), std::get<Table>(value));
    }
  }
}

class RandomPipelines : public support::OnEveryDevice {
 protected:
  void check(const RandomPipeline& drawn, int64_t memory, bool tiles_fuse) {
    SCOPED_TRACE(drawn.text);
    const support::TemporaryFolder folder;
    const Pipeline pipeline = with_files(drawn, folder);

    voxloom::Options changed = options();
    changed.fallback = true;  // Arithmetic on labels is in float64, which a device may lack.
    const Results expected = Context(changed).run(pipeline, drawn.inputs);
    changed.fuse = false;
    expect_same(Context(changed).run(pipeline, drawn.inputs), expected, "not fused");

    changed.fuse = tiles_fuse;
    changed.memory = memory;
    const Context tight = context_that_fits(pipeline, changed);
    expect_same(tight.run(pipeline, drawn.inputs), expected, "tiled");

    const std::vector<std::string> before = folder.contents();
    const voxloom::Report report = tight.run_batch(pipeline, {.trace = true});
    ASSERT_EQ(report.items.at(0).error, "");
    for (const std::string& name : drawn.image_outputs) {
      EXPECT_TRUE(support::identical(tight.read(folder / (name + ".npy")),
                                     std::get<Image>(expected.at(name))))
          << name << ", from file to file";
    }
    EXPECT_EQ(folder.contents().size(), before.size() + expected.size());
    count_tiling(tight.explain(pipeline), report);
  }

  int tiled = 0;
  /// The names of operations.
  std::set<std::string> cut_along_every_axis;
  int with_scratch_file = 0;

 private:
  static Pipeline with_files(const RandomPipeline& drawn, const support::TemporaryFolder& folder) {
    Pipeline pipeline = Pipeline::parse(drawn.text);
    for (const auto& [name, image] : drawn.inputs) {
      context().write(image, folder / (name + ".npy"));
      pipeline.set_input(name, folder / (name + ".npy"));
    }
    for (const std::string& name : drawn.image_outputs) {
      pipeline.set_output(name, folder / (name + ".npy"));
    }
    for (const std::string& name : drawn.table_outputs) {
      pipeline.set_output(name, folder / (name + ".csv"));
    }
    return pipeline;
  }

  /// Raises the memory until the plan is neither refused nor in so many tiles that it is slow.
  static Context context_that_fits(const Pipeline& pipeline, voxloom::Options settings) {
    constexpr int64_t most_tiles = 600;
    for (;; settings.memory += settings.memory / 2) {
      Context candidate(settings);
      const bool refused =
          candidate.check(pipeline).items.at(0).error.find("raise --memory") != std::string::npos;
      if (!refused &&
          std::ranges::all_of(candidate.explain(pipeline).stages,
                              [&](const auto& stage) { return stage.tiles <= most_tiles; })) {
        return candidate;
      }
    }
  }

  void count_tiling(const voxloom::Explanation& plan, const voxloom::Report& report) {
    int64_t tiles = 0;
    for (const auto& stage : plan.stages) {
      tiles += stage.tiles;
      const support::Shape& whole = plan.values[stage.makes[0]].info.shape;
      if (whole.size() >= 3 && stage.tile_shape.size() >= 3 &&
          std::equal(whole.rbegin(), whole.rbegin() + 3, stage.tile_shape.rbegin(),
                     std::greater())) {
        cut_along_every_axis.insert(stage.operation);
      }
    }
    EXPECT_GE(std::ranges::count(report.spans, "compute", &voxloom::Span::kind), tiles);
    tiled += tiles > std::ssize(plan.stages) ? 1 : 0;
    with_scratch_file +=
        std::ranges::count(plan.values, "scratch file", &voxloom::Explanation::Value::home) > 0;
  }
};

INSTANTIATE_TEST_SUITE_P(On, RandomPipelines, testing::ValuesIn(support::test_selectors()),
                         support::selector_name);

TEST_P(RandomPipelines, GiveTheSameBitsFusedOrNotTiledOrWholeAndThroughFiles) {
  // Each seed costs a GPU backend some twenty kernels.
  const int seeds = seed_count(GetParam() == "cpu" ? 150 : 4);
  for (int seed = 1; seed <= seeds; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const RandomPipeline drawn = random_pipeline(seed);
    const int64_t memory = std::array{66'000, 90'000, 250'000}[seed % 3];
    EXPECT_NO_THROW(check(drawn, memory, seed % 4 != 0)) << drawn.text;
  }
  EXPECT_GE(tiled, seeds * 9 / 10);
  EXPECT_GE(with_scratch_file, seeds / 10);
  EXPECT_GE(std::ssize(cut_along_every_axis), std::min(seeds / 30, 5));
}

TEST_P(RandomPipelines, OneOfEachKindOfTilingIsCutAlongEveryAxis) {
  RandomPipeline chosen;
  chosen.text = R"(
inputs:
  a:
steps:
  - {id: slope, op: expr, code: 'a[1, -1, 1] - a[-2, 1, 0] + x % 7 + y - z', border: wrap}
  - {id: smooth, op: gaussian, sigma: 0.5, border: wrap}
  - {id: mask, op: threshold_otsu}
  - {id: objects, op: label, connectivity: edge}
  - {id: table, op: measure, in: [objects, a]}
outputs:
  smooth:
  objects:
  table:
)";
  chosen.image_outputs = {"smooth", "objects"};
  chosen.table_outputs = {"table"};
  chosen.inputs.emplace("a", support::random_image({13, 17, 3001}, support::PixelType::uint8));
  check(chosen, 66'000, true);
  EXPECT_THAT(cut_along_every_axis, testing::IsSupersetOf({"gaussian", "label"}));
}

}  // namespace
}  // namespace planner
