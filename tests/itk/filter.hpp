// The filter that most tests use.
#pragma once

#include <itkVoxloomPipelineFilter.h>

#include "images.hpp"

namespace itk_tests {

using Volume = itk::Image<short, 3>;
using Filter = itk::VoxloomPipelineFilter<Volume, Volume>;

inline Filter::Pointer filter_for(const std::string& text, const Volume* input) {
  auto filter = Filter::New();
  filter->SetPipeline(voxloom::Pipeline::parse("version: 1\n" + text));
  filter->SetDevice("cpu");
  filter->SetInput(input);
  return filter;
}

inline Filter::Pointer one_step(const std::string& step, const Volume* input) {
  return filter_for("inputs: {a: }\nsteps: [{" + step + "}]", input);
}

}  // namespace itk_tests

extern template class itk::VoxloomPipelineFilter<itk_tests::Volume, itk_tests::Volume>;
