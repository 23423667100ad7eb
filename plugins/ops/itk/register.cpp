// Mattes et al., "PET-CT image registration in the chest using free-form deformations", IEEE Trans.
// Med. Imaging 22(1), 2003, for the metric.
#include <itkAffineTransform.h>
#include <itkEuler2DTransform.h>
#include <itkEuler3DTransform.h>
#include <itkImageRegistrationMethodv4.h>
#include <itkMattesMutualInformationImageToImageMetricv4.h>
#include <itkRegularStepGradientDescentOptimizerv4.h>

#include <voxloom/sdk/itk.hpp>
#include <voxloom/sdk/table.hpp>

#include "operations.hpp"

namespace through_itk {
namespace {

enum Model : uint32_t { rigid, affine };

template <class Image>
using Transform =
    itk::MatrixOffsetTransformBase<double, Image::ImageDimension, Image::ImageDimension>;
template <class Image>
using Point = typename Image::PointType;

/// The image's unit in the reference's. Numbers without a unit are taken to be in the other's.
double unit_ratio(const vx::Step& step) {
  const uint32_t moving = step.input(0).unit;
  const uint32_t fixed = step.input(1).unit;
  return moving == VX_UNIT_NONE || fixed == VX_UNIT_NONE
             ? 1
             : vx::millimetres(moving) / vx::millimetres(fixed);
}

template <class Image>
typename Image::Pointer checked_input(const vx::ItkCall& call, uint32_t index) {
  auto image = call.read<Image>(index);
  const std::span pixels(image->GetBufferPointer(), image->GetPixelContainer()->Size());
  const char* name = index == 0 ? "image" : "reference";
  if (!std::ranges::all_of(pixels, [](float value) { return std::isfinite(value); })) {
    throw vx::invalid(vx::text("the ", name, " holds NaN or infinity; use replace_nan or clamp"));
  }
  if (std::ranges::min(pixels) == std::ranges::max(pixels)) {
    throw vx::invalid(vx::text("the ", name, " is ", pixels[0], " everywhere, so nothing aligns"));
  }
  if (index == 0) {
    image->SetSpacing(image->GetSpacing() * unit_ratio(call));
    image->SetOrigin(Point<Image>() + image->GetOrigin().GetVectorFromOrigin() * unit_ratio(call));
  }
  return image;
}

template <class Image>
Point<Image> centre_of(const Image& image) {
  itk::ContinuousIndex<double, Image::ImageDimension> middle;
  for (unsigned axis = 0; axis < Image::ImageDimension; ++axis) {
    middle[axis] = static_cast<double>(image.GetBufferedRegion().GetSize(axis) - 1) / 2;
  }
  Point<Image> point;
  image.TransformContinuousIndexToPhysicalPoint(middle, point);
  return point;
}

template <class Image>
typename Transform<Image>::Pointer start_of(const vx::Step& step, const Image& moving,
                                            const Image& fixed) {
  using Rigid = std::conditional_t<Image::ImageDimension == 2, itk::Euler2DTransform<double>,
                                   itk::Euler3DTransform<double>>;
  typename Transform<Image>::Pointer transform = Rigid::New();
  if (step.choice("model") == affine) {
    transform = itk::AffineTransform<double, Image::ImageDimension>::New();
  }
  transform->SetCenter(centre_of(fixed));
  if (step.choice("start") == 0) {
    transform->SetTranslation(centre_of(moving) - centre_of(fixed));
  }
  return transform;
}

/// One level of the pyramid, whose images are smoothed to about `scale` voxels.
template <class Image>
void refine(vx::ItkCall& call, Transform<Image>& transform, const Image& moving, const Image& fixed,
            int level, int levels) {
  using Metric = itk::MattesMutualInformationImageToImageMetricv4<Image, Image>;
  using Method = itk::ImageRegistrationMethodv4<Image, Image>;
  const double scale = std::ldexp(1.0, levels - 1 - level);
  const double voxel = fixed.GetSpacing().GetVnlVector().mean();
  const auto iterations = call.number<unsigned>("iterations");

  const auto metric = Metric::New();
  metric->SetNumberOfHistogramBins(call.number<unsigned>("bins"));
  metric->SetUseFixedImageGradientFilter(false);
  metric->SetUseMovingImageGradientFilter(false);
  const auto scales = itk::RegistrationParameterScalesFromPhysicalShift<Metric>::New();
  scales->SetMetric(metric);

  // With scales from physical shifts, a step's length is about how far it moves a point.
  const auto optimizer = itk::RegularStepGradientDescentOptimizerv4<double>::New();
  optimizer->SetScalesEstimator(scales);
  optimizer->SetDoEstimateLearningRateOnce(false);
  optimizer->SetLearningRate(scale * voxel);
  optimizer->SetMinimumStepLength(scale * voxel / 200);
  optimizer->SetRelaxationFactor(0.7);
  optimizer->SetGradientMagnitudeTolerance(0);
  optimizer->SetNumberOfIterations(iterations);
  optimizer->AddObserver(itk::IterationEvent(), [&](const itk::EventObject&) {
    call.report((level + optimizer->GetCurrentIteration() / (iterations + 1.0)) / levels);
  });

  const auto method = Method::New();
  method->SetFixedImage(&fixed);
  method->SetMovingImage(&moving);
  method->SetMetric(metric);
  method->SetOptimizer(optimizer);
  method->SetInitialTransform(&transform);
  method->InPlaceOn();
  method->SetNumberOfLevels(1);
  method->SetShrinkFactorsPerLevel(typename Method::ShrinkFactorsArrayType(1, 1));
  method->SetSmoothingSigmasPerLevel(
      typename Method::SmoothingSigmasArrayType(1, scale > 1 ? scale * voxel / 2 : 0));
  method->SetSmoothingSigmasAreSpecifiedInPhysicalUnits(true);
  method->SetMetricSamplingStrategy(Method::MetricSamplingStrategyEnum::RANDOM);
  method->SetMetricSamplingPercentage(
      std::min(1.0, call.number("samples") / fixed.GetBufferedRegion().GetNumberOfPixels()));
  method->MetricSamplingReinitializeSeed(1 + level);
  method->Update();
}

/// Calls `finish(call, transform, moving, fixed)`. The transform takes the reference's points to
/// the image's, both in the reference's unit.
template <class Finish>
void align(const vx::Call& plain_call, const Finish& finish) {
  // In several pieces, ITK's metric would add up its derivative in the order that they end.
  constexpr unsigned pieces = 1;
  const auto body = [&]<class Image>(vx::ItkCall& call) {
    const auto moving = checked_input<Image>(call, 0);
    const auto fixed = checked_input<Image>(call, 1);
    const auto transform = start_of(call, *moving, *fixed);
    const auto levels = call.number<int>("levels");
    for (int level = 0; level < levels; ++level) {
      refine(call, *transform, *moving, *fixed, level, levels);
    }
    finish(call, *transform, *moving, *fixed);
  };
  vx::with_itk_image(plain_call, body, pieces);
}

template <class Image>
void resample(vx::ItkCall& call, const Transform<Image>& transform, Image& moving, Image& fixed) {
  const auto interpolator = itk::LinearInterpolateImageFunction<Image>::New();
  interpolator->SetInputImage(&moving);
  const auto outside = call.number<float>("outside");
  const auto row = [&](int64_t first, int64_t last, int) {
    call.progress(1);
    auto index = fixed.ComputeIndex(first);
    for (int64_t offset = first; offset < last; ++offset, ++index[0]) {
      Point<Image> point;
      fixed.TransformIndexToPhysicalPoint(index, point);
      point = transform.TransformPoint(point);
      fixed.GetBufferPointer()[offset] = interpolator->IsInsideBuffer(point)
                                             ? static_cast<float>(interpolator->Evaluate(point))
                                             : outside;
    }
  };
  vx::parallel_ranges(call.host(), vx::element_count(call.region()), call.output().shape[VX_X],
                      row);
  call.write(fixed);
}

template <class Image>
void tabulate(vx::ItkCall& call, const Transform<Image>& transform) {
  std::vector<unsigned> rows = {0, 1, 2};
  rows.resize(Image::ImageDimension);
  const double ratio = unit_ratio(call);
  vx::TableBuilder table;
  for (const unsigned column : rows) {
    table.add(vx::text("matrix_", vx::axis_letters[column]), rows,
              [&](unsigned row) { return transform.GetMatrix()(row, column) / ratio; });
  }
  table.add("offset", rows, [&](unsigned row) { return transform.GetOffset()[row] / ratio; });
  table.set(call);
}

void check_pair(const vx::Step& step) {
  // ITK's recursive Gaussian needs four.
  require_length(step.input(0), 4, "image");
  require_length(step.input(1), 4, "reference");
  if (vx::itk_dimension(step.input(0)) != vx::itk_dimension(step.input(1))) {
    throw vx::invalid("the image and the reference must both be planes, or both be volumes");
  }
  for (const int axis : {VX_C, VX_T}) {
    const int64_t length = step.input(1).shape[axis];
    if (length != 1 && length != step.input(0).shape[axis]) {
      throw vx::invalid(vx::text("the reference has a length of ", length, " along ",
                                 vx::axis_letters[axis], "; it must be 1 or the image's"));
    }
  }
}

void infer_image(const vx::Step& step, vx::Outputs outputs) {
  check_pair(step);
  vx_image_info result = step.input(1);
  const uint32_t others = vx::axis_bit(VX_C) | vx::axis_bit(VX_T);
  result.axes = (result.axes & ~others) | (outputs[0]->axes & others);
  result.shape[VX_C] = outputs[0]->shape[VX_C];
  result.shape[VX_T] = outputs[0]->shape[VX_T];
  result.flags = outputs[0]->flags;
  result.time_step = outputs[0]->time_step;
  result.type = VX_FLOAT32;
  *outputs[0] = result;
}

/// Each input, smoothed too, ITK's virtual domain, and the samples.
int64_t scratch_bytes(const vx::Step& step, const vx_device_info&, const vx_region&) {
  const auto voxels = [&](uint32_t index) {
    const int64_t* shape = step.input(index).shape;
    return shape[VX_X] * shape[VX_Y] * shape[VX_Z];
  };
  return 16 * (voxels(0) + voxels(1)) + 32 * std::min(step.number<int64_t>("samples"), voxels(1));
}

vx::Operation registration() {
  return {
      .inputs = {{"image", "What is moved."},
                 {"reference", "What it is to match.", VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
      .parameters =
          {{"model", VX_PARAMETER_CHOICE, "What may change.", "rigid", {"rigid", "affine"}},
           {"start",
            VX_PARAMETER_CHOICE,
            "Whether the centres are brought together first, or the images start where they lie.",
            "centres",
            {"centres", "in_place"}},
           {"levels",
            VX_PARAMETER_INTEGER,
            "Each further one smooths twice as much.",
            "3",
            {},
            1,
            8},
           {"iterations", VX_PARAMETER_INTEGER, "The most at each level.", "200", {}, 1, 100000},
           {"samples", VX_PARAMETER_INTEGER, "The most points compared.", "20000", {}, 100, 1e9},
           {"bins", VX_PARAMETER_INTEGER, "Of each image's histogram.", "64", {}, 8, 256}},
      .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
      .scratch_bytes = scratch_bytes};
}

}  // namespace

vx::Operation register_image() {
  vx::Operation operation = registration();
  operation.name = "register";
  operation.summary = "Aligns an image with a reference, by mutual information.";
  operation.help = "The result is float32, interpolated linearly on the reference's grid.";
  operation.parameters.push_back(
      {"outside", VX_PARAMETER_NUMBER, "The value where the image does not reach.", "0"});
  operation.infer = infer_image;
  operation.run = [](const vx::Call& plain_call) {
    align(plain_call, [](vx::ItkCall& call, const auto& transform, auto& moving, auto& fixed) {
      resample(call, transform, moving, fixed);
    });
  };
  return operation;
}

vx::Operation register_transform() {
  vx::Operation operation = registration();
  operation.name = "register_transform";
  operation.summary = "The transform that register would apply.";
  operation.help = "A row for each axis: image point = matrix * reference point + offset.";
  operation.outputs = {{"transform", "", VX_VALUE_TABLE}};
  operation.infer = [](const vx::Step& step, vx::Outputs) { check_pair(step); };
  operation.run = [](const vx::Call& plain_call) {
    align(plain_call, []<class Image>(vx::ItkCall& call, const auto& transform, Image&, Image&) {
      tabulate<Image>(call, transform);
    });
  };
  return operation;
}

}  // namespace through_itk
