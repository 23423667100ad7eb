#include <itkConstantPadImageFilter.h>
#include <itkStreamingImageFilter.h>

#include "filter.hpp"

namespace itk_tests {
namespace {

using Region = Volume::RegionType;

/// Records what is asked of it, and holds no more than that.
struct Upstream {
  Filter::Pointer filter = one_step("op: abs", placed_image<Volume>());
  std::vector<Region> regions;

  Upstream() {
    filter->AddObserver(itk::EndEvent(), [this](const itk::EventObject&) {
      regions.push_back(filter->GetOutput()->GetBufferedRegion());
    });
  }
};

std::vector<short> streamed(itk::ImageSource<Volume>* filter, unsigned pieces) {
  const auto streamer = itk::StreamingImageFilter<Volume, Volume>::New();
  streamer->SetInput(filter->GetOutput());
  streamer->SetNumberOfStreamDivisions(pieces);
  streamer->Update();
  return pixels_of(*streamer->GetOutput());
}

TEST(Streaming, asks_only_for_the_region_and_its_halo) {
  Upstream upstream;
  const auto filter = one_step("op: median, radius: [1, 2, 0]", upstream.filter->GetOutput());
  filter->GetOutput()->SetRequestedRegion(Region({5, 0, 25}, {4, 2, 3}));
  filter->Update();
  EXPECT_THAT(upstream.regions, testing::ElementsAre(Region({5, -2, 25}, {5, 6, 3})));

  filter->GetOutput()->SetRequestedRegion(Region({0, 0, 25}, {4, 2, 3}));
  EXPECT_THROW(filter->Update(), itk::InvalidRequestedRegionError);
}

TEST(Streaming, gives_the_whole_result) {
  for (const std::string step :
       {"op: median, radius: 1", "op: expr, code: a + x + 20 * z",
        "op: curvature_flow, iterations: 2", "op: erode, radius: 1, border: wrap",
        "op: resample, size: [9, 20, 30]"}) {
    Upstream upstream;
    EXPECT_EQ(streamed(one_step(step, upstream.filter->GetOutput()), 5),
              streamed(one_step(step, placed_image<Volume>()), 1))
        << step;
    EXPECT_THAT(upstream.regions, testing::Not(testing::IsEmpty()));
  }
}

TEST(Streaming, serves_a_piece_that_needs_no_voxel) {
  const auto padded = [](unsigned pieces) {
    const auto image = placed_image<Volume>();
    image->SetRegions(image->GetBufferedRegion().GetSize());
    const auto filter = one_step("op: median, radius: 1", image);
    const auto pad = itk::ConstantPadImageFilter<Volume, Volume>::New();
    pad->SetInput(filter->GetOutput());
    pad->SetPadBound({0, 0, 17});
    return streamed(pad, pieces);
  };
  EXPECT_EQ(padded(6), padded(1));
}

TEST(Streaming, runs_a_global_step_once) {
  const auto filter = one_step("op: threshold_otsu", placed_image<Volume>());
  int runs = 0;
  filter->AddObserver(itk::StartEvent(), [&](const itk::EventObject&) { ++runs; });
  EXPECT_EQ(streamed(filter, 5), streamed(one_step("op: threshold_otsu", filter->GetInput()), 1));
  EXPECT_EQ(runs, 1);
}

TEST(Streaming, serves_inputs_that_share_a_source) {
  for (const bool same_image : {false, true}) {
    const auto result = [&](unsigned pieces) {
      Upstream upstream;
      const auto derived = one_step("op: abs", upstream.filter->GetOutput());
      const auto filter = filter_for(R"(
inputs: {a: , b: }
steps: [{id: wide, op: dilate, radius: 2}, {id: both, op: subtract, in: [wide, b]}]
outputs: {both: , wide: })",
                                     upstream.filter->GetOutput());
      filter->SetInput(1, (same_image ? upstream.filter : derived)->GetOutput());
      auto pixels = streamed(filter, pieces);
      EXPECT_EQ(upstream.regions.back().GetSize(2) < 17, pieces > 1);
      return pixels;
    };
    EXPECT_EQ(result(4), result(1));
  }
}

}  // namespace
}  // namespace itk_tests
