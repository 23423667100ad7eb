// Labels the air in a CT with ITK's filters and with a Voxloom pipeline, and compares the two.
// Usage: air CT.mha air.yaml [DEVICE]
#include <chrono>
#include <iostream>

#include <itkBinaryThresholdImageFilter.h>
#include <itkConnectedComponentImageFilter.h>
#include <itkImageFileReader.h>
#include <itkMedianImageFilter.h>
#include <itkVoxloomPipelineFilter.h>

namespace {

using Ct = itk::Image<int16_t, 3>;
using Mask = itk::Image<uint8_t, 3>;
using Labels = itk::Image<uint32_t, 3>;

/// Prints the first update's time, and gives the median of nine more.
double time_updates(const char* name, itk::ProcessObject& first, itk::ProcessObject& last) {
  std::array<double, 10> times{};
  for (double& time : times) {
    first.Modified();
    const auto start = std::chrono::steady_clock::now();
    last.Update();
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin() + 1, times.end());
  std::cout << name << ": " << times[5] << " ms (" << times[0] << " ms the first time)\n";
  return times[5];
}

bool compare(const Ct* ct, const std::string& pipeline_file, const std::string& device) {
  const auto median = itk::MedianImageFilter<Ct, Ct>::New();
  median->SetInput(ct);
  median->SetRadius(1);
  const auto threshold = itk::BinaryThresholdImageFilter<Ct, Mask>::New();
  threshold->SetInput(median->GetOutput());
  threshold->SetUpperThreshold(-400);
  const auto label = itk::ConnectedComponentImageFilter<Mask, Labels>::New();
  label->SetInput(threshold->GetOutput());

  const auto filter = itk::VoxloomPipelineFilter<Ct, Labels>::New();
  filter->SetPipelineFile(pipeline_file);
  filter->SetDevice(device);
  filter->SetInput(ct);

  const double itk_time = time_updates("ITK", *median, *label);
  const double voxloom_time = time_updates("Voxloom", *filter, *filter);
  std::cout << "speed-up: " << itk_time / voxloom_time << '\n';

  const size_t voxels = ct->GetBufferedRegion().GetNumberOfPixels();
  size_t different = 0;
  for (size_t index = 0; index < voxels; ++index) {
    different += label->GetOutput()->GetBufferPointer()[index] !=
                 filter->GetOutput()->GetBufferPointer()[index];
  }
  std::cout << label->GetObjectCount() << " regions of air; " << different << " of " << voxels
            << " voxels differ\n";
  return different == 0;
}

}  // namespace

int main(int count, char** words) {
  if (count < 3) {
    std::cerr << "usage: air CT.mha air.yaml [DEVICE]\n";
    return 2;
  }
  try {
    const auto reader = itk::ImageFileReader<Ct>::New();
    reader->SetFileName(words[1]);
    reader->Update();
    return compare(reader->GetOutput(), words[2], count > 3 ? words[3] : "auto") ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
