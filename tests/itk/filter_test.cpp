#include "filter.hpp"

#include <thread>

#include <itkMedianImageFilter.h>
#include <itkThresholdImageFilter.h>

#include "support/devices.hpp"
#include "support/files.hpp"

template class itk::VoxloomPipelineFilter<itk_tests::Volume, itk_tests::Volume>;

namespace itk_tests {
namespace {

using testing::HasSubstr;

std::string failure_of(const Filter::Pointer& filter) {
  try {
    filter->Update();
  } catch (const itk::ExceptionObject& error) {
    return error.GetDescription();
  }
  return "no failure";
}

SUITE_ON_EVERY_DEVICE(ItkFilter);

TEST_P(ItkFilter, runs_a_file_and_agrees_with_itk) {
  const support::TemporaryFolder folder;
  support::write_file(folder / "median.yaml",
                      "version: 1\ninputs: {a: }\nsteps: [{op: median, radius: 1}]");
  const auto image = placed_image<Volume>();
  const auto filter = Filter::New();
  filter->SetPipelineFile(folder / "median.yaml");
  filter->SetDevice(GetParam());
  filter->SetInput(image);
  filter->Update();
  const auto median = itk::MedianImageFilter<Volume, Volume>::New();
  median->SetInput(image);
  median->Update();
  EXPECT_EQ(pixels_of(*filter->GetOutput()), pixels_of(*median->GetOutput()));
  expect_same_grid(*filter->GetOutput(), *image);
}

TEST(Filter, takes_several_inputs_and_gives_several_outputs) {
  using Floats = itk::Image<float, 3>;
  const auto a = placed_image<Volume>();
  const auto b = placed_image<Floats>(2);
  const auto filter = filter_for(R"(
inputs: {a: , b: }
steps:
  - {id: big, op: expr, code: a * 1000 + b / 2}
  - {id: high, op: threshold, in: a, lower: 50}
  - {id: table, op: measure, in: [high, b]}
  - {id: small, op: resample, in: a, size: [4, 5, 6]}
outputs: {table: , big: , high: , small: })",
                                 a);
  filter->SetInput("b", b);
  const auto* exact = filter->GetOutput<Floats>("big");
  const auto* high = filter->GetOutput(1);
  const auto* small = filter->GetOutput<Floats>(2);
  filter->Update();
  double count = 0;
  for (size_t index = 0; index < a->GetPixelContainer()->Size(); ++index) {
    const float value = a->GetBufferPointer()[index] * 1000.0F + b->GetBufferPointer()[index] / 2;
    ASSERT_EQ(exact->GetBufferPointer()[index], value);
    ASSERT_EQ(filter->GetOutput()->GetBufferPointer()[index],
              std::min(std::nearbyint(value), 32767.0F));
    ASSERT_EQ(high->GetBufferPointer()[index], a->GetBufferPointer()[index] >= 50 ? 1 : 0);
    count += high->GetBufferPointer()[index];
  }
  EXPECT_THAT(filter->GetTable("table").numbers("voxels"), testing::ElementsAre(count));
  EXPECT_EQ(small->GetBufferedRegion(), Floats::RegionType(Floats::SizeType{4, 5, 6}));
  EXPECT_DOUBLE_EQ(small->GetSpacing()[0], 0.5 * 13 / 4);
  EXPECT_THROW(filter->GetTable("tabel"), itk::ExceptionObject);
  EXPECT_THROW(filter->GetOutput("big"), itk::ExceptionObject);

