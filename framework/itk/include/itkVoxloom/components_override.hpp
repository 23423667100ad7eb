// ITK's connected components, which are numbered in raster order as Voxloom's are.
#pragma once

#include <itkConnectedComponentImageFilter.h>
#include <itkVoxloom/override.hpp>

namespace voxloom::bridge {

template <class In, class Out, class Mask>
class Override<itk::ConnectedComponentImageFilter<In, Out, Mask>>
    : public Overriding<itk::ConnectedComponentImageFilter<In, Out, Mask>> {
 public:
  using Filter = itk::ConnectedComponentImageFilter<In, Out, Mask>;
  using Overriding<Filter>::Overriding;

  const itk::IdentifierType& GetObjectCount() const override {
    return count_ ? *count_ : Filter::GetObjectCount();
  }

 private:
  Image compute() override {
    using Label = typename Out::PixelType;
    count_.reset();
    hand_back_if(this->GetBackgroundValue() != 0, "a background label other than zero");
    const auto& whole = this->GetOutput()->GetRequestedRegion();
    const Mask* mask = this->GetMaskImage();
    hand_back_if(this->GetInput()->GetBufferedRegion() != whole ||
                     (mask != nullptr && mask->GetBufferedRegion() != whole),
                 "a mask or input of another region");
    Inputs inputs = {{"image", plain_view(*this->GetInput())}};
    if (mask != nullptr) {
      inputs.emplace("mask", plain_view(*mask));
    }
    Steps steps;
    steps.compute(mask != nullptr ? "image != 0 and mask != 0" : "image != 0");
    const std::string result =
        steps.add(this->GetFullyConnected() ? "op: label, connectivity: full" : "op: label");
    const Image labels = this->run(steps, inputs, result);
    const Label last = std::ranges::max(labels.pixels<Label>());
    // The cast saturates, and ITK has its own error for too many.
    hand_back_if(last == std::numeric_limits<Label>::max(), "as many objects as the type holds");
    count_ = last;
    return labels;
  }

  /// Empty while ITK's own is the right one.
  std::optional<itk::IdentifierType> count_;
};

}  // namespace voxloom::bridge
