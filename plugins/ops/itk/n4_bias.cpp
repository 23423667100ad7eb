// Tustison et al., "N4ITK: improved N3 bias correction", IEEE Trans. Med. Imaging 29(6), 2010.
#include <itkN4BiasFieldCorrectionImageFilter.h>
#include <itkShrinkImageFilter.h>

#include <voxloom/sdk/itk.hpp>

#include "operations.hpp"

namespace through_itk {
namespace {

template <class Image>
std::span<float> pixels_of(Image& image) {
  return {image.GetBufferPointer(), image.GetBufferedRegion().GetNumberOfPixels()};
}

/// The fit does not depend on geometry, but ITK's tolerances do, and fail far from these values.
template <class Image>
void forget_geometry(Image& image) {
  image.CopyInformation([&] {
    auto plain = Image::New();
    plain->SetRegions(image.GetBufferedRegion());
    return plain;
  }());
}

template <class Image>
typename Image::Pointer shrunk(const vx::ItkCall& call, Image& image) {
  constexpr int64_t least_length = 8;
  forget_geometry(image);
  const auto filter = itk::ShrinkImageFilter<Image, Image>::New();
  filter->SetInput(&image);
  for (unsigned axis = 0; axis < Image::ImageDimension; ++axis) {
    filter->SetShrinkFactor(axis, std::clamp<int64_t>(call.input().shape[axis] / least_length, 1,
                                                      call.number<int64_t>("shrink")));
  }
  filter->Update();
  typename Image::Pointer result = filter->GetOutput();
  result->DisconnectPipeline();
  forget_geometry(*result);
  return result;
}

/// Leaves set only the voxels that have a logarithm. False if they are all alike.
bool narrow_mask(std::span<const float> image, std::span<float> mask) {
  float least = HUGE_VALF;
  float greatest = 0;
  for (size_t index = 0; index < image.size(); ++index) {
    const bool counts = mask[index] != 0 && image[index] > 0 && std::isfinite(image[index]);
    mask[index] = counts ? 1 : 0;
    least = counts ? std::min(least, image[index]) : least;
    greatest = counts ? std::max(greatest, image[index]) : greatest;
  }
  if (greatest == 0) {
    throw vx::invalid(
        "no positive voxel is left to fit; check the mask, or give a smaller 'shrink'");
  }
  return std::log(least) < std::log(greatest);
}

template <class Image>
void correct(vx::ItkCall& call) {
  using N4 = itk::N4BiasFieldCorrectionImageFilter<Image, Image, Image>;
  const auto image = call.read<Image>();
  const auto small = shrunk(call, *image);
  const auto mask = shrunk(call, call.input_count() > 1 ? *call.read<Image>(1) : *image);
  if (!narrow_mask(pixels_of(*small), pixels_of(*mask))) {
    call.write(*image);
    return;
  }

  const auto levels = call.number<unsigned>("levels");
  const auto iterations = call.number<unsigned>("iterations");
  const auto n4 = N4::New();
  n4->SetInput(small);
  n4->SetMaskImage(mask);
  n4->SetNumberOfFittingLevels(levels);
  n4->SetMaximumNumberOfIterations(typename N4::VariableSizeArrayType(levels, iterations));
  n4->SetConvergenceThreshold(call.number<float>("convergence"));
  n4->AddObserver(itk::IterationEvent(), [&](const itk::EventObject&) {
    call.report((n4->GetCurrentLevel() + n4->GetElapsedIterations() / (iterations + 1.0)) / levels);
  });
  n4->Update();

  const auto spline = itk::BSplineControlPointImageFilter<typename N4::ScalarImageType>::New();
  spline->SetInput(n4->GetLogBiasFieldControlPointLattice());
  spline->SetSplineOrder(n4->GetSplineOrder());
  spline->SetSize(image->GetBufferedRegion().GetSize());
  spline->SetOrigin(image->GetOrigin());
  spline->SetSpacing(image->GetSpacing());
  spline->SetDirection(image->GetDirection());
  spline->Update();
  const auto* log_field = spline->GetOutput()->GetBufferPointer();
  for (float& value : pixels_of(*image)) {
    const float bias = std::exp((*log_field++)[0]);
    if (!std::isnormal(bias)) {
      throw vx::invalid("the fit diverged; give a larger mask, or a smaller 'shrink'");
    }
    value /= bias;
  }
  call.write(*image);
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  require_length(step.input(), 2, "image");
  outputs[0]->type = VX_FLOAT32;
}

/// Two whole images, and ITK's images and point sets for the shrunk one.
int64_t scratch_bytes(const vx::Step& step, const vx_device_info&, const vx_region& region) {
  const auto shrink = step.number<int64_t>("shrink");
  return vx::element_count(region) * 8 + vx::element_count(region) * 80 / (shrink * shrink);
}

vx::Parameter count(const char* name, const char* help, const char* value, double maximum) {
  return {name, VX_PARAMETER_INTEGER, help, value, {}, 1, maximum};
}

}  // namespace

vx::Operation n4_bias() {
  return {
      .name = "n4_bias",
      .summary = "Divides an image by its smooth bias field, as from an MR coil.",
      .help = "ITK's N4, fitted to the positive voxels of a shrunk image. The result is float32.",
      .inputs = {{"image"}, {"mask", "The voxels to fit.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
      .parameters = {count("iterations", "The most at each level.", "50", 10000),
                     count("levels", "Each halves the spacing of the field's knots.", "4", 6),
                     count("shrink", "The fit takes every nth voxel, but 8 along an axis.", "4",
                           64),
                     {.name = "convergence",
                      .help = "A level ends when the field changes by less.",
                      .default_value = "0.001",
                      .minimum = 0}},
      .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
      .infer = infer,
      .scratch_bytes = scratch_bytes,
      .run = [](const vx::Call& plain_call) {
        vx::with_itk_image(plain_call,
                           []<class Image>(vx::ItkCall& call) { correct<Image>(call); });
      }};
}

}  // namespace through_itk
