// An input or output of the filter, whatever its image type.
#pragma once

#include <itkVoxloomImage.h>

namespace voxloom::bridge {

/// Where an image's first voxel lies among ITK's indices and times. Voxloom's images do not say.
struct Start {
  itk::Index<4> index{};
  double time = 0;
};

/// Each function takes an image of the port's type.
class Port {
 public:
  using Data = itk::DataObject;

  virtual ~Port() = default;

  [[nodiscard]] virtual Data::Pointer make() const = 0;
  [[nodiscard]] virtual PixelType type() const = 0;
  [[nodiscard]] virtual Box largest(const Data& image) const = 0;
  [[nodiscard]] virtual Box requested(const Data& image) const = 0;
  [[nodiscard]] virtual Box buffered(const Data& image) const = 0;
  [[nodiscard]] virtual Start start(const Data& image) const = 0;
  [[nodiscard]] virtual ImageInfo info(const Data& image, const std::string& unit) const = 0;
  /// Pixels that cover `box`, which is buffered, and grows to what they are.
  [[nodiscard]] virtual Image read(const Data& image, Box& box, const std::string& unit) const = 0;

  virtual void request(Data& image, const Box& box) const = 0;
  virtual void set_info(Data& image, const ImageInfo& info, const Start& start,
                        const std::string& unit) const = 0;
  /// Fills the requested region.
  virtual void write(Data& image, const Image& pixels) const = 0;
};

template <SupportedImage ItkImage>
class PortOf : public Port {
 public:
  static const Port* get() {
    static const PortOf port;
    return &port;
  }

  Data::Pointer make() const override { return ItkImage::New().GetPointer(); }
  PixelType type() const override { return pixel_type_of<Component<ItkImage>>; }
  Box largest(const Data& image) const override {
    return resized<4>(typed(image).GetLargestPossibleRegion());
  }
  Box requested(const Data& image) const override {
    return resized<4>(typed(image).GetRequestedRegion());
  }
  Box buffered(const Data& image) const override {
    return resized<4>(typed(image).GetBufferedRegion());
  }
  Start start(const Data& image) const override {
    Start result{largest(image).GetIndex()};
    if constexpr (dimension == 4) {
      result.time = typed(image).GetOrigin()[3] +
                    typed(image).GetSpacing()[3] * static_cast<double>(result.index[3]);
    }
    return result;
  }
  ImageInfo info(const Data& image, const std::string& unit) const override {
    return describe(typed(image), typed(image).GetLargestPossibleRegion(), unit);
  }
  Image read(const Data& image, Box& box, const std::string& unit) const override {
    require_pixels(&typed(image));
    if constexpr (ScalarImage<ItkImage>) {
      box = buffered(image);
      return view_from_itk(&typed(image), unit);
    } else {
      return gather(typed(image), resized<dimension>(box), unit);
    }
  }

  void request(Data& image, const Box& box) const override {
    typed(image).SetRequestedRegion(resized<dimension>(box));
  }
  void set_info(Data& image, const ImageInfo& info, const Start& start,
                const std::string& unit) const override {
    const auto index = resized<dimension>(Box(start.index, size_of(info))).GetIndex();
    place(typed(image), info, index, unit, start.time);
  }
  void write(Data& image, const Image& pixels) const override {
    scatter(pixels, typed(image), typed(image).GetRequestedRegion());
  }

 private:
  static constexpr unsigned dimension = ItkImage::ImageDimension;

  static ItkImage& typed(Data& image) { return dynamic_cast<ItkImage&>(image); }
  static const ItkImage& typed(const Data& image) { return dynamic_cast<const ItkImage&>(image); }
};

}  // namespace voxloom::bridge
