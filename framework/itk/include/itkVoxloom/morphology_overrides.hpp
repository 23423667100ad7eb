// ITK's flat morphology. Its ball is not Voxloom's, so a structuring element is taken as it is, and
// split into centred boxes: the extreme over their union is the extreme of theirs.
#pragma once

#include <itkBinaryDilateImageFilter.h>
#include <itkBinaryErodeImageFilter.h>
#include <itkGrayscaleDilateImageFilter.h>
#include <itkGrayscaleErodeImageFilter.h>
#include <itkGrayscaleMorphologicalClosingImageFilter.h>
#include <itkGrayscaleMorphologicalOpeningImageFilter.h>
#include <itkVoxloom/override.hpp>

namespace voxloom::bridge {

/// The radii of the fewest centred boxes whose union is the element.
template <class Kernel>
std::vector<std::string> boxes_of(const Kernel& kernel) {
  constexpr size_t most_boxes = 128;
  const auto holds = [&](const typename Kernel::OffsetType& offset) { return kernel[offset] > 0; };
  const char* const irregular = "a structuring element that is no union of centred boxes";
  hand_back_if(kernel.Size() == 0 || !holds({}), irregular);
  std::vector<std::string> boxes;
  for (unsigned index = 0; index < kernel.Size(); ++index) {
    const auto offset = kernel.GetOffset(index);
    bool is_corner = holds(offset);
    for (unsigned axis = 0; axis < Kernel::NeighborhoodDimension && holds(offset); ++axis) {
      const auto holds_at = [&](itk::OffsetValueType place) {
        auto other = offset;
        other[axis] = place;
        return std::cmp_less_equal(std::abs(place), kernel.GetRadius(axis)) && holds(other);
      };
      const auto place = offset[axis];
      hand_back_if(!holds_at(-place) || (place > 0 && !holds_at(place - 1)), irregular);
      is_corner = is_corner && place >= 0 && !holds_at(place + 1);
    }
    if (is_corner) {
      boxes.push_back(listed(offset));
    }
  }
  hand_back_if(boxes.size() > most_boxes, "a structuring element of more than 128 boxes");
  return boxes;
}

/// ITK's grey filters use an element's lines, if it has them, and only a box is just their sum.
template <class Kernel>
std::vector<std::string> grey_boxes_of(const Kernel& kernel) {
  if constexpr (requires { kernel.GetDecomposable(); }) {
    hand_back_if(kernel.GetDecomposable() && std::count(kernel.Begin(), kernel.End(), false) > 0,
                 "a polygon as the structuring element");
  }
  return boxes_of(kernel);
}

/// With the border `nearest`, a box sees nothing from outside the image.
inline std::string add_extreme(Steps& steps, bool dilates, const std::string& source,
                               const std::vector<std::string>& boxes,
                               const std::string& border = "nearest") {
  const std::string keys = std::string("op: ") + (dilates ? "dilate" : "erode") +
                           ", in: " + source + ", border: " + border + ", radius: ";
  std::string parts;
  for (const std::string& radius : boxes) {
    parts += (parts.empty() ? "" : ", ") + steps.add(keys + radius);
  }
  return boxes.size() == 1 ? parts : steps.compute((dilates ? "max(" : "min(") + parts + ")");
}

/// The value that never wins.
template <class Pixel>
Pixel neutral(bool dilates) {
  return dilates ? std::numeric_limits<Pixel>::lowest() : std::numeric_limits<Pixel>::max();
}

template <class Filter, bool dilates>
class GreyExtreme : public Overriding<Filter> {
 public:
  using Overriding<Filter>::Overriding;

 private:
  Image compute() override {
    hand_back_if(this->GetBoundary() != neutral<typename Filter::PixelType>(dilates),
                 "a boundary value other than the default");
    Steps steps;
    const std::string result =
        add_extreme(steps, dilates, "image", grey_boxes_of(this->GetKernel()));
    return this->filtered(steps, result);
  }
};

/// ITK's opening and closing do not use its erosion and dilation filters. Its top hats use these.
template <class Filter, bool closes>
class GreyPair : public Overriding<Filter> {
 public:
  using Overriding<Filter>::Overriding;

