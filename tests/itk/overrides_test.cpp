// Each job runs once with ITK alone and once with the overrides.
#include <itkAffineTransform.h>
#include <itkBinaryMorphologicalClosingImageFilter.h>
#include <itkNearestNeighborExtrapolateImageFunction.h>
#include <itkNearestNeighborInterpolateImageFunction.h>
#include <itkVoxloomOverrides.h>

#include "images.hpp"

namespace itk_tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;

using Volume = itk::Image<short, 3>;
using Floats = itk::Image<float, 3>;
using Flat = itk::FlatStructuringElement<3>;
using Ball = itk::BinaryBallStructuringElement<short, 3>;
using Median = itk::MedianImageFilter<Volume, Volume>;
using Gaussian = itk::DiscreteGaussianImageFilter<Volume, Volume>;
using Dilate = itk::GrayscaleDilateImageFilter<Volume, Volume, Flat>;
using Opening = itk::GrayscaleMorphologicalOpeningImageFilter<Volume, Volume, Flat>;
using Components = itk::ConnectedComponentImageFilter<Volume, Volume>;
using Resample = itk::ResampleImageFilter<Volume, Volume>;

constexpr itk::Size<3> radius = {2, 1, 3};

Volume::Pointer volume(short (*value)(short)) {
  const auto image = placed_image<Volume>();
  const std::span pixels(image->GetBufferPointer(), image->GetPixelContainer()->Size());
  std::ranges::transform(pixels, pixels.begin(), value);
  return image;
}

class Overrides : public testing::Test {
 protected:
  static itk::VoxloomOverrides::Pointer install() {
    static const voxloom::Context context({.device = "cpu"});
    const auto factory = itk::VoxloomOverrides::Install<short, 3>(context);
    factory->Add<itk::MeanImageFilter<Floats, Floats>>();
    return factory;
  }

  /// `configure` gets a new filter that has its input.
  template <class Filter, class Configure>
  itk::VoxloomOverrides::Tally compare(const typename Filter::InputImageType* image,
                                       const Configure& configure, double tolerance = 0) {
    const auto result = [&] {
      const auto filter = Filter::New();
      filter->SetInput(image);
      configure(*filter);
      filter->Update();
      return typename Filter::OutputImageType::Pointer(filter->GetOutput());
    };
    const auto expected = result();
    const auto factory = install();
    const auto actual = result();
    factory->Uninstall();
    expect_same_grid(*actual, *expected);
    EXPECT_EQ(actual->GetBufferedRegion(), expected->GetBufferedRegion());
    EXPECT_THAT(values_of(*actual), testing::Pointwise(testing::NanSensitiveDoubleNear(tolerance),
                                                       values_of(*expected)));
    return factory->GetTally();
  }

  template <class Filter, class Configure>
  void expect_match(const Configure& configure, double tolerance = 0, size_t runs = 1) {
    const auto tally = compare<Filter>(input, configure, tolerance);
    EXPECT_EQ(tally.runs, runs);
    EXPECT_THAT(tally.handed_back, IsEmpty());
  }

  template <class Filter, class Configure>
  void expect_handed_back(const char* reason, const Configure& configure) {
    const auto tally = compare<Filter>(input, configure);
    EXPECT_EQ(tally.runs, 0);
    EXPECT_THAT(tally.handed_back, ElementsAre(Key(HasSubstr(reason))));
  }

  Volume::Pointer input = volume([](short value) -> short { return (value - 50) * 601; });

 private:
  template <class Image>
  static std::vector<double> values_of(const Image& image) {
    const auto* first = image.GetBufferPointer();
    return {first, first + image.GetBufferedRegion().GetNumberOfPixels()};
  }
};

TEST_F(Overrides, Median) {
  expect_match<Median>([](auto& filter) { filter.SetRadius(radius); });
}

TEST_F(Overrides, ComputeOnlyTheRequestedRegion) {
  expect_match<Median>(
      [](auto& filter) { filter.GetOutput()->SetRequestedRegion({{5, 0, 25}, {4, 8, 3}}); });
}

TEST_F(Overrides, MeanTruncatesAsItkDoes) {
  for (const unsigned size : {1, 6}) {
    expect_match<itk::MeanImageFilter<Volume, Volume>>(
        [&](auto& filter) { filter.SetRadius(size); });
  }
}

TEST_F(Overrides, FloatsRunUnlessOneIsNotFinite) {
  using Mean = itk::MeanImageFilter<Floats, Floats>;
  const auto image = placed_image<Floats>();
  const auto configure = [](Mean& filter) { filter.SetRadius(radius); };
  EXPECT_EQ(compare<Mean>(image, configure, 1e-4).runs, 1);
  image->GetBufferPointer()[100] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(compare<Mean>(image, configure).handed_back, ElementsAre(Key(HasSubstr("NaN"))));
}

TEST_F(Overrides, Gaussian) {
  const auto configure = [](auto& filter) { filter.SetVariance(std::array{1.0, 2.5, 0.3}.data()); };
  expect_match<Gaussian>(configure);
  expect_match<itk::DiscreteGaussianImageFilter<Volume, Floats>>(configure, 0.01);
  // Rounding decides whether a flat image keeps its value.
  input->FillBuffer(100);
  expect_match<Gaussian>([](auto& filter) {
    filter.SetVariance(3);
    filter.SetUseImageSpacing(false);
    filter.SetFilterDimensionality(2);
    filter.SetMaximumError(0.001);
  });
}

