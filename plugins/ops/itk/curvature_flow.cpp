#include <itkCurvatureFlowImageFilter.h>

#include <voxloom/sdk/itk.hpp>

#include "operations.hpp"

namespace through_itk {
namespace {

double time_step(const vx::Step& step) {
  const vx_image_info& image = step.input();
  const double finest = *std::min_element(image.spacing, image.spacing + vx::itk_dimension(image));
  const double limit = finest * finest / 2;
  if (!step.has("time_step")) {
    return limit / 8;
  }
  if (step.number("time_step") > limit) {
    throw vx::invalid(vx::text("the flow is unstable at a spacing of ", finest,
                               "; take more iterations with a time step of at most ", limit),
                      "time_step");
  }
  return step.number("time_step");
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  time_step(step);
  outputs[0]->type = VX_FLOAT32;
}

vx::Needed input_region(const vx::Step& step, uint32_t, const vx_region& region) {
  const auto reach = step.number<int64_t>("iterations");
  return vx::with_halo(region, {reach, reach, reach}, VX_BORDER_NEAREST);
}

}  // namespace

vx::Operation curvature_flow() {
  return vx::itk_operation(
      {.name = "curvature_flow",
       .summary = "Smooths along the contours of equal value, which keeps edges.",
       .help = "ITK's CurvatureFlowImageFilter, in float32.",
       .parameters = {{.name = "iterations",
                       .kind = VX_PARAMETER_INTEGER,
                       .help = "Each reaches one voxel further.",
                       .default_value = "5",
                       .minimum = 1,
                       .maximum = 10000},
                      {.name = "time_step",
                       .help = "In the spacing's unit, squared. By default, a sixteenth of the "
                               "square of the finest spacing.",
                       .minimum = 0,
                       .flags = VX_PARAMETER_OPTIONAL}},
       .infer = infer,
       .input_region = input_region},
      []<class Image>(vx::ItkCall& call) {
        auto filter = itk::CurvatureFlowImageFilter<Image, Image>::New();
        filter->SetNumberOfIterations(call.number<unsigned>("iterations"));
        filter->SetTimeStep(time_step(call));
        return filter;
      });
}

}  // namespace through_itk
