// ITK's resampling, with linear interpolation through any linear transform.
#pragma once

#include <itkResampleImageFilter.h>
#include <itkVoxloom/override.hpp>

namespace voxloom::bridge {

template <class In, class Out>
class Override<itk::ResampleImageFilter<In, Out>>
    : public Overriding<itk::ResampleImageFilter<In, Out>> {
 public:
  using Filter = itk::ResampleImageFilter<In, Out>;
  using Overriding<Filter>::Overriding;

 private:
  static constexpr unsigned rank = In::ImageDimension;
  using Place = std::array<double, rank>;

  /// Where a voxel of the output comes from, in voxels from the start of the input's buffer.
  Place source_of(const typename Out::IndexType& index) const {
    const In& input = *this->GetInput();
    itk::Point<double, rank> point;
    this->GetOutput()->TransformIndexToPhysicalPoint(index, point);
    const auto indices = input.template TransformPhysicalPointToContinuousIndex<double, double>(
        this->GetTransform()->TransformPoint(point));
    Place place{};
    for (unsigned axis = 0; axis < rank; ++axis) {
      place[axis] = indices[axis] - static_cast<double>(input.GetBufferedRegion().GetIndex(axis));
    }
    return place;
  }

  /// The keys of an `affine` step between images without geometry.
  [[nodiscard]] std::string index_map() const {
    const auto& region = this->GetOutput()->GetRequestedRegion();
    const Place offset = source_of(region.GetIndex());
    std::array<double, size_t{rank} * rank> matrix{};
    for (unsigned axis = 0; axis < rank; ++axis) {
      auto end = region.GetIndex();
      end[axis] += static_cast<itk::IndexValueType>(region.GetSize(axis));
      const Place far = source_of(end);
      for (unsigned row = 0; row < rank; ++row) {
        matrix[row * rank + axis] =
            (far[row] - offset[row]) / static_cast<double>(region.GetSize(axis));
      }
    }
    return "matrix: " + listed(matrix) + ", offset: " + listed(offset);
  }

  Image compute() override {
    using Pixel = typename Out::PixelType;
    const auto* interpolator = this->GetInterpolator();
    hand_back_if(typeid(*interpolator) != typeid(typename Filter::LinearInterpolatorType),
                 "an interpolator other than the linear one");
    hand_back_if(this->GetExtrapolator() != nullptr, "an extrapolator");
    hand_back_if(this->GetTransform()->GetTransformCategory() !=
                     Filter::TransformType::TransformCategoryEnum::Linear,
                 "a transform that is not linear");
    // The output's own buffer serves as the reference, which gives only its size.
    this->AllocateOutputs();
    const Inputs inputs = {{"image", this->finite_input()},
                           {"grid", plain_view(*this->GetOutput())}};
    Steps steps;
    const std::string source =
        steps.compute(std::is_same_v<Pixel, float> ? "image" : "float64(image)");
    const std::string sampled = steps.add("op: affine, in: [" + source + ", grid], " + index_map() +
                                          ", outside: " + written(this->GetDefaultPixelValue()));
    const std::string result = steps.convert<Pixel>(sampled);
    const Image image = this->run(steps, inputs, result);
    // This lets go of the input.
    this->AfterThreadedGenerateData();
    return image;
  }
};

}  // namespace voxloom::bridge
