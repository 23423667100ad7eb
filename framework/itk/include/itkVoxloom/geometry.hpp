// ITK's grids and regions in Voxloom's terms, and back.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include <itkImage.h>
#include <itkVectorImage.h>

#include <voxloom/run_options.hpp>

namespace voxloom::bridge {

template <class Image>
using Component = typename itk::NumericTraits<typename Image::PixelType>::ValueType;

template <class Image>
concept ScalarImage = std::is_arithmetic_v<typename Image::PixelType>;

/// Any other bytes would be no bool, and Voxloom has no wider float.
template <class Image>
concept SupportedImage =
    Image::ImageDimension >= 2 && Image::ImageDimension <= 4 && sizeof(Component<Image>) <= 8 &&
    std::is_arithmetic_v<Component<Image>> && !std::is_same_v<Component<Image>, bool>;

template <class Pixel>
inline constexpr bool is_color = requires(const Pixel& pixel) { pixel.GetRed(); };

/// A region of any image, along x, y, z and t.
using Box = itk::ImageRegion<4>;

/// ITK's axes, in its order.
inline constexpr std::string_view box_axes = "xyzt";

[[noreturn]] inline void refuse(const std::string& message) {
  throw Error(Error::Kind::usage, message);
}

template <unsigned To, unsigned From>
itk::ImageRegion<To> resized(const itk::ImageRegion<From>& region) {
  itk::ImageRegion<To> result;
  for (unsigned axis = 0; axis < To; ++axis) {
    result.SetIndex(axis, axis < From ? region.GetIndex(axis) : 0);
    result.SetSize(axis, axis < From ? region.GetSize(axis) : 1);
  }
  return result;
}

/// 1 for an axis that is absent.
inline int64_t length_along(const ImageInfo& info, char axis) {
  const size_t place = info.axes.find(axis);
  return place == std::string::npos ? 1 : info.shape[place];
}

inline itk::Size<4> size_of(const ImageInfo& info) {
  itk::Size<4> size{};
  std::ranges::transform(box_axes, size.begin(),
                         [&](char axis) { return length_along(info, axis); });
  return size;
}

/// `part` of the image that `info` describes and `whole` spans, with all its channels.
inline Region region_of(const Box& part, const Box& whole, const ImageInfo& info) {
  Region region{std::vector<int64_t>(info.shape.size()), info.shape};
  for (unsigned axis = 0; axis < box_axes.size(); ++axis) {
    if (const size_t place = info.axes.find(box_axes[axis]); place != std::string::npos) {
      region.start[place] = part.GetIndex(axis) - whole.GetIndex(axis);
      region.shape[place] = static_cast<int64_t>(part.GetSize(axis));
    }
  }
  return region;
}

inline Box box_of(const Region& region, const Box& whole, const ImageInfo& info) {
  Box part = whole;
  for (unsigned axis = 0; axis < box_axes.size(); ++axis) {
    if (const size_t place = info.axes.find(box_axes[axis]); place != std::string::npos) {
      part.SetIndex(axis, whole.GetIndex(axis) + region.start[place]);
      part.SetSize(axis, region.shape[place]);
    }
  }
  return part;
}

/// Describes a region of an image. Its first voxel gets the index zero, and keeps its place.
template <SupportedImage Image>
ImageInfo describe(const Image& image, const typename Image::RegionType& region,
                   const std::string& unit) {
  constexpr unsigned dimension = Image::ImageDimension;
  constexpr unsigned rank = std::min(dimension, 3U);
  ImageInfo info{.type = pixel_type_of<Component<Image>>,
                 .geometry = {.unit = unit},
                 .color = is_color<typename Image::PixelType>};
  const auto add_axis = [&](char axis, size_t length) {
    info.axes += axis;
    info.shape.push_back(static_cast<int64_t>(length));
  };
  if constexpr (dimension == 4) {
    for (unsigned axis = 0; axis < dimension; ++axis) {
      const double expected = axis == 3 ? 1 : 0;
      if (std::abs(image.GetDirection()(axis, 3) - expected) > 1e-6 ||
          std::abs(image.GetDirection()(3, axis) - expected) > 1e-6) {
        refuse("the fourth axis is time, but the image's direction turns or reverses it");
      }
    }
    add_axis('t', region.GetSize(3));
    info.geometry.time_step = image.GetSpacing()[3];
  }
  if constexpr (!ScalarImage<Image>) {
    add_axis('c', image.GetNumberOfComponentsPerPixel());
  }
  typename Image::PointType first;
  image.TransformIndexToPhysicalPoint(region.GetIndex(), first);
  for (unsigned axis = rank; axis-- > 0;) {
    add_axis(box_axes[axis], region.GetSize(axis));
    info.geometry.spacing[axis] = image.GetSpacing()[axis];
    info.geometry.origin[axis] = first[axis];
    std::copy_n(image.GetDirection()[axis], rank, &info.geometry.direction[3 * axis]);
  }
  return info;
}

/// Numbers without a unit stay as they are.
inline double unit_ratio(const std::string& from, const std::string& to) {
  const auto nanometres = [](const std::string& unit) {
    const std::map<std::string, double> units = {{"mm", 1e6}, {"um", 1e3}, {"nm", 1}};
    if (!units.contains(unit)) {
      refuse("unknown unit '" + unit + "'; the choices are mm, um, nm");
    }
    return units.at(unit);
  };
  return from.empty() || to.empty() ? 1 : nanometres(from) / nanometres(to);
}

template <SupportedImage Image>
void require_fit(Image& image, const ImageInfo& info) {
  const auto require = [&](char axis, int64_t length, const std::string& remedy) {
    if (length_along(info, axis) != length) {
      refuse("the image has a length of " + std::to_string(length_along(info, axis)) + " along " +
             axis + ", where the ITK image has room for " + std::to_string(length) + "; " + remedy);
    }
  };
  for (unsigned axis = Image::ImageDimension; axis < box_axes.size(); ++axis) {
    require(box_axes[axis], 1, "use one of " + std::to_string(axis + 1) + " dimensions");
  }
  require('c', image.GetNumberOfComponentsPerPixel(), "use an itk::VectorImage");
  const auto& direction = info.geometry.direction;
  if (Image::ImageDimension == 2 && std::hypot(direction[6], direction[7]) > 1e-6) {
    refuse("the image's plane is oblique or upright; use an ITK image of 3 dimensions");
  }
}

/// Gives an image the largest region and geometry of `info`. Its first voxel gets the index
/// `start`, keeps its place, and lies at the time `first_time`.
template <SupportedImage Image>
void place(Image& image, const ImageInfo& info, const typename Image::IndexType& start,
           const std::string& unit, double first_time = 0) {
  constexpr unsigned dimension = Image::ImageDimension;
  constexpr unsigned rank = std::min(dimension, 3U);
  image.SetNumberOfComponentsPerPixel(static_cast<unsigned>(length_along(info, 'c')));
  require_fit(image, info);
  const double ratio = unit_ratio(info.geometry.unit, unit);
  typename Image::SpacingType spacing;
  typename Image::PointType origin;
  typename Image::DirectionType direction;
  direction.SetIdentity();
  for (unsigned axis = 0; axis < rank; ++axis) {
    spacing[axis] = info.geometry.spacing[axis] * ratio;
    origin[axis] = info.geometry.origin[axis] * ratio;
    std::copy_n(&info.geometry.direction[3 * axis], rank, direction[axis]);
  }
  if constexpr (dimension == 4) {
    spacing[3] = info.geometry.time_step > 0 ? info.geometry.time_step : 1;
    origin[3] = first_time;
  }
  for (unsigned row = 0; row < dimension; ++row) {
    for (unsigned axis = 0; axis < dimension; ++axis) {
      origin[row] -= direction(row, axis) * spacing[axis] * static_cast<double>(start[axis]);
    }
  }
  image.SetSpacing(spacing);
  image.SetOrigin(origin);
  image.SetDirection(direction);
  image.SetLargestPossibleRegion({start, resized<dimension>(Box(size_of(info))).GetSize()});
}

}  // namespace voxloom::bridge