 private:
  Image compute() override {
    const auto& held = this->GetInput()->GetBufferedRegion();
    hand_back_if(!this->GetSafeBorder(), "SafeBorder off");
    hand_back_if(held != this->GetInput()->GetLargestPossibleRegion(),
                 "an opening or closing of a streamed input");
    const std::vector<std::string> boxes = grey_boxes_of(this->GetKernel());
    const std::string radius = listed(this->GetKernel().GetRadius());
    Steps steps;
    std::string result =
        steps.add("op: pad, border: constant, before: " + radius + ", after: " + radius +
                  ", value: " + written(neutral<typename Filter::PixelType>(closes)));
    result = add_extreme(steps, closes, result, boxes);
    add_extreme(steps, !closes, result, boxes);
    result = steps.add("op: crop, start: " + radius + ", size: " + listed(held.GetSize()));
    return this->filtered(steps, result);
  }
};

/// Dilation erodes what is not the foreground. Other values stay, unless the foreground covers
/// them.
template <class Filter, bool dilates>
class BinaryExtreme : public Overriding<Filter> {
 public:
  using Overriding<Filter>::Overriding;

 private:
  Image compute() override {
    const std::string foreground = written(this->GetForegroundValue());
    Steps steps;
    const std::string mask = steps.compute((dilates ? "image != " : "image == ") + foreground);
    const std::string kept =
        add_extreme(steps, false, mask, boxes_of(this->GetKernel()),
                    this->GetBoundaryToForeground() == dilates ? "constant" : "nearest");
    const std::string result =
        steps.compute("where(" + mask + " and not " + kept + ", " +
                      (dilates ? foreground : written(this->GetBackgroundValue())) + ", image)");
    return this->filtered(steps, result);
  }
};

template <class ItkImage, class Kernel>
class Override<itk::GrayscaleErodeImageFilter<ItkImage, ItkImage, Kernel>>
    : public GreyExtreme<itk::GrayscaleErodeImageFilter<ItkImage, ItkImage, Kernel>, false> {
  using Override::GreyExtreme::GreyExtreme;
};

template <class ItkImage, class Kernel>
class Override<itk::GrayscaleDilateImageFilter<ItkImage, ItkImage, Kernel>>
    : public GreyExtreme<itk::GrayscaleDilateImageFilter<ItkImage, ItkImage, Kernel>, true> {
  using Override::GreyExtreme::GreyExtreme;
};

template <class ItkImage, class Kernel>
class Override<itk::GrayscaleMorphologicalOpeningImageFilter<ItkImage, ItkImage, Kernel>>
    : public GreyPair<itk::GrayscaleMorphologicalOpeningImageFilter<ItkImage, ItkImage, Kernel>,
                      false> {
  using Override::GreyPair::GreyPair;
};

template <class ItkImage, class Kernel>
class Override<itk::GrayscaleMorphologicalClosingImageFilter<ItkImage, ItkImage, Kernel>>
    : public GreyPair<itk::GrayscaleMorphologicalClosingImageFilter<ItkImage, ItkImage, Kernel>,
                      true> {
  using Override::GreyPair::GreyPair;
};

template <class ItkImage, class Kernel>
class Override<itk::BinaryErodeImageFilter<ItkImage, ItkImage, Kernel>>
    : public BinaryExtreme<itk::BinaryErodeImageFilter<ItkImage, ItkImage, Kernel>, false> {
  using Override::BinaryExtreme::BinaryExtreme;
};

template <class ItkImage, class Kernel>
class Override<itk::BinaryDilateImageFilter<ItkImage, ItkImage, Kernel>>
    : public BinaryExtreme<itk::BinaryDilateImageFilter<ItkImage, ItkImage, Kernel>, true> {
  using Override::BinaryExtreme::BinaryExtreme;
};

}  // namespace voxloom::bridge
