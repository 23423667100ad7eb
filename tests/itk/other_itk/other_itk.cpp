// Does each job with the program's ITK and with Voxloom, and prints whether they agree.
// Usage: other_itk FILE...
#include <iostream>

#include <itkCurvatureFlowImageFilter.h>
#include <itkImageFileReader.h>
#include <itkVersion.h>
#include <itkVoxloomOverrides.h>
#include <itkVoxloomPipelineFilter.h>

namespace {

using Image = itk::Image<float, 2>;

template <class Any>
bool agree(const Any& a, const Any& b) {
  return a.GetBufferedRegion() == b.GetBufferedRegion() &&
         std::equal(a.GetBufferPointer(), a.GetBufferPointer() + a.GetPixelContainer()->Size(),
                    b.GetBufferPointer(),
                    [](double p, double q) { return std::abs(p - q) < 0.01; });
}

Image::Pointer through_voxloom(const std::string& operation, const Image* image) {
  const auto filter = itk::VoxloomPipelineFilter<Image>::New();
  filter->SetPipeline(voxloom::Pipeline::single(operation, 1));
  filter->SetDevice("cpu");
  filter->SetUnit("");
  filter->SetInput(image);
  filter->Update();
  return filter->GetOutput();
}

bool reads_alike(const std::string& file) {
  const voxloom::Context context({.device = "cpu"});
  const auto image = context.apply("cast", {context.read(file)}, {{"type", "float32"}});
  return agree(*voxloom::view_to_itk<Image>(std::get<voxloom::Image>(image)),
               *itk::ReadImage<Image>(file));
}

bool flows_alike(const Image* image) {
  const auto flow = itk::CurvatureFlowImageFilter<Image, Image>::New();
  flow->SetInput(image);
  flow->SetNumberOfIterations(5);
  flow->SetTimeStep(std::pow(image->GetSpacing()[0], 2) / 16);
  flow->Update();
  return agree(*through_voxloom("curvature_flow", image), *flow->GetOutput());
}

template <class Filter, class Configure>
bool overrides_alike(const Image* image, const Configure& configure) {
  const auto result = [&] {
    const auto filter = Filter::New();
    filter->SetInput(image);
    configure(*filter);
    filter->Update();
    return typename Filter::OutputImageType::Pointer(filter->GetOutput());
  };
  const auto expected = result();
  const auto factory = itk::VoxloomOverrides::InstallEmpty(voxloom::Context({.device = "cpu"}));
  factory->Add<Filter>();
  const auto actual = result();
  factory->Uninstall();
  return factory->GetTally().runs == 1 && agree(*actual, *expected);
}

bool all_override_alike(const Image* image) {
  using Flat = itk::FlatStructuringElement<2>;
  const auto radius = [](auto& filter) { filter.SetRadius(2); };
  const auto ball = [](auto& filter) { filter.SetKernel(Flat::Ball({3, 2})); };
  return overrides_alike<itk::MedianImageFilter<Image, Image>>(image, radius) &&
         overrides_alike<itk::MeanImageFilter<Image, Image>>(image, radius) &&
         overrides_alike<itk::DiscreteGaussianImageFilter<Image, Image>>(
             image, [&](auto& filter) { filter.SetSigma(image->GetSpacing()[0]); }) &&
         overrides_alike<itk::GrayscaleDilateImageFilter<Image, Image, Flat>>(image, ball) &&
         overrides_alike<itk::GrayscaleMorphologicalOpeningImageFilter<Image, Image, Flat>>(image,
                                                                                            ball) &&
         overrides_alike<itk::BinaryDilateImageFilter<Image, Image, Flat>>(
             image,
             [&](auto& filter) {
               ball(filter);
               filter.SetForegroundValue(*image->GetBufferPointer());
             }) &&
         overrides_alike<itk::ConnectedComponentImageFilter<Image, itk::Image<int, 2>>>(
             image, [](auto&) {}) &&
         overrides_alike<itk::ResampleImageFilter<Image, Image>>(image, [&](auto& filter) {
           filter.SetOutputParametersFromImage(image);
           filter.SetOutputSpacing(image->GetSpacing() * 0.71);
         });
}

void report(const std::string& job, const std::function<bool()>& body) {
  try {
    const bool same = body();
    std::cout << job << (same ? ": same\n" : ": different\n");
  } catch (const std::exception& error) {
    std::string message = error.what();
    std::ranges::replace(message, '\n', ' ');
    std::cout << job << ": " << message << '\n';
  }
}

}  // namespace

int main(int count, char** words) {
  // Naming std::cerr gives the program its own copy, which an isolated ITK does not see.
  std::cerr << "ITK " << itk::Version::GetITKVersion() << '\n';
  for (int index = 1; index < count; ++index) {
    report(words[index], [&] { return reads_alike(words[index]); });
  }
  const auto first = [&] { return itk::ReadImage<Image>(words[1]); };
  report("curvature_flow", [&] { return flows_alike(first()); });
  report("overrides", [&] { return all_override_alike(first()); });
  for (const char* operation : {"abs", "unchanged"}) {
    report(operation, [&] { return agree(*through_voxloom(operation, first()), *first()); });
  }
}