TEST_F(Overrides, GaussianHandsBackOtherBoundaries) {
  itk::ConstantBoundaryCondition<Volume> zero;
  expect_handed_back<Gaussian>("boundary", [&](auto& filter) {
    filter.SetVariance(1);
    filter.SetInputBoundaryCondition(&zero);
  });
}

TEST_F(Overrides, GreyMorphology) {
  for (const Flat& kernel : {Flat::Box(radius), Flat::Ball(radius), Flat::Cross(radius),
                             Flat::Ball({1, 12, 1}), Flat::Box({0, 2, 0})}) {
    const auto configure = [&](auto& filter) { filter.SetKernel(kernel); };
    expect_match<Dilate>(configure);
    expect_match<itk::GrayscaleErodeImageFilter<Volume, Volume, Flat>>(configure);
    expect_match<Opening>(configure);
    expect_match<itk::GrayscaleMorphologicalClosingImageFilter<Volume, Volume, Flat>>(configure);
  }
}

TEST_F(Overrides, GreyMorphologyHandsBackOtherElementsAndBoundaries) {
  Flat lopsided = Flat::Cross(radius);
  lopsided[0] = true;
  for (const Flat& kernel : {Flat::Annulus({3, 3, 3}), lopsided}) {
    expect_handed_back<Dilate>("no union", [&](auto& filter) { filter.SetKernel(kernel); });
  }
  expect_handed_back<Dilate>("boundary", [](auto& filter) { filter.SetBoundary(30000); });
  expect_handed_back<Opening>("SafeBorder", [](auto& filter) { filter.SetSafeBorder(false); });
}

TEST_F(Overrides, BinaryMorphologyKeepsOtherValues) {
  Ball ball;
  ball.SetRadius({2, 1, 1});
  ball.CreateStructuringElement();
  input = volume([](short value) -> short { return value < 3 ? value : 7; });
  for (const bool boundary : {false, true}) {
    const auto with_foreground = [&](short foreground) {
      return [&, foreground](auto& filter) {
        filter.SetKernel(ball);
        filter.SetForegroundValue(foreground);
        filter.SetBackgroundValue(-3);
        filter.SetBoundaryToForeground(boundary);
      };
    };
    expect_match<itk::BinaryErodeImageFilter<Volume, Volume, Ball>>(with_foreground(7));
    expect_match<itk::BinaryDilateImageFilter<Volume, Volume, Ball>>(with_foreground(1));
  }
}

TEST_F(Overrides, ReachTheFiltersInsideOthers) {
  input = volume([](short value) -> short { return value < 8 ? 32767 : 0; });
  expect_match<itk::BinaryMorphologicalClosingImageFilter<Volume, Volume, Flat>>(
      [](auto& filter) { filter.SetKernel(Flat::Ball({1, 1, 1})); }, 0, 2);
}

TEST_F(Overrides, ComponentsAndTheirCount) {
  const auto mask = volume([](short value) -> short { return value % 4; });
  input = volume([](short value) -> short { return value < 16 ? -value : 0; });
  for (const bool fully : {false, true}) {
    std::vector<Components::Pointer> filters;
    expect_match<Components>([&](auto& filter) {
      filter.SetFullyConnected(fully);
      filter.SetMaskImage(fully ? mask : nullptr);
      filters.emplace_back(&filter);
    });
    EXPECT_GT(filters[0]->GetObjectCount(), 5);
    EXPECT_EQ(filters[1]->GetObjectCount(), filters[0]->GetObjectCount());
  }
  expect_handed_back<Components>("background", [](auto& filter) { filter.SetBackgroundValue(3); });
}

void turn_onto_finer_grid(Resample& filter) {
  const auto transform = itk::AffineTransform<double, 3>::New();
  transform->Rotate(0, 2, 0.1);
  transform->Shear(0, 1, 0.07);
  filter.SetTransform(transform);
  filter.SetOutputParametersFromImage(filter.GetInput());
  filter.SetOutputSpacing(std::array{0.31, 0.53, 0.87}.data());
  filter.SetSize({33, 23, 27});
  filter.SetDefaultPixelValue(-7);
}

TEST_F(Overrides, LinearResampling) { expect_match<Resample>(turn_onto_finer_grid); }

TEST_F(Overrides, ResamplingHandsBackOtherInterpolatorsAndExtrapolators) {
  expect_handed_back<Resample>("interpolator", [](auto& filter) {
    turn_onto_finer_grid(filter);
    filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Volume>::New());
  });
  expect_handed_back<Resample>("extrapolator", [](auto& filter) {
    turn_onto_finer_grid(filter);
    filter.SetExtrapolator(itk::NearestNeighborExtrapolateImageFunction<Volume, double>::New());
  });
}

TEST_F(Overrides, AnObserverAbortsAndAFilterOutlivesItsFactory) {
  auto factory = install();
  const auto filter = Median::New();
  factory->Uninstall();
  factory = nullptr;
  filter->SetInput(input);
  const auto tag = filter->AddObserver(
      itk::ProgressEvent(), [&](const itk::EventObject&) { filter->AbortGenerateDataOn(); });
  EXPECT_THROW(filter->Update(), itk::ProcessAborted);
  filter->RemoveObserver(tag);
  filter->Update();
  const auto own = Median::New();
  own->SetInput(input);
  own->Update();
  EXPECT_EQ(pixels_of(*filter->GetOutput()), pixels_of(*own->GetOutput()));
}

}  // namespace
}  // namespace itk_tests
