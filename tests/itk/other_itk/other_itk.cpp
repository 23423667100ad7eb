// Does each job with the program's ITK and with Voxloom, and prints whether they agree.
// Usage: other_itk FILE...
#include <iostream>

#include <itkCurvatureFlowImageFilter.h>
#include <itkImageFileReader.h>
#include <itkVersion.h>
#include <itkVoxloomPipelineFilter.h>

namespace {

using Image = itk::Image<float, 2>;

bool agree(const Image& a, const Image& b) {
  return a.GetBufferedRegion() == b.GetBufferedRegion() &&
         std::equal(a.GetBufferPointer(), a.GetBufferPointer() + a.GetPixelContainer()->Size(),
                    b.GetBufferPointer(), [](float p, float q) { return std::abs(p - q) < 0.01; });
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
  report("abs", [&] { return agree(*through_voxloom("abs", first()), *first()); });
}
