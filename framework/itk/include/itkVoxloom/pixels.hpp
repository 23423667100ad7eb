// Copies between ITK's pixels, whose components lie together, and Voxloom's, whose channels do.
#pragma once

#include <itkVoxloom/geometry.hpp>

namespace voxloom::bridge {

template <class ItkImage>
void require_pixels(const ItkImage* image) {
  if (image == nullptr || image->GetBufferPointer() == nullptr ||
      image->GetBufferedRegion().GetNumberOfPixels() == 0) {
    refuse("the ITK image has no pixels; allocate it, or update its source first");
  }
}

/// Calls `copy(ITK's component, Voxloom's, count, ITK's stride)` for each row of each channel of
/// `part`. ITK's are counted in its buffer, and Voxloom's in an image of the part alone.
template <class ItkImage, class Copy>
void for_each_row(const ItkImage& image, const Box& part, const Copy& copy) {
  const Box buffer = resized<4>(image.GetBufferedRegion());
  const auto channels = static_cast<int64_t>(image.GetNumberOfComponentsPerPixel());
  const auto length = [&](unsigned axis) { return static_cast<int64_t>(part.GetSize(axis)); };
  const auto step = [&](int64_t outer, unsigned axis, int64_t index) {
    return outer * static_cast<int64_t>(buffer.GetSize(axis)) + part.GetIndex(axis) -
           buffer.GetIndex(axis) + index;
  };
  int64_t dense = 0;
  for (int64_t t = 0; t < length(3); ++t) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      for (int64_t z = 0; z < length(2); ++z) {
        for (int64_t y = 0; y < length(1); ++y, dense += length(0)) {
          const int64_t pixel = step(step(step(step(0, 3, t), 2, z), 1, y), 0, 0);
          copy(pixel * channels + channel, dense, length(0), channels);
        }
      }
    }
  }
}

/// `region` must be buffered.
template <SupportedImage ItkImage>
Image gather(const ItkImage& image, const typename ItkImage::RegionType& region,
             const std::string& unit) {
  using Value = Component<ItkImage>;
  const auto* source = reinterpret_cast<const Value*>(image.GetBufferPointer());
  const auto target = std::make_shared<std::vector<Value>>(region.GetNumberOfPixels() *
                                                           image.GetNumberOfComponentsPerPixel());
  for_each_row(image, resized<4>(region),
               [&](int64_t from, int64_t to, int64_t count, int64_t stride) {
                 for (int64_t x = 0; x < count; ++x) {
                   (*target)[to + x] = source[from + x * stride];
                 }
               });
  return Image::wrap(describe(image, region, unit), target->data(), target);
}

/// Allocates `region`, which has the size of `pixels`, and fills it.
template <SupportedImage ItkImage>
void scatter(const Image& pixels, ItkImage& image, const typename ItkImage::RegionType& region) {
  using Value = Component<ItkImage>;
  const std::span<const Value> source = pixels.pixels<Value>();
  image.SetBufferedRegion(region);
  image.Allocate();
  auto* target = reinterpret_cast<Value*>(image.GetBufferPointer());
  if constexpr (ScalarImage<ItkImage>) {
    std::ranges::copy(source, target);
  } else {
    for_each_row(image, resized<4>(region),
                 [&](int64_t to, int64_t from, int64_t count, int64_t stride) {
                   for (int64_t x = 0; x < count; ++x) {
                     target[to + x * stride] = source[from + x];
                   }
                 });
  }
}

/// ITK's container for pixels that a Voxloom image owns.
template <class Container>
class Borrowed : public Container {
 public:
  static typename Container::Pointer from(const Image& image) {
    using Value = typename Container::Element;
    const std::span<const Value> pixels = image.pixels<Value>();
    typename Container::Pointer container = new Borrowed(image);
    container->UnRegister();
    container->SetImportPointer(const_cast<Value*>(pixels.data()), pixels.size(), false);
    return container;
  }

 private:
  explicit Borrowed(Image image) : image_(std::move(image)) {}

  Image image_;
};

}  // namespace voxloom::bridge