  const Floats::Pointer kept = filter->GetOutput<Floats>("big");
  kept->DisconnectPipeline();
  filter->Update();
  EXPECT_NE(filter->GetOutput<Floats>("big"), kept);
  EXPECT_EQ(pixels_of(*filter->GetOutput<Floats>("big")), pixels_of(*kept));
}

TEST(Filter, runs_without_an_image_in_or_out) {
  const auto source = filter_for("steps: [{op: phantom, kind: ct, size: [20, 21, 22]}]", nullptr);
  const auto filter =
      filter_for("inputs: {a: }\nsteps: [{op: expr, code: a > -9999}, {id: all, op: measure}]",
                 source->GetOutput());
  filter->Update();
  EXPECT_THAT(filter->GetTable("all").numbers("voxels"), testing::ElementsAre(20 * 21 * 22));
}

TEST(Filter, keeps_its_tables_through_an_update_that_runs_nothing) {
  const auto source = one_step("op: threshold, lower: -1", placed_image<Volume>());
  const auto filter = filter_for(
      "inputs: {a: }\nsteps: [{id: all, op: measure}, {id: b, op: abs, in: a}]\n"
      "outputs: {b: , all: }",
      source->GetOutput());
  int runs = 0;
  filter->AddObserver(itk::StartEvent(), [&](const itk::EventObject&) { ++runs; });
  filter->Update();
  filter->Update();
  EXPECT_EQ(runs, 1);
  EXPECT_THAT(filter->GetTable("all").numbers("voxels"), testing::ElementsAre(13 * 11 * 17));
}

TEST(Filter, fills_a_grafted_output) {
  const auto image = placed_image<Volume>();
  const auto target = placed_image<Volume>(2);
  const auto filter = one_step("op: abs", image);
  filter->GraftOutput(target);
  filter->Update();
  EXPECT_EQ(filter->GetOutput()->GetBufferPointer(), target->GetBufferPointer());
  EXPECT_EQ(pixels_of(*target), pixels_of(*image));
}

TEST(Filter, keeps_time_and_components) {
  using Series = itk::VectorImage<short, 4>;
  const auto image = placed_image<Series>(2);
  const auto filter = itk::VoxloomPipelineFilter<Series>::New();
  filter->SetPipeline(voxloom::Pipeline::single("abs", 1));
  filter->SetInput(image);
  filter->Update();
  EXPECT_EQ(pixels_of(*filter->GetOutput()), pixels_of(*image));
  expect_same_grid(*filter->GetOutput(), *image);

  const Series::RegionType part({6, 0, 22, 3}, {2, 3, 4, 1});
  filter->Modified();
  filter->GetOutput()->SetRequestedRegion(part);
  filter->Update();
  EXPECT_EQ(filter->GetOutput()->GetBufferedRegion(), part);
  EXPECT_EQ(filter->GetOutput()->GetPixel({7, 2, 24, 3}), image->GetPixel({7, 2, 24, 3}));
}

TEST(Filter, shields_its_input_from_an_in_place_filter_downstream) {
  const auto image = placed_image<Volume>();
  const auto before = pixels_of(*image);
  const auto filter = one_step("op: set_geometry, unit: mm", image);
  const auto threshold = itk::ThresholdImageFilter<Volume>::New();
  threshold->SetInput(filter->GetOutput());
  threshold->InPlaceOn();
  threshold->ThresholdAbove(10);
  threshold->Update();
  EXPECT_NE(pixels_of(*threshold->GetOutput()), before);
  EXPECT_EQ(pixels_of(*image), before);
}

TEST(Filter, runs_again_only_after_a_change) {
  const auto image = placed_image<Volume>();
  const auto filter =
      filter_for("params: {n: 1}\ninputs: {a: }\nsteps: [{op: add, value: $n}]", image);
  int runs = 0;
  filter->AddObserver(itk::StartEvent(), [&](const itk::EventObject&) { ++runs; });
  const auto first_voxel = [&] {
    filter->Update();
    return std::pair<int, int>(filter->GetOutput()->GetBufferPointer()[0], runs);
  };
  image->FillBuffer(10);
  EXPECT_EQ(first_voxel(), std::pair(11, 1));
  filter->SetDevice("cpu");
  EXPECT_EQ(first_voxel(), std::pair(11, 1));
  filter->SetParameter("n", 5);
  EXPECT_EQ(first_voxel(), std::pair(15, 2));
  filter->SetParameter("n", "5");
  EXPECT_EQ(first_voxel(), std::pair(15, 2));
  image->FillBuffer(20);
  image->Modified();
  EXPECT_EQ(first_voxel(), std::pair(25, 3));
}

TEST(Filter, keeps_its_context_and_follows_itks_threads) {
  const auto filter = one_step("op: same", placed_image<Volume>());
  filter->SetNumberOfWorkUnits(1);
  voxloom::Context context = filter->GetContext();
  context.define("same", {[](const auto& inputs) { return inputs[0]; }});
  filter->Update();
  filter->Modified();
  filter->Update();
  EXPECT_EQ(filter->GetContext().threading().threads, 1);
  filter->SetNumberOfWorkUnits(12);
  filter->GetMultiThreader()->SetMaximumNumberOfThreads(3);
  EXPECT_EQ(filter->GetContext().threading().threads, 3);

  filter->SetContext(context);
  EXPECT_THAT(failure_of(filter), HasSubstr("select_device"));
  filter->SetDevice("");
  EXPECT_EQ(failure_of(filter), "no failure");
}

TEST(Filter, reports_progress_and_can_be_aborted) {
  const auto filter = one_step("op: curvature_flow, iterations: 10", placed_image<Volume>());
  std::vector<float> shares;
  std::function<void()> halfway = [&] {
    std::thread([&] { filter->AbortGenerateDataOn(); }).join();
  };
  filter->AddObserver(itk::ProgressEvent(), [&](const itk::EventObject&) {
    shares.push_back(filter->GetProgress());
    if (shares.back() > 0.4) {
      halfway();
    }
  });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  EXPECT_LT(shares.back(), 0.7);
  halfway = [] { throw std::logic_error("from an observer"); };
  EXPECT_THROW(filter->Update(), std::logic_error);

  halfway = [] {};
  shares.clear();
  filter->Update();
  EXPECT_GT(shares.size(), 5U);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

TEST(Filter, reports_mistakes_as_itk_exceptions) {
  const auto image = placed_image<Volume>();
  EXPECT_THAT(failure_of(Filter::New()), HasSubstr("SetPipelineFile"));
  EXPECT_THAT(failure_of(one_step("op: medain", image)), HasSubstr("median"));
  EXPECT_THAT(failure_of(one_step("op: abs", nullptr)), HasSubstr("'a'"));
  const auto after = [&](const std::function<void(Filter&)>& change) {
    const auto filter = one_step("id: b, op: abs", image);
    change(*filter);
    return failure_of(filter);
  };
  EXPECT_THAT(after([](Filter& f) { f.SetPipelineFile("absent.yaml"); }), HasSubstr("absent.yaml"));
  EXPECT_THAT(after([](Filter& f) { f.SetDevice("abacus"); }), HasSubstr("abacus"));
  EXPECT_THAT(after([](Filter& f) { f.SetParameter("sigma", 1); }), HasSubstr("'sigma'"));
  EXPECT_THAT(after([&](Filter& f) { f.SetInput("c", image); }), HasSubstr("input 'c'; it has a"));
  EXPECT_THAT(after([&](Filter& f) { f.SetInput(1, image); }), HasSubstr("input 1; it has a"));
  EXPECT_THAT(after([&](Filter& f) { f.SetInput("a", image); }), HasSubstr("by name and by index"));
  EXPECT_THAT(after([](Filter& f) { f.GetOutput("c"); }), HasSubstr("output 'c'; it has b"));
  EXPECT_THAT(after([](Filter& f) { f.GetOutput(1); }), HasSubstr("output 1; it has b"));
}

}  // namespace
}  // namespace itk_tests
